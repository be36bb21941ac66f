import { z } from 'zod';
import { uploadSchema } from './corpora.js';
import { storedTextSchema } from './stored-text.js';

/** The name is for messages: the format is told from the content. */
const fileSchema = z.strictObject({ name: storedTextSchema(4096), upload: uploadSchema });

export const encoderRequestSchema = z
  .discriminatedUnion('kind', [
    z.strictObject({ kind: z.literal('model') }),
    z.strictObject({ kind: z.literal('words'), vectors: fileSchema, counts: fileSchema.optional() }),
    z.strictObject({ kind: z.literal('bert'), model: storedTextSchema(4096).optional() }),
  ])
  .default({ kind: 'model' });

export type EncoderRequest = z.infer<typeof encoderRequestSchema>;
export type EncoderFile = z.infer<typeof fileSchema>;

export function encoderFiles(encoder: EncoderRequest): EncoderFile[] {
  if (encoder.kind !== 'words') return [];
  return encoder.counts ? [encoder.vectors, encoder.counts] : [encoder.vectors];
}

/** Equal for requests that give the same vectors, however often their files were uploaded. */
export function encoderKey(encoder: EncoderRequest): string {
  if (encoder.kind !== 'words') return JSON.stringify(encoder);
  return JSON.stringify([encoder.vectors.upload.digest, encoder.counts?.upload.digest]);
}

import { z } from 'zod';
import type { Translation } from '../compute/jobs.js';
import { directionSelectorSchema, modelReferenceSchema } from './directions.js';
import { versionNumberSchema } from './versions.js';

/** In UTF-16 units. */
export const MAX_TEXT_CHARACTERS = 100_000;
export const MAX_REQUEST_CHARACTERS = 1_000_000;
const MAX_TEXTS = 10_000;

const textsSchema = z
  .array(
    z
      .string()
      .max(
        MAX_TEXT_CHARACTERS,
        `it is over the limit of ${MAX_TEXT_CHARACTERS} characters for one text; cut it at a sentence's end`,
      ),
  )
  .max(MAX_TEXTS, `there are more than ${MAX_TEXTS} texts; send them in several requests`)
  .refine(
    (texts) => texts.reduce((sum, text) => sum + text.length, 0) <= MAX_REQUEST_CHARACTERS,
    `the texts are over the limit of ${MAX_REQUEST_CHARACTERS} characters; send them in several requests`,
  );

export const translateRequestSchema = directionSelectorSchema.partial().extend({
  /** Instead of a domain. */
  model: modelReferenceSchema.optional(),
  /** The live version unless given. */
  version: versionNumberSchema.optional(),
  beam: z.int().min(1).max(16).optional(),
  /** `text` unless given. */
  format: z.enum(['text', 'html']).optional(),
  /** The domain's memory and glossary are used unless these are false. */
  memory: z.boolean().optional(),
  glossary: z.boolean().optional(),
  text: textsSchema,
});

export type TranslateRequest = z.infer<typeof translateRequestSchema>;

export interface TranslateResponse {
  translations: Translation[];
  domain: string | null;
  version: number;
  model: string;
}

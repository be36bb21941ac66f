import { z } from 'zod';
import type { DocumentFormat } from '../documents/formats.js';
import { translateRequestSchema, type TranslateResponse } from './translations.js';

const { shape } = translateRequestSchema;
const digitsSchema = z
  .string()
  .regex(/^\d{1,9}$/, 'expected a whole number')
  .transform(Number);
const switchSchema = z.stringbool({ truthy: ['true'], falsy: ['false'] }).optional();
const optionSchema = z.string().min(1).max(256).optional();

/** The query of `POST /v1/documents`, whose body is the file. */
export const documentRequestSchema = translateRequestSchema
  .pick({ domain: true, from: true, to: true, model: true })
  .extend({
    /** What errors call the file. Its ending names the format, unless `format` does. */
    name: z.string().min(1).max(4096).optional(),
    format: optionSchema,
    encoding: optionSchema,
    unwrap: switchSchema,
    version: digitsSchema.pipe(shape.version.unwrap()).optional(),
    beam: digitsSchema.pipe(shape.beam.unwrap()).optional(),
    memory: switchSchema,
    glossary: switchSchema,
  })
  .refine(
    ({ name, format }) => name !== undefined || format !== undefined,
    'give the name of the file, or its format',
  );

export type DocumentRequest = z.infer<typeof documentRequestSchema>;

export interface DocumentWarning {
  /** In a DOCX file, the paragraph's number. */
  line: number;
  message: string;
}

export interface DocumentReport extends Omit<TranslateResponse, 'translations'> {
  format: DocumentFormat;
  /** Of the translated file; null for DOCX. */
  encoding: string | null;
  segments: number;
  /** Malformed units of XLIFF or PO, which were copied as they are. Each has a warning. */
  skipped: number;
  warnings: DocumentWarning[];
}

/** The answer to a request that accepts JSON, or progress lines. Any other gets the file itself. */
export interface DocumentResponse extends DocumentReport {
  /** The translated file, in base64. */
  content: string;
}

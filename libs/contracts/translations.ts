import { z } from 'zod';
import type { Translation } from '../compute/jobs.js';
import { directionSelectorSchema, modelReferenceSchema } from './directions.js';
import { versionNumberSchema } from './versions.js';

export const translateRequestSchema = directionSelectorSchema.partial().extend({
  /** Instead of a domain. */
  model: modelReferenceSchema.optional(),
  /** The live version unless given. */
  version: versionNumberSchema.optional(),
  beam: z.int().min(1).max(16).optional(),
  text: z.array(z.string()).max(10_000),
});

export type TranslateRequest = z.infer<typeof translateRequestSchema>;

export interface TranslateResponse {
  translations: Translation[];
  domain: string | null;
  version: number;
  model: string;
}

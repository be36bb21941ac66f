import { z } from 'zod';
import { MAX_SEGMENT_LENGTH } from '../formats/limits.js';
import type { Pair } from '../foundation/pairs.js';
import { directionSelectorSchema, modelReferenceSchema, type DirectionView } from './directions.js';
import { storedTextSchema } from './stored-text.js';

const sideSchema = storedTextSchema(MAX_SEGMENT_LENGTH).trim();

export const correctionRequestSchema = directionSelectorSchema.extend({
  /** For a direction that this request creates. */
  model: modelReferenceSchema.optional(),
  source: sideSchema,
  target: sideSchema,
});

export type CorrectionRequest = z.infer<typeof correctionRequestSchema>;

export interface CorrectionResult extends DirectionView, Pair {
  /** The translation that the memory gave until now, if it had one. */
  previous: string | null;
  /** False where the source is a near-copy of a test or validation segment. It is served either way. */
  trained: boolean;
  warnings: string[];
  /** The id of the training that is due, in a domain that trains by itself. */
  round: string | null;
}

import { z } from 'zod';
import { directionSelectorSchema, type DirectionView } from './directions.js';
import type { Verdict } from './versions.js';

/** Without `from` and `to`, it covers every direction of the domain. */
export const erasureRequestSchema = directionSelectorSchema.extend({
  /** A corpus's name or id. Give this or `text`. */
  corpus: z.string().min(1).max(4096).optional(),
  text: z.string().max(2000).optional(),
  /** Only counts. */
  dryRun: z.boolean().default(false),
  retrain: z.boolean().default(true),
});

export type ErasureRequest = z.infer<typeof erasureRequestSchema>;

export const receiptQuerySchema = directionSelectorSchema.pick({ domain: true });

export type ReceiptQuery = z.infer<typeof receiptQuerySchema>;

/** Rows of the database. */
export type RowPlace =
  | 'segments'
  | 'terms'
  | 'droppedRows'
  | 'corpora'
  | 'orderRows'
  | 'orderRecords'
  | 'importRecords'
  | 'taskErrors'
  | 'testTranslations'
  | 'examples'
  | 'learnedHashes';

export type FilePlace = 'adapters' | 'checkpoints' | 'memoryIndexes' | 'vectors' | 'uploads';

export type Counts = Record<RowPlace | FilePlace, number>;

export type Retraining =
  | { state: 'not-needed' | 'skipped' }
  /** With too little data left, or after an error. */
  | { state: 'impossible' | 'failed'; reason: string }
  /** `planned` is a dry run's; an `unfinished` one runs or was interrupted. */
  | { state: 'planned' | 'unfinished'; parent: number }
  /** `reused`: a clean version had learned just what is left. */
  | { state: 'finished'; parent: number; version: number; reused: boolean; verdict: Verdict };

export interface DirectionErasure extends DirectionView {
  /** The segments that were erased, by what they were used for. */
  segments: Record<string, number>;
  /** The versions that learned from them. */
  barred: number[];
  /** Whether a training under way was stopped. */
  stoppedTraining: boolean;
  previous: number;
  /** The version that served once the erasure was made. */
  fallback: number;
  /** Training pairs that were held out in place of erased test and validation pairs. */
  heldOut: number;
}

/** Holds neither the text nor a corpus's name. */
export interface Receipt {
  /** Null for a dry run, which is not stored. */
  id: string | null;
  domain: string;
  by: 'corpus' | 'text';
  /** The ids of the corpora that were erased whole. */
  corpora: string[];
  createdAt: string;
  dryRun: boolean;
  /** Whether any row held it. */
  found: boolean;
  /** False while files or the database's free pages may still hold it. */
  complete: boolean;
  erased: Counts;
  /** Those in which something was found. */
  directions: (DirectionErasure & { liveVersion: number; retraining: Retraining })[];
}

import type { EmbeddingJob } from '../embedding/encoder.js';
import type { Vectors } from '../embedding/vectors.js';
import type { Progress } from '../foundation/progress.js';
import type {
  PairScore,
  ScoringJob,
  TrainingJob,
  TrainingOutcome,
  Translation,
  TranslationJob,
} from './jobs.js';

/** A job, and the number of threads that its arithmetic may use. */
export type Work = { threads: number } & (
  | { kind: 'translate'; job: TranslationJob }
  | { kind: 'score'; job: ScoringJob }
  | { kind: 'embed'; job: EmbeddingJob }
  | { kind: 'train'; job: TrainingJob }
);

export interface Results {
  translate: Translation[];
  score: (PairScore | null)[];
  embed: Vectors;
  train: TrainingOutcome;
}

export type ToWorker =
  | { type: 'start'; id: number; work: Work; reportsProgress: boolean }
  | { type: 'abort'; id: number };

export type FromWorker =
  | { type: 'progress'; id: number; progress: Progress }
  | { type: 'done'; id: number; result: Results[keyof Results] }
  | { type: 'failed'; id: number; message: string; stack?: string; isInputError: boolean };

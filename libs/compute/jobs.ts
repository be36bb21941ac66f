import type { EmbeddingJob } from '../embedding/encoder.js';
import type { Vectors } from '../embedding/vectors.js';
import type { Languages, Pair } from '../foundation/pairs.js';
import type { Supervision } from '../foundation/progress.js';
import type { Term } from '../foundation/terms.js';
import type { ModelFiles } from '../models/model-files.js';
import type { Recipe } from '../training/recipe.js';

export interface TranslationJob extends Languages {
  model: ModelFiles;
  /** A version's adapter file, which never changes once written; absent for the base model. */
  adapterPath?: string;
  /** Segments of any length: blank, one sentence or paragraphs. */
  texts: string[];
  /** What the domain knows about each text, in the order of `texts`. */
  guides?: (Guide | null)[];
  beam?: number;
}

export interface Guide {
  /** The glossary's rows for the terms in the text. */
  terms: Term[];
  /** The memory's pairs that match the text or one of its sentences. Of two that match alike, the first wins. */
  matches: Pair[];
}

export interface Translation {
  text: string;
  /** The geometric mean of the output tokens' probabilities, 0 to 1; 1 for text that bypassed the model. */
  confidence: number;
  warnings: string[];
  /** How closely the memory matched, 0.7 to 1, where it had a part; 1 for an exact match. */
  match?: number;
}

export interface TrainingJob extends Languages {
  model: ModelFiles;
  /** Pairs that `startFromPath` has not seen: all of them in a first training. */
  pairs: Pair[];
  /** Pairs that `startFromPath` was trained on. A sample of them is replayed. */
  earlierPairs: Pair[];
  /** Picks the best checkpoint. */
  validation: Pair[];
  /** General text, of which a sample is mixed in; may be empty. */
  general: Pair[];
  /** The adapter to go on from. The result is a whole adapter on the base model, not a layer on this one. */
  startFromPath?: string;
  recipe: Recipe;
  /** Written every few seconds and when aborted. The same job goes on from it; any other job ignores it. */
  checkpointPath: string;
  /** Where the finished adapter is written, atomically. */
  outputPath: string;
}

export interface TrainingOutcome {
  steps: number;
  /** The step whose checkpoint was kept. */
  bestStep: number;
  /** The step that this run went on from; 0 unless it found its checkpoint. */
  resumedAtStep: number;
  /** Nats a target token on the validation pairs, before training and at `bestStep`. */
  validationLoss: { start: number; best: number };
  /** Domain pairs that the model could not be trained on, by reason. Nothing is cut to fit. */
  skipped: Record<string, number>;
  /** The revision of the text pipeline that prepared the pairs. */
  pipelineRevision: number;
}

export interface ScoringJob extends Languages {
  model: ModelFiles;
  pairs: Pair[];
}

/** How likely the base model finds the start of a target, given its source. */
export interface PairScore {
  /** The mean logarithm of the tokens' probabilities, in nats. */
  mean: number;
  tokens: number;
}

/** Model arithmetic, run away from the caller's thread. */
export interface Compute {
  /** The budget of cores that jobs share. */
  readonly cores: number;
  /** One translation for each text, in order. */
  translate(job: TranslationJob, supervision?: Supervision): Promise<Translation[]>;
  /** One score for each pair, in order; null where the model cannot read one of its sides. */
  scorePairs(job: ScoringJob, supervision?: Supervision): Promise<(PairScore | null)[]>;
  /** One row for each text, in order. With no texts the width is 0. */
  embed(job: EmbeddingJob, supervision?: Supervision): Promise<Vectors>;
  /** When aborted, settles only after the checkpoint is written. */
  train(job: TrainingJob, supervision?: Supervision): Promise<TrainingOutcome>;
  /** For many small trainings side by side: a lane for each core that memory allows. The caller closes them. */
  openLanes(): Lane[];
  close(): Promise<void>;
}

/** One narrow worker, which keeps its model loaded between jobs, trainings included. Give it one job at a time. */
export type Lane = Pick<Compute, 'translate' | 'train' | 'close'>;

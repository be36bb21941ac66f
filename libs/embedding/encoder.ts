import type { Languages } from '../foundation/pairs.js';
import type { Supervision } from '../foundation/progress.js';
import type { ModelFiles } from '../models/model-files.js';
import type { Vectors } from './vectors.js';

/** Turns sentences into vectors whose cosines say how alike they are. */
export interface Encoder {
  /** One row for each text, in order. Progress is counted in segments. */
  embed(texts: readonly string[], supervision?: Supervision): Promise<Vectors>;
  close(): Promise<void>;
}

/**
 * All that a worker needs to open an encoder: equal specs give equal vectors, in any process.
 * SIF is fitted on `corpus`, never on the texts of one job, so that shares and shards can be compared.
 */
export type EncoderSpec =
  /** SIF over the base model's token embeddings. */
  | { kind: 'model'; corpus: string[] }
  /** SIF over the user's word vectors. The file holds a `WordTable`, and never changes once written. */
  | { kind: 'words'; corpus: string[]; tablePath: string }
  | { kind: 'bert'; model: ModelFiles };

export interface EmbeddingJob extends Languages {
  encoder: EncoderSpec;
  /** The base model. */
  model: ModelFiles;
  texts: string[];
}

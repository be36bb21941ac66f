import type { Steering } from './steering.js';

export interface Hypothesis {
  /** Without the start and end tokens. */
  tokens: number[];
  /** The mean over `tokens` and the end token, in nats. */
  meanLogProbability: number;
  /** False when the search reached its length limit before any end token, which means that it looped. */
  ended: boolean;
  /** For each source token, the most attention that any step gave it. */
  coverage: Float32Array;
}

export interface SearchRequest {
  /** The encoder's whole input: task prefix, sentence and end token. */
  source: readonly number[];
  beam: number;
  /** Forbids writing any run of this many tokens twice; for a second try after a loop. */
  noRepeatNgram?: number;
  /** Tokens that must not be written. */
  banned?: readonly number[];
  /** Tokens to score beside the decoder's own list and those of the source. */
  offered?: readonly number[];
  steering?: Steering;
  /** Requests of one caller wait in one line, by length, whenever they arrive. */
  caller?: object;
  /** An aborted request leaves the batch at the next step, and rejects with `signal.reason`. */
  signal?: AbortSignal;
}

/** Concurrent requests share batches, and none changes the result of another. */
export interface Searcher {
  search(request: SearchRequest): Promise<Hypothesis>;
}

/** What a model did while it was made to write a given translation. */
export interface Forced {
  /** The probability of each of its tokens. */
  likelihoods: Float32Array;
  /** The attention to each source token, at one of them. */
  attention: (place: number) => Float32Array;
}

export interface TranslationModel extends Searcher {
  /** Both sides end in the end token. */
  force(pair: { source: number[]; target: number[] }): Promise<Forced>;
}

import type { Vectors } from '../embedding/vectors.js';
import type { Strategy } from './names.js';

export interface Budget {
  unit: 'words' | 'segments';
  amount: number;
}

/** One choice of segments. Every text is in the source language, with a marker for each inline code. */
export interface Selection {
  strategy: Strategy;
  seed: number;
  budget: Budget;
  pool: readonly string[];
  /** What is translated for training, or on order for it. It counts as covered, and no near-copy of it is picked. */
  known: readonly string[];
  /** Test and validation text. No near-copy of it is picked, and it has no other say. */
  heldOut: readonly string[];
  /** Text of no particular subject; may be empty. */
  general: readonly string[];
  /** For `sif-tail`: of the general sentences' cosines, 0 to 100. */
  percentiles?: { low: number; high: number };
}

/** The texts that a strategy must have measured before it can pick. Both are empty for most strategies. */
export interface Needs {
  vectors: string[];
  uncertainty: string[];
}

/** In the order of the `Needs` that asked for them. */
export interface Signals {
  vectors?: Vectors;
  /** The live version's mean surprise at its own tokens, in nats. */
  uncertainty?: Float32Array;
}

export interface Picked {
  /** In the pool. */
  index: number;
  words: number;
  /** Why it is worth buying, in words for the user. */
  reason: string;
}

/** A strategy that has chosen what to measure, and waits for the results. */
export interface Plan {
  needs: Needs;
  pick(signals: Required<Signals>): Picked[];
}

/** What is known of one n-gram before anything is picked. */
export interface NgramCounts {
  /** The pool segments that hold it. */
  pool: number;
  /** The general segments that would hold it, were there as many words of general text as of the pool. */
  general: number;
  /** In words. */
  length: number;
}

export interface CoverageSettings {
  /** The longest n-gram, in words. */
  order: number;
  worth: (counts: NgramCounts) => number;
  /** An n-gram's worth is multiplied by this, at most 1, for each known or picked segment that holds it. */
  decay: number;
  /** Bands of segment length. Each has an equal share of the pool's words, and gets an equal share of the budget. */
  bands: number;
  /** The width of the range about 1 from which the seed draws a factor for each segment's gain. */
  jitter: number;
}

/** The other pool segments that would profit, less as far as general text has taught the n-gram already. */
function sharedInDomain({ pool, general }: NgramCounts): number {
  return (pool - 1) * (pool / (pool + general));
}

export const PLAIN_COVERAGE: CoverageSettings = {
  order: 3,
  worth: sharedInDomain,
  decay: 0.5,
  bands: 1,
  jitter: 0.1,
};

/** Without bands, coverage buys short segments, from which a model learns to stop early. */
export const DEFAULT_COVERAGE: CoverageSettings = {
  order: 2,
  worth: sharedInDomain,
  decay: 0.2,
  bands: 4,
  jitter: 0.1,
};

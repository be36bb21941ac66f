import { groupBy } from '../foundation/group-by.js';
import { resampledScores } from '../scoring/bootstrap.js';
import { Chrf } from '../scoring/chrf.js';
import type { ScoredRun } from './outcome.js';

export const RESAMPLES = 1000;

export interface Point {
  /** Bought. */
  words: number;
  chrf: number;
  /** [resample]: the chrF on each resample of the test set, which all the points of a study share. */
  resampled: Float64Array;
}

/** The runs of one strategy with one number of epochs, as [repeat][budget]. */
export type Arm = readonly (readonly Point[])[];

/** Two arms with the same seeds, budgets and test set. */
export interface Contest {
  arm: Arm;
  random: Arm;
}

type Run = Pick<ScoredRun, 'seed' | 'budget' | 'bought' | 'chrf' | 'chrfCounts'>;

/** Resamples of one test set. Give each test set its own seed where their results are pooled. */
export class TestResamples {
  constructor(private readonly seed = 1) {}

  armOf(runs: readonly Run[]): Arm {
    const sorted = runs.toSorted((first, second) => first.seed - second.seed || first.budget - second.budget);
    const counts = sorted.map(({ chrfCounts }) => chrfCounts);
    const scores = resampledScores(new Chrf(), counts, { resamples: RESAMPLES, seed: this.seed });
    const repeats = groupBy(sorted.entries(), ([, { seed }]) => seed);
    return [...repeats.values()].map((repeat) =>
      repeat.map(([index, { bought, chrf }]) => ({ words: bought.words, chrf, resampled: scores[index]! })),
    );
  }
}

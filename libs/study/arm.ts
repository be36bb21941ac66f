import { Random } from '../foundation/random.js';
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
  readonly #chrf = new Chrf();
  /** [resample][segment]: how often it was drawn. */
  #draws: Uint16Array[] | undefined;

  constructor(private readonly seed = 1) {}

  armOf(runs: readonly Run[]): Arm {
    const seeds = [...new Set(runs.map(({ seed }) => seed))].sort((first, second) => first - second);
    return seeds.map((seed) =>
      runs
        .filter((run) => run.seed === seed)
        .sort((first, second) => first.budget - second.budget)
        .map(({ bought, chrf, chrfCounts }) => ({
          words: bought.words,
          chrf,
          resampled: this.#scores(chrfCounts),
        })),
    );
  }

  #scores(counts: Int32Array): Float64Array {
    const { width } = this.#chrf;
    this.#draws ??= draw(counts.length / width, new Random(this.seed));
    const sums = new Float64Array(width);
    return Float64Array.from(this.#draws, (draws) => {
      sums.fill(0);
      for (let segment = 0; segment < draws.length; segment++) {
        const times = draws[segment]!;
        if (times === 0) continue;
        for (let at = 0; at < width; at++) sums[at]! += times * counts[segment * width + at]!;
      }
      return this.#chrf.scoreOfSums(sums);
    });
  }
}

function draw(segments: number, random: Random): Uint16Array[] {
  return Array.from({ length: RESAMPLES }, () => {
    const times = new Uint16Array(segments);
    for (let count = 0; count < segments; count++) times[random.below(segments)]!++;
    return times;
  });
}

import type { Estimate } from '../contracts/studies.js';
import { studentBound } from '../scoring/intervals.js';
import { meanOf, varianceOf } from '../scoring/moments.js';
import { RESAMPLES, type Contest, type Point } from './arm.js';

/** Beyond this, Student's t is the normal distribution to three digits. */
const MOST_FREEDOM = 1000;

/**
 * The mean chrF gain over random at equal seed and budget, over one or more domains that count alike. The budgets of
 * one seed share their picks, so each seed gives one figure. Seeds and test segments are both samples, and crossed:
 * the variance is that of Obuchowski and Rockette (1995), with the degrees of freedom of Hillis (2007).
 */
export function pairedGain(contests: readonly Contest[]): Estimate {
  const mean = meanOf(contests.map((contest) => meanOf(gainsBySeed(contest, ({ chrf }) => chrf))));
  if (contests.some(({ arm }) => arm.length < 2)) return { mean, low: null, high: null };
  const { standardError, bound } = spreadOfGain(contests);
  return { mean, low: mean - bound * standardError, high: mean + bound * standardError };
}

/** `bound` is the t of a 95% interval: the more of the variance comes from a few seeds, the larger. */
export function spreadOfGain(contests: readonly Contest[]): { standardError: number; bound: number } {
  let [variance, squares] = [0, 0];
  for (const contest of contests) {
    const seeds = contest.arm.length;
    const ofSeeds = varianceOf(gainsBySeed(contest, ({ chrf }) => chrf)) / seeds;
    variance += ofSeeds + Math.max(0, covarianceBetweenSeeds(contest));
    squares += ofSeeds ** 2 / (seeds - 1);
  }
  const freedom =
    squares > 0 ? Math.min(MOST_FREEDOM, Math.floor(variance ** 2 / squares + 1e-9)) : MOST_FREEDOM;
  return { standardError: Math.sqrt(variance) / contests.length, bound: studentBound(0.95, freedom) };
}

function gainsBySeed({ arm, random }: Contest, score: (point: Point) => number): number[] {
  return arm.map((points, seed) =>
    meanOf(points.map((point, budget) => score(point) - score(random[seed]![budget]!))),
  );
}

/** What the choice of test segments does to all seeds alike, which their spread cannot show. */
function covarianceBetweenSeeds(contest: Contest): number {
  const seeds = contest.arm.length;
  const gains = Array.from({ length: RESAMPLES }, (_, round) =>
    gainsBySeed(contest, ({ resampled }) => resampled[round]!),
  );
  const ofOneSeed = meanOf(contest.arm.map((_, seed) => varianceOf(gains.map((bySeed) => bySeed[seed]!))));
  return (seeds * varianceOf(gains.map(meanOf)) - ofOneSeed) / (seeds - 1);
}

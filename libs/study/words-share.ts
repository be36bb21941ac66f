import type { Estimate } from '../contracts/studies.js';
import { Random } from '../foundation/random.js';
import type { CurvePoint } from '../scoring/learning-curve.js';
import { meanOf } from '../scoring/moments.js';
import { RESAMPLES, type Arm, type Contest, type Point } from './arm.js';
import { spreadOfGain } from './paired-gain.js';

const NORMAL_BOUND = 1.96;

interface Knot {
  logWords: number;
  chrf: number;
}

/**
 * The share of random's words with which a strategy reaches the same chrF; over several domains, the geometric mean.
 * Null where the curves of a domain share no chrF. The interval resamples seeds and test segments. A resample whose
 * curves share none counts as beyond all the others, so an end that too many such leave open is null.
 */
export function wordsShare(contests: readonly Contest[]): Estimate | null {
  const logShare = meanOf(
    contests.map(({ arm, random }) => {
      const alike = arm.map(() => 1 / arm.length);
      return meanLogShare(
        curveOf(arm, alike, ({ chrf }) => chrf),
        curveOf(random, alike, ({ chrf }) => chrf),
      );
    }),
  );
  if (!Number.isFinite(logShare)) return null;
  const mean = Math.exp(logShare);
  if (contests.some(({ arm }) => arm.length < 2)) return { mean, low: null, high: null };

  const generator = new Random(0);
  const resampled = Array.from({ length: RESAMPLES }, (_, round) =>
    meanOf(
      contests.map(({ arm, random }) => {
        const weights = seedWeights(arm.length, generator);
        const score = (point: Point) => point.resampled[round]!;
        return meanLogShare(curveOf(arm, weights, score), curveOf(random, weights, score));
      }),
    ),
  );
  // A bootstrap takes the spread of a few seeds for certain, so it is widened as the gain's interval is.
  const widening = spreadOfGain(contests).bound / NORMAL_BOUND;
  const end = (side: -1 | 1) => {
    const outward = Float64Array.from(resampled, (value) =>
      Number.isNaN(value) ? Infinity : side * value,
    ).sort();
    const value = outward.at(-1 - RESAMPLES / 40)!;
    return Number.isFinite(value) ? Math.exp(logShare + widening * (side * value - logShare)) : null;
  };
  return { mean, low: end(-1), high: end(1) };
}

/**
 * The mean distance in log words from random's curve to the other, over the chrF that both reach. Nothing is
 * extrapolated: it is -Infinity where the other lies wholly above, Infinity where below, and NaN where neither.
 */
export function meanLogShare(curve: readonly CurvePoint[], random: readonly CurvePoint[]): number {
  const [own, other] = [risingKnots(curve), risingKnots(random)];
  if (own.length === 0 || other.length === 0) return NaN;
  if (own[0]!.chrf > other.at(-1)!.chrf) return -Infinity;
  if (own.at(-1)!.chrf < other[0]!.chrf) return Infinity;
  if (own.length < 2 && other.length < 2) return NaN;
  const low = Math.max(own[0]!.chrf, other[0]!.chrf);
  const high = Math.min(own.at(-1)!.chrf, other.at(-1)!.chrf);
  const gap = (chrf: number) => logWordsAt(own, chrf) - logWordsAt(other, chrf);
  if (low === high) return gap(low);
  // The gap is straight between one knot and the next, so its middle is its mean there.
  const levels = [...own, ...other]
    .map(({ chrf }) => Math.min(high, Math.max(low, chrf)))
    .sort((a, b) => a - b);
  const area = levels
    .slice(1)
    .reduce((sum, top, at) => sum + (top - levels[at]!) * gap((top + levels[at]!) / 2), 0);
  return area / (high - low);
}

/** Neighbours that do not rise are merged into their centre, so that each chrF has one number of words. */
function risingKnots(points: readonly CurvePoint[]): Knot[] {
  const blocks: Knot[][] = [];
  const centre = (block: Knot[]): Knot => ({
    logWords: meanOf(block.map(({ logWords }) => logWords)),
    chrf: meanOf(block.map(({ chrf }) => chrf)),
  });
  for (const { words, chrf } of points.filter((point) => point.words > 0)) {
    const block = [{ logWords: Math.log(words), chrf }];
    while (blocks.length > 0 && centre(blocks.at(-1)!).chrf >= centre(block).chrf)
      block.push(...blocks.pop()!);
    blocks.push(block);
  }
  return blocks.map(centre);
}

function logWordsAt(knots: readonly Knot[], chrf: number): number {
  const above = knots.findIndex((knot) => knot.chrf >= chrf);
  if (above <= 0) return knots.at(above)!.logWords;
  const [from, to] = [knots[above - 1]!, knots[above]!];
  return from.logWords + ((chrf - from.chrf) / (to.chrf - from.chrf)) * (to.logWords - from.logWords);
}

function curveOf(arm: Arm, weights: readonly number[], score: (point: Point) => number): CurvePoint[] {
  return arm[0]!.map((_, budget) => ({
    words: arm.reduce((sum, points, seed) => sum + weights[seed]! * points[budget]!.words, 0),
    chrf: arm.reduce((sum, points, seed) => sum + weights[seed]! * score(points[budget]!), 0),
  }));
}

/** n - 1 draws from n seeds: n draws would understate the variance of a mean by a factor of (n - 1) / n. */
function seedWeights(seeds: number, generator: Random): number[] {
  const weights = Array.from({ length: seeds }, () => 0);
  for (let draw = 1; draw < seeds; draw++) weights[generator.below(seeds)]! += 1 / (seeds - 1);
  return weights;
}

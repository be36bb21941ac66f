import { InputError } from '../foundation/errors.js';
import { Random } from '../foundation/random.js';
import type { Metric, Statistics } from './metric.js';
import { varianceOf } from './moments.js';

export interface BootstrapOptions {
  resamples?: number;
  seed?: number;
}

export const defaultBootstrap: Required<BootstrapOptions> = { resamples: 1000, seed: 12345 };

/** The middle 95% of the resampled values, and their standard deviation. */
interface Spread {
  low: number;
  high: number;
  standardError: number;
}

export interface Estimate extends Spread {
  score: number;
}

export interface Comparison extends Spread {
  /** The candidate's score minus the baseline's, so a gain in TER is negative. */
  difference: number;
  /** One-sided: small when the candidate is better. 1 for identical systems. */
  p: number;
}

interface Resampled {
  statistics: Statistics;
  score: number;
  /** [resample] */
  scores: Float64Array;
}

export function confidenceInterval(
  metric: Metric,
  statistics: Statistics,
  options?: BootstrapOptions,
): Estimate {
  return compareSystems(metric, [statistics], options)[0]!.estimate;
}

/** The paired bootstrap (Koehn 2004): both systems are scored on the same resamples of the same segments. */
export function pairedBootstrap(
  metric: Metric,
  baseline: Statistics,
  candidate: Statistics,
  options?: BootstrapOptions,
): Comparison {
  return compareSystems(metric, [baseline, candidate], options)[1]!.comparison!;
}

/** Each system's interval and, for all but the first, its paired test against the first, from one resampling. */
export function compareSystems(
  metric: Metric,
  systems: readonly Statistics[],
  options: BootstrapOptions = {},
): { estimate: Estimate; comparison?: Comparison }[] {
  for (const system of systems) checkComparable(metric, systems[0]!, system);
  const resampled = resample(metric, systems, options);
  return resampled.map((system, index) => ({
    estimate: { score: system.score, ...spreadOf(system.scores) },
    comparison: index > 0 ? compare(metric, resampled[0]!, system) : undefined,
  }));
}

function checkComparable(metric: Metric, baseline: Statistics, other: Statistics): void {
  if (other.signature !== baseline.signature || !other.signature.startsWith(`${metric.name}|`)) {
    throw new InputError(
      `Cannot compare ${baseline.signature} with ${other.signature} as ${metric.name}. ` +
        'Score both systems with the same settings.',
    );
  }
  if (other.counts.length !== baseline.counts.length) {
    throw new InputError(
      `One system has ${baseline.counts.length / metric.width} segments and another has ` +
        `${other.counts.length / metric.width}. Score both on the same segments.`,
    );
  }
}

function resample(metric: Metric, systems: readonly Statistics[], options: BootstrapOptions): Resampled[] {
  const counts = systems.map((statistics) => statistics.counts);
  return resampledScores(metric, counts, options).map((scores, index) => {
    const statistics = systems[index]!;
    return { statistics, score: metric.score(statistics), scores };
  });
}

/** [system][resample], from each system's counts. One seed gives the same resamples in every call. */
export function resampledScores(
  metric: Metric,
  systems: readonly Int32Array[],
  options: BootstrapOptions,
): Float64Array[] {
  const { resamples = defaultBootstrap.resamples, seed = defaultBootstrap.seed } = options;
  if (!Number.isInteger(resamples) || resamples < 100 || resamples > 1_000_000) {
    throw new InputError(`Cannot draw ${resamples} resamples. Give a whole number from 100 to 1,000,000.`);
  }
  const results = systems.map(() => new Float64Array(resamples));
  const random = new Random(seed);
  const draws = new Int32Array(systems[0]!.length / metric.width);
  const sums = new Float64Array(metric.width);
  for (let round = 0; round < resamples; round++) {
    drawSegments(random, draws);
    for (const [index, counts] of systems.entries()) {
      sumDrawn(counts, draws, sums);
      results[index]![round] = metric.scoreOfSums(sums);
    }
  }
  return results;
}

/** How often each segment comes up, in as many draws as there are segments. */
function drawSegments(random: Random, draws: Int32Array): void {
  draws.fill(0);
  for (let draw = 0; draw < draws.length; draw++) draws[random.below(draws.length)]!++;
}

function sumDrawn(counts: Int32Array, draws: Int32Array, sums: Float64Array): void {
  const width = sums.length;
  sums.fill(0);
  for (let segment = 0; segment < draws.length; segment++) {
    const times = draws[segment]!;
    if (times === 0) continue;
    for (let column = 0; column < width; column++) sums[column]! += times * counts[segment * width + column]!;
  }
}

function spreadOf(values: Float64Array): Spread {
  const sorted = values.toSorted();
  const tail = Math.floor(values.length / 40);
  return {
    low: sorted[tail]!,
    high: sorted.at(-1 - tail)!,
    standardError: Math.sqrt(varianceOf([...values])),
  };
}

function compare(metric: Metric, baseline: Resampled, candidate: Resampled): Comparison {
  const differences = candidate.scores.map((score, round) => score - baseline.scores[round]!);
  const notBetter = differences.filter((value) => (metric.lowerIsBetter ? value >= 0 : value <= 0)).length;
  // Resampling overstates what a handful of segments shows: k of them all favour one system by chance once in 2^k.
  const floor =
    0.5 ** differingSegments(metric.width, baseline.statistics.counts, candidate.statistics.counts);
  return {
    difference: candidate.score - baseline.score,
    ...spreadOf(differences),
    p: Math.max(floor, (notBetter + 1) / (differences.length + 1)),
  };
}

function differingSegments(width: number, first: Int32Array, second: Int32Array): number {
  let differing = 0;
  for (let start = 0; start < first.length; start += width) {
    if (first.subarray(start, start + width).some((count, column) => count !== second[start + column]))
      differing++;
  }
  return differing;
}

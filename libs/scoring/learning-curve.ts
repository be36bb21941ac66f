import { mixtureInterval, type Interval } from './intervals.js';
import { meanOf } from './moments.js';

export const FORECAST_LEVEL = 0.8;

/*
 * The model: chrF = level + slope × rise(doublings since the first point) + noise. For one shape, one belief about
 * the slope and one size of noise, level and slope have a normal posterior in closed form. The curve is the mixture
 * of these fits, each weighted by its prior and by how well it explains the points.
 */

/** Power laws: each doubling buys e^-decay of what the last one did. Early curves often steepen. */
const DECAYS = [
  { decay: -0.3, weight: 0.12 },
  { decay: -0.12, weight: 0.2 },
  { decay: 0, weight: 0.28 },
  { decay: 0.15, weight: 0.18 },
  { decay: 0.4, weight: 0.09 },
  { decay: 1, weight: 0.05 },
];

/** Curves that rose evenly and then stopped, after this share of the doublings seen. */
const PLATEAUS = [
  { after: 0.25, weight: 0.02 },
  { after: 0.5, weight: 0.03 },
  { after: 0.75, weight: 0.03 },
];

/** The slope to expect, in chrF a doubling: a domain whose first version gains more also goes on to gain more. */
const SLOPE_WITHOUT_JUMP = 0.45;
const SLOPE_PER_JUMP = 0.06;

/** Mostly the slope is near that; at times it is far from it, or nothing is learned. */
const SLOPE_BELIEFS = [
  { times: 1, deviation: 0.35, weight: 0.8 },
  { times: 1.5, deviation: 1.5, weight: 0.15 },
  { times: 0, deviation: 0.1, weight: 0.05 },
];

/** No real curve is as smooth as these: over a stretch, its slope strays from theirs by about this share. */
const SLOPE_WOBBLE = 0.2;

/** How the noise may compare with what was expected. */
const NOISE_SCALES = [
  { times: 0.35, weight: 0.08 },
  { times: 0.6, weight: 0.22 },
  { times: 0.9, weight: 0.4 },
  { times: 1.3, weight: 0.21 },
  { times: 2, weight: 0.07 },
  { times: 4, weight: 0.02 },
];

/** The scatter of chrF between runs has a part that no test removes, and one that falls with the test's size. */
const TRAINING_NOISE = 0.2;
const SEGMENT_NOISE = 5;
const USUAL_TEST_SEGMENTS = 300;

/** A point is foretold only from at least this many. */
const BACKTEST_START = 2;

export interface CurvePoint {
  /** Source words trained on; above zero. */
  words: number;
  chrf: number;
}

export interface CurveOptions {
  /** The chrF of the base model on the same segments. */
  base: number;
  /** The standard deviation to expect between runs, in chrF: see `expectedNoise`. The points can overrule it. */
  noise?: number;
}

/** Each interval is of `FORECAST_LEVEL`. Words are above zero. */
export interface Curve {
  /** The score of one version trained on `words`, with the noise of a single run. */
  forecast(words: number): Interval;
  /** How far the curve itself rises from `from` words to `to`, without that noise. */
  gainBetween(from: number, to: number): Interval;
}

export function expectedNoise(testSegments: number): number {
  return Math.hypot(TRAINING_NOISE, SEGMENT_NOISE / Math.sqrt(testSegments));
}

type Rise = (words: number) => number;

interface Fit {
  rise: Rise;
  meanRise: number;
  slope: number;
  slopeVariance: number;
  noise: number;
  logEvidence: number;
}

/** Works from one point, where it says little more than its priors do. */
export function fitCurve(points: readonly CurvePoint[], options: CurveOptions): Curve {
  if (points.length === 0 || !points.every(({ words }) => words > 0))
    throw new RangeError('A learning curve needs at least one point, and words above zero in each.');
  const fits = weighedFits(points, options);
  const meanChrf = meanOf(points.map(({ chrf }) => chrf));
  return {
    forecast(words) {
      const parts = fits.map(({ weight, rise, meanRise, slope, slopeVariance, noise }) => {
        const lever = rise(words) - meanRise;
        const variance = noise ** 2 * (1 + 1 / points.length) + slopeVariance * lever ** 2;
        return { weight, mean: meanChrf + slope * lever, deviation: Math.sqrt(variance) };
      });
      const { mean, low, high } = mixtureInterval(parts, FORECAST_LEVEL);
      return { mean: onScale(mean), low: onScale(low), high: onScale(high) };
    },
    gainBetween(from, to) {
      const parts = fits.map(({ weight, rise, slope, slopeVariance }) => {
        const lever = rise(to) - rise(from);
        const deviation = Math.sqrt(slopeVariance + (SLOPE_WOBBLE * slope) ** 2) * Math.abs(lever);
        return { weight, mean: slope * lever, deviation };
      });
      return mixtureInterval(parts, FORECAST_LEVEL);
    },
  };
}

function weighedFits(
  points: readonly CurvePoint[],
  { base, noise = expectedNoise(USUAL_TEST_SEGMENTS) }: CurveOptions,
): (Fit & { weight: number })[] {
  const sorted = points.toSorted((first, second) => first.words - second.words);
  const usualSlope = SLOPE_WITHOUT_JUMP + SLOPE_PER_JUMP * Math.max(0, sorted[0]!.chrf - base);
  const fits = shapesOver(sorted[0]!.words, sorted.at(-1)!.words).flatMap((shape) =>
    SLOPE_BELIEFS.flatMap((belief) =>
      NOISE_SCALES.map((scale) => {
        const slope = { mean: belief.times * usualSlope, variance: belief.deviation ** 2 };
        const fit = fitOne(sorted, shape.rise, slope, scale.times * noise);
        return { ...fit, logWeight: fit.logEvidence + Math.log(shape.weight * belief.weight * scale.weight) };
      }),
    ),
  );
  const best = Math.max(...fits.map(({ logWeight }) => logWeight));
  const total = fits.reduce((sum, { logWeight }) => sum + Math.exp(logWeight - best), 0);
  return fits.map((fit) => ({ ...fit, weight: Math.exp(fit.logWeight - best) / total }));
}

/** Each starts at `first` words with a slope of 1 a doubling. */
function shapesOver(first: number, last: number): { rise: Rise; weight: number }[] {
  const doublings: Rise = (words) => Math.log2(words / first);
  return [
    ...DECAYS.map(({ decay, weight }) => ({
      weight,
      rise: decay === 0 ? doublings : (words: number) => -Math.expm1(-decay * doublings(words)) / decay,
    })),
    ...PLATEAUS.map(({ after, weight }) => ({
      weight,
      rise: (words: number) => Math.min(doublings(words), after * doublings(last)),
    })),
  ];
}

/** Linear regression with a flat prior on the level and a normal one on the slope. */
function fitOne(
  points: readonly CurvePoint[],
  rise: Rise,
  prior: { mean: number; variance: number },
  noise: number,
): Fit {
  const meanRise = meanOf(points.map(({ words }) => rise(words)));
  const meanChrf = meanOf(points.map(({ chrf }) => chrf));
  // In units of the noise.
  const centred = points.map(({ words, chrf }) => ({
    x: (rise(words) - meanRise) / noise,
    y: (chrf - meanChrf) / noise,
  }));
  const slopeVariance = 1 / centred.reduce((sum, { x }) => sum + x * x, 1 / prior.variance);
  const slope = slopeVariance * centred.reduce((sum, { x, y }) => sum + x * y, prior.mean / prior.variance);
  const misfit = centred.reduce(
    (sum, { x, y }) => sum + (y - slope * x) ** 2,
    (slope - prior.mean) ** 2 / prior.variance,
  );
  const logEvidence =
    (Math.log(slopeVariance / prior.variance) - misfit) / 2 - (points.length - 1) * Math.log(noise);
  return { rise, meanRise, slope, slopeVariance, noise, logEvidence };
}

/** With no forecast, every other field is NaN. */
export interface Backtest {
  forecasts: number;
  /** The share of the points, from 0 to 1, that lay in their interval. */
  held: number;
  /** The rest are means, in chrF. */
  width: number;
  error: number;
  /** The absolute error of saying that a point will equal the one before it. */
  noChangeError: number;
}

/** Foretells each point of each curve, from the third on, from those with fewer words. */
export function backtest(curves: readonly (CurveOptions & { points: readonly CurvePoint[] })[]): Backtest {
  const trials = curves.flatMap(({ points, ...options }) => {
    const sorted = points.toSorted((first, second) => first.words - second.words);
    return sorted.slice(BACKTEST_START).map(({ words, chrf }, index) => {
      const known = sorted.slice(0, BACKTEST_START + index);
      return { chrf, last: known.at(-1)!.chrf, ...fitCurve(known, options).forecast(words) };
    });
  });
  return {
    forecasts: trials.length,
    held: meanOf(trials.map(({ chrf, low, high }) => Number(low <= chrf && chrf <= high))),
    width: meanOf(trials.map(({ low, high }) => high - low)),
    error: meanOf(trials.map(({ chrf, mean }) => Math.abs(chrf - mean))),
    noChangeError: meanOf(trials.map(({ chrf, last }) => Math.abs(chrf - last))),
  };
}

function onScale(chrf: number): number {
  return Math.min(100, Math.max(0, chrf));
}

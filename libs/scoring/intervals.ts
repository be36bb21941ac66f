import { meanOf, varianceOf } from './moments.js';

export interface Interval {
  mean: number;
  low: number;
  high: number;
}

/** Halving a range this often leaves a trillionth of it. */
const HALVINGS = 40;

/** The mean with its two-sided interval by Student's t. One value bounds nothing: its ends are infinite. */
export function meanInterval(values: readonly number[], level = 0.95): Interval {
  const count = values.length;
  if (count === 0) throw new RangeError('A mean needs at least one value.');
  const mean = meanOf(values);
  if (count === 1) return { mean, low: -Infinity, high: Infinity };
  const margin = studentBound(level, count - 1) * Math.sqrt(varianceOf(values) / count);
  return { mean, low: mean - margin, high: mean + margin };
}

/** The t for which -t to t holds the share `level` of Student's distribution. */
export function studentBound(level: number, freedom: number): number {
  if (!(level > 0 && level < 1))
    throw new RangeError(`An interval's level lies between 0 and 1, not at ${level}.`);
  const angle = solve((tried) => studentShare(tried, freedom), level, [0, Math.PI / 2]);
  return Math.sqrt(freedom) * Math.tan(angle);
}

/** The share within ±t, where tan(angle) = t / √freedom. Abramowitz and Stegun 26.7.3 and 26.7.4. */
function studentShare(angle: number, freedom: number): number {
  const isOdd = freedom % 2 === 1;
  const cosine = Math.cos(angle);
  let sum = 0;
  let term = isOdd ? cosine : 1;
  for (let power = freedom % 2; power <= freedom - 2; power += 2) {
    sum += term;
    term *= (cosine ** 2 * (power + 1)) / (power + 2);
  }
  return isOdd ? (2 / Math.PI) * (angle + Math.sin(angle) * sum) : Math.sin(angle) * sum;
}

export interface WeightedNormal {
  /** The weights of a mixture sum to 1. */
  weight: number;
  mean: number;
  deviation: number;
}

/** The mean of a mixture of normal distributions, and the range that holds its middle `level`. */
export function mixtureInterval(parts: readonly WeightedNormal[], level: number): Interval {
  const shareBelow = (value: number) =>
    parts.reduce(
      (sum, { weight, mean, deviation }) =>
        sum + weight * (deviation > 0 ? normalShareBelow((value - mean) / deviation) : Number(value >= mean)),
      0,
    );
  const range = [
    Math.min(...parts.map(({ mean, deviation }) => mean - 6 * deviation)),
    Math.max(...parts.map(({ mean, deviation }) => mean + 6 * deviation)),
  ] as const;
  return {
    mean: parts.reduce((sum, { weight, mean }) => sum + weight * mean, 0),
    low: solve(shareBelow, (1 - level) / 2, range),
    high: solve(shareBelow, (1 + level) / 2, range),
  };
}

/** Abramowitz and Stegun 26.2.16, which is right to 0.00001. */
function normalShareBelow(z: number): number {
  const t = 1 / (1 + 0.33267 * Math.abs(z));
  const density = Math.exp((-z * z) / 2) / Math.sqrt(2 * Math.PI);
  const tail = density * t * (0.4361836 + t * (-0.1201676 + t * 0.937298));
  return z < 0 ? tail : 1 - tail;
}

function solve(
  rising: (x: number) => number,
  target: number,
  [low, high]: readonly [number, number],
): number {
  for (let step = 0; step < HALVINGS; step++) {
    const middle = (low + high) / 2;
    if (rising(middle) < target) low = middle;
    else high = middle;
  }
  return (low + high) / 2;
}

import type { Prices } from '../contracts/domains.js';
import type {
  CurveSample,
  DirectionReport,
  Forecast,
  ReportedVersion,
  Spending,
} from '../contracts/reports.js';
import { toMicros } from '../foundation/money.js';
import { expectedNoise, fitCurve } from '../scoring/learning-curve.js';

const NEXT_WORDS = 1000;
const CURVE_STEPS = 24;

export interface Standing extends Pick<
  DirectionReport,
  'versions' | 'comparedSegments' | 'spent' | 'onOrder'
> {
  /** The source words of all training pairs, in hand and on order. */
  fromWords: number;
}

interface Milestone {
  words: number;
  micros: number;
}

export function totalMicros({ wordsMicros, computeMicros }: Spending): number {
  return wordsMicros + computeMicros;
}

/** Null until a version has been scored. */
export function forecastOf(standing: Standing, prices: Prices): Forecast | null {
  const { versions, comparedSegments, spent, onOrder, fromWords } = standing;
  const points = curveVersions(versions).map(({ words, scores, cumulative }) => ({
    words,
    chrf: scores!.chrf,
    micros: totalMicros(cumulative),
  }));
  if (points.length === 0) return null;
  const curve = fitCurve(points, { base: versions[0]!.scores!.chrf, noise: expectedNoise(comparedSegments) });

  const priceOf = (perWord: number) => toMicros(NEXT_WORDS * perWord);
  const now = { words: fromWords, micros: totalMicros(spent) + onOrder.micros };
  const next = { words: fromWords + NEXT_WORDS, micros: now.micros + priceOf(prices.word) };
  const sample = (words: number): CurveSample => ({
    words,
    micros: costAt(words, [...points, now, next]),
    ...curve.forecast(words),
  });
  const [firstWords, lastWords] = [points[0]!.words, points.at(-1)!.words];
  const span = Math.max(2 * lastWords, next.words) / firstWords;
  const steps = Array.from({ length: CURVE_STEPS + 1 }, (_, step) =>
    Math.round(firstWords * span ** (step / CURVE_STEPS)),
  );
  return {
    points: points.length,
    lastWords,
    fromWords,
    words: NEXT_WORDS,
    micros: priceOf(prices.word),
    postEditedMicros: priceOf(prices.postEditedWord),
    gain: curve.gainBetween(fromWords, next.words),
    reached: sample(next.words),
    curve: [...new Set([...steps, lastWords])].sort((first, second) => first - second).map(sample),
  };
}

/**
 * One version for each amount of data: the live one, else the newest. Those that the gate turned down count too, or a
 * flat curve would seem to rise.
 */
function curveVersions(versions: readonly ReportedVersion[]): ReportedVersion[] {
  const byWords = new Map<number, ReportedVersion>();
  for (const version of versions) {
    if (version.scores && version.words > 0 && !byWords.get(version.words)?.live)
      byWords.set(version.words, version);
  }
  return [...byWords.values()].sort((first, second) => first.words - second.words);
}

/** On straight lines between the milestones, which are in the order of their words, and on along the last. */
function costAt(words: number, milestones: readonly Milestone[]): number {
  const reaching = milestones.findIndex((milestone) => milestone.words >= words);
  if (reaching === 0) return milestones[0]!.micros;
  const end = reaching < 0 ? milestones.length - 1 : reaching;
  const [from, to] = [milestones[end - 1]!, milestones[end]!];
  return Math.round(
    from.micros + ((to.micros - from.micros) * (words - from.words)) / (to.words - from.words),
  );
}

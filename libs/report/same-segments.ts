import type { Scores } from '../contracts/versions.js';
import type { Pair } from '../foundation/pairs.js';
import { standardMetrics, type Metric } from '../scoring/index.js';

/** An early version with a tiny test is left out before it may shrink the comparison below both of these. */
const LEAST_SEGMENTS = 100;
const LEAST_SHARE = 0.5;

export interface SameSegments {
  segments: number;
  /** By version. Empty, or with version 0 and at least one more. */
  scores: Map<number, Scores>;
}

/**
 * Scores the base model and as many versions as it can on one set of segments. `stored` holds, for each version from
 * 0, its translations by source: of the test set as it was when that version was last scored.
 */
export function scoreOnSameSegments(
  targetLanguage: string,
  test: readonly Pair[],
  stored: ReadonlyMap<number, ReadonlyMap<string, string>>,
): SameSegments {
  const coveredBy = (version: number, pairs: readonly Pair[]) =>
    pairs.filter(({ source }) => stored.get(version)?.has(source));
  let shared = coveredBy(0, test);
  const fullestFirst = [...stored.keys()]
    .filter((version) => version > 0)
    .map((version) => ({ version, covered: coveredBy(version, shared).length }))
    .sort((first, second) => second.covered - first.covered || second.version - first.version);
  const most = fullestFirst[0]?.covered ?? 0;
  if (most === 0) return { segments: 0, scores: new Map() };

  const versions = [0];
  for (const { version } of fullestFirst) {
    const left = coveredBy(version, shared);
    if (left.length < Math.min(LEAST_SEGMENTS, LEAST_SHARE * most)) continue;
    shared = left;
    versions.push(version);
  }
  const { bleu, chrf, ter } = standardMetrics(targetLanguage);
  const references = [shared.map(({ target }) => target)];
  const scoresOf = (version: number): Scores => {
    const hypotheses = shared.map(({ source }) => stored.get(version)!.get(source)!);
    const score = (metric: Metric) => metric.score(metric.statistics(hypotheses, references));
    return { bleu: score(bleu), chrf: score(chrf), ter: score(ter) };
  };
  return {
    segments: shared.length,
    scores: new Map(versions.map((version) => [version, scoresOf(version)])),
  };
}

import type { Change, GeneralScores, Measurements, Scores } from '../../libs/contracts/versions.js';
import type { Pair } from '../../libs/foundation/pairs.js';
import { pairedBootstrap, standardMetrics, type Metric, type MetricKey } from '../../libs/scoring/index.js';
import type { GeneralTest, TestSets } from './test-sets.js';

const CHANGES_SHOWN = 3;
/** A longer segment does not read well as an example. */
const CHANGE_CHARACTERS = 140;

/** A version's translations of the two test sets. */
export interface Output {
  domain: string[];
  general: string[];
}

export interface Outputs {
  base: Output;
  adapted: Output;
  live: { version: number; domain: string[] } | null;
}

type Metrics = Record<MetricKey, Metric>;

export function measure(
  targetLanguage: string,
  tests: TestSets,
  outputs: Outputs,
): Measurements & { changes: Change[] } {
  const { base, adapted, live } = outputs;
  const metrics = standardMetrics(targetLanguage);
  const references = tests.domain.map(({ target }) => target);
  const { difference, low, high, p } = pairedBootstrap(
    metrics.chrf,
    metrics.chrf.statistics(base.domain, [references]),
    metrics.chrf.statistics(adapted.domain, [references]),
  );
  return {
    testSegments: references.length,
    base: score(metrics, base.domain, references),
    adapted: score(metrics, adapted.domain, references),
    gain: { chrf: difference, interval: { low, high }, p },
    live: live && { version: live.version, scores: score(metrics, live.domain, references) },
    general: tests.general && scoreGeneral(metrics, tests.general, outputs),
    signatures: forEachMetric(metrics, (metric) => metric.signature(1)),
    changes: pickChanges(metrics.chrf, tests.domain, outputs),
  };
}

function forEachMetric<T>({ bleu, chrf, ter }: Metrics, value: (metric: Metric) => T): Record<MetricKey, T> {
  return { bleu: value(bleu), chrf: value(chrf), ter: value(ter) };
}

function score(metrics: Metrics, hypotheses: string[], references: string[]): Scores {
  return forEachMetric(metrics, (metric) => metric.score(metric.statistics(hypotheses, [references])));
}

function scoreGeneral(
  metrics: Metrics,
  { kind, origin, pairs }: GeneralTest,
  { base, adapted }: Outputs,
): GeneralScores {
  const references = kind === 'drift' ? base.general : pairs.map(({ target }) => target);
  // A domain's choice of apostrophe is no loss of quality, and the shipped references use both.
  const folded = (texts: string[]) =>
    origin === 'shipped' ? texts.map((text) => text.replaceAll('’', "'")) : texts;
  return {
    kind,
    origin,
    segments: pairs.length,
    base: score(metrics, folded(base.general), folded(references)),
    adapted: score(metrics, folded(adapted.general), folded(references)),
  };
}

/** Spread over the better half of the changes, down to the median one: the very best alone would flatter. */
function pickChanges(chrf: Metric, pairs: readonly Pair[], outputs: Outputs): Change[] {
  const scoreOf = (text: string, reference: string) => chrf.score(chrf.statistics([text], [[reference]]));
  const changed = pairs
    .map(({ source, target }, index) => ({
      source,
      reference: target,
      base: outputs.base.domain[index]!,
      adapted: outputs.adapted.domain[index]!,
    }))
    .filter(({ base, adapted }) => base !== adapted);
  const short = changed.filter(({ source }) => source.length <= CHANGE_CHARACTERS);
  const ranked = (short.length >= CHANGES_SHOWN ? short : changed)
    .map((change) => ({
      change,
      gain: scoreOf(change.adapted, change.reference) - scoreOf(change.base, change.reference),
    }))
    .sort((first, second) => second.gain - first.gain);
  const shown = Math.min(CHANGES_SHOWN, ranked.length);
  const step = Math.max(1, Math.floor(ranked.length / 2 / shown));
  return Array.from({ length: shown }, (_, index) => ranked[(index + 1) * step - 1]!.change);
}

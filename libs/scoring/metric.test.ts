import { readFileSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../foundation/errors.js';
import { attuneVersion, installedPath } from '../foundation/installation.js';
import {
  Bleu,
  Chrf,
  confidenceInterval,
  type Metric,
  type MetricKey,
  standardMetrics,
  Ter,
} from './index.js';

interface Fixture {
  hypotheses: string[];
  references: string[][];
  cases: {
    metric: MetricKey;
    options: object;
    references: number;
    score: number;
    signature: string;
    segmentScores: number[];
  }[];
  intervalHalfWidths: Record<MetricKey, number>;
}

const fixture: Fixture = JSON.parse(
  readFileSync(installedPath('test/fixtures/scoring/sacrebleu.json'), 'utf8'),
);
const keys = ['bleu', 'chrf', 'ter'] as const;

function score(metric: Metric, hypotheses: string[], ...references: string[][]): number {
  return metric.score(metric.statistics(hypotheses, references));
}

describe('against sacreBLEU', () => {
  it.each(fixture.cases)('$metric $options with $references references', (expected) => {
    const metric = standardMetrics('fr', { [expected.metric]: expected.options })[expected.metric];
    const statistics = metric.statistics(
      fixture.hypotheses,
      fixture.references.slice(0, expected.references),
    );
    const differing = fixture.hypotheses.filter((_, segment) => {
      const row = statistics.counts.subarray(segment * metric.width, (segment + 1) * metric.width);
      return !(Math.abs(metric.scoreOfSums(row) - expected.segmentScores[segment]!) < 1e-4);
    });
    expect(differing).toEqual([]);
    expect(metric.score(statistics)).toBeCloseTo(expected.score, 9);
    expect(statistics.signature).toBe(
      `${metric.name}|${expected.signature.replace(/version:.*/, `attune:${attuneVersion}`)}`,
    );
  });

  it.each(keys)('gives %s an interval of the same width', (key) => {
    const metric = standardMetrics()[key];
    const statistics = metric.statistics(fixture.hypotheses, fixture.references.slice(0, 1));
    const { low, high } = confidenceInterval(metric, statistics, { resamples: 5000 });
    expect((high - low) / 2 / fixture.intervalHalfWidths[key]).toBeCloseTo(1, 1);
  });
});

describe('metrics', () => {
  const sentence = fc
    .array(fc.constantFrom('a', 'b', 'cd', 'é', '😀', 'x.'), { minLength: 4, maxLength: 30 })
    .map((words) => words.join(' '));

  it('are perfect when any reference is the hypothesis', () => {
    const property = fc.property(sentence, sentence, (text, other) => {
      const scores = Object.values(standardMetrics()).map((metric) => score(metric, [text], [other], [text]));
      expect(scores).toEqual([100, 100, 0]);
    });
    fc.assert(property, { seed: 1 });
  });

  it('count a segment the same wherever it stands', () => {
    const property = fc.property(fc.array(fc.tuple(sentence, sentence), { minLength: 1 }), (pairs) => {
      for (const metric of [new Bleu(), new Chrf({ wordOrder: 2 }), new Ter()]) {
        const together = metric.statistics(
          pairs.map(([text]) => text),
          [pairs.map(([, reference]) => reference)],
        );
        const alone = pairs.flatMap(([text, reference]) => [
          ...metric.statistics([text], [[reference]]).counts,
        ]);
        expect([...together.counts]).toEqual(alone);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  it('score a segment of 50,000 words', () => {
    const words = Array.from({ length: 50_000 }, (_, index) => `w${index}`);
    const moved = [...words.slice(3, 20), ...words.slice(0, 3), ...words.slice(20)];
    expect(score(new Ter(), [moved.join(' ')], [words.join(' ')])).toBeCloseTo(100 / 50_000, 9);
    expect(score(new Bleu(), [moved.join(' ')], [words.join(' ')])).toBeGreaterThan(99.9);
  });

  it('refuse references that are missing, short or nested by segment', () => {
    expect(() => score(new Bleu(), ['a', 'b', 'c'], ['a'], ['b'], ['c'])).toThrow(/3 hypotheses.*has 1/);
    expect(() => score(new Chrf(), ['a', 'b'], ['a', 'b'], ['a'])).toThrow(/reference 2/);
    expect(() => score(new Ter(), ['a'])).toThrow(InputError);
    expect(() => score(new Ter(), [], [])).toThrow(InputError);
  });

  it.each([{ beta: -1 }, { beta: NaN }, { wordOrder: 1.5 }, { wordOrder: 99 }])(
    'refuse chrF with %o',
    (options) => {
      expect(() => new Chrf(options)).toThrow(InputError);
    },
  );

  it('split Chinese into characters when it is the target language', () => {
    const { bleu, ter } = standardMetrics('zh-Hans');
    expect(score(ter, ['请关上门。'], ['请关上窗。'])).toBeCloseTo(20);
    expect(bleu.signature(1)).toContain('tok:zh');
    expect(standardMetrics('ja').bleu.signature(1)).toContain('tok:char');
  });
});

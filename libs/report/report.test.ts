import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { pricesSchema } from '../contracts/domains.js';
import type { ReportedVersion } from '../contracts/reports.js';
import { advise } from './advice.js';
import { billOf } from './bill.js';
import { densityOf } from './density.js';
import { forecastOf } from './forecast.js';
import { scoreOnSameSegments } from './same-segments.js';

const prices = pricesSchema.parse({});

/** Versions at $0.12 a word, over a base of 55 chrF. */
function forecastAfter(points: [words: number, chrf: number][], live = points.length) {
  const versions = [[0, 55] as const, ...points].map(([words, chrf], version): ReportedVersion => ({
    version,
    live: version === live,
    barred: false,
    verdict: 'passed',
    words,
    scores: { chrf, bleu: 0, ter: 0 },
    cumulative: { wordsBought: words, wordsMicros: words * 120_000, computeMicros: 0 },
  }));
  const { words: fromWords, cumulative: spent } = versions.at(-1)!;
  return forecastOf(
    { versions, comparedSegments: 300, spent, onOrder: { words: 0, micros: 0 }, fromWords },
    prices,
  );
}

const doubling = (...scores: number[]) =>
  forecastAfter(scores.map((chrf, index) => [500 * 2 ** index, chrf]));

describe('advice', () => {
  it('is to buy on a rising curve and to stop on a flat one', () => {
    expect(advise(doubling(59, 60, 61, 62), 0.1).verdict).toBe('buy');
    expect(advise(doubling(59, 60, 60.1, 59.9, 60), 0.1).verdict).toBe('stop');
    expect(advise(doubling(59, 60, 61, 62), 1).verdict).toBe('stop');
  });

  it('is withheld on one point, unless the whole interval lies on one side', () => {
    expect(advise(forecastAfter([[5000, 60]]), 0.1).verdict).toBe('too-early');
    expect(advise(forecastAfter([[500_000, 60]]), 0.1)).toEqual({
      verdict: 'stop',
      reason: expect.stringContaining('only one point'),
    });
    expect(advise(forecastAfter([]), 0.1).verdict).toBe('too-early');
  });

  it('says when the budget would not cover the words', () => {
    expect(advise(doubling(59, 60, 61), 0.1, 20e6).reason).toContain('only $20.00 of the budget');
    expect(advise(doubling(59, 60, 61), 0.1, 120e6).reason).not.toContain('budget');
  });
});

describe('the forecast', () => {
  it('prices every place on the curve', () => {
    const { curve, reached } = doubling(59, 60, 61)!;
    expect(reached).toMatchObject({ words: 3000, micros: 360e6 });
    expect(curve.at(-1)!.words).toBe(4000);
    for (const { words, micros } of curve) expect(micros).toBe(words * 120_000);
  });

  it('takes the live one of two versions on the same data', () => {
    const twins = (live: number) =>
      forecastAfter(
        [
          [1000, 60],
          [1000, 50],
        ],
        live,
      )!;
    expect(twins(1).points).toBe(1);
    expect(twins(1).curve[0]!.mean).toBeCloseTo(60);
    expect(twins(0).curve[0]!.mean).toBeCloseTo(50);
  });
});

describe('the comparison', () => {
  const test = Array.from({ length: 300 }, (_, index) => ({ source: `s${index}`, target: `Satz ${index}` }));
  /** Right on the first 150 segments only. */
  const upTo = (size: number) =>
    new Map(test.slice(0, size).map(({ source, target }, index) => [source, index < 150 ? target : 'x']));
  const compare = (...sizes: number[]) =>
    scoreOnSameSegments('de', test, new Map(sizes.map((size, version) => [version, upTo(size)])));

  it('keeps to the segments that all versions have', () => {
    const { segments, scores } = compare(300, 120, 300);
    expect(segments).toBe(120);
    expect([...scores.values()].map(({ chrf }) => chrf)).toEqual([100, 100, 100]);
  });

  it('leaves out a version with a tiny test, or with none', () => {
    const { segments, scores } = compare(300, 30, 0, 200, 300);
    expect(segments).toBe(200);
    expect(new Set(scores.keys())).toEqual(new Set([0, 3, 4]));
    expect(compare(300, 0).scores.size).toBe(0);
  });
});

describe('the bill', () => {
  it('counts fixed costs and training on both sides', () => {
    const bill = billOf(prices, { characters: 2e6, trainingHours: 3, trainingMicros: 10_000 });
    expect(bill.attune.micros).toBe(60_110_000);
    expect(bill.hosted).toMatchObject([
      { micros: 295e6, attuneCheaper: 'always', breakEvenCharacters: null },
      // 60.01 / (60 - 0.05) million
      { micros: 120e6, attuneCheaper: 'above', breakEvenCharacters: 1_001_001 },
    ]);
  });

  it('names the volumes at which Attune really is the cheaper', () => {
    const price = fc.integer({ min: 0, max: 4 });
    const property = fc.property(fc.tuple(price, price, price, price), fc.nat(50), (drawn, step) => {
      const [monthly, millionCharacters, perTrainingHour, perMillionCharacters] = drawn;
      const characters = step * 1e5 + 777;
      const given = {
        monthly,
        millionCharacters,
        hosted: { other: { perTrainingHour, perMillionCharacters } },
      };
      const bill = billOf(pricesSchema.parse(given), { characters, trainingHours: 1, trainingMicros: 0 });
      const { attuneCheaper, breakEvenCharacters, micros } = bill.hosted[0]!;
      const isAbove = characters > breakEvenCharacters!;
      const claimed = { always: true, never: false, above: isAbove, below: !isAbove }[attuneCheaper];
      expect(bill.attune.micros < micros).toBe(claimed);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});

describe('a density', () => {
  it("matches SciPy's gaussian_kde", () => {
    const middle = densityOf([0.1, 0.2, 0.25, 0.5, 0.7])[50]!;
    expect(middle.value).toBeCloseTo(0.4);
    expect(middle.density).toBeCloseTo(1.1518782, 6);
  });
});

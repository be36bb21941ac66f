import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Random } from '../foundation/random.js';
import { confidenceInterval } from '../scoring/bootstrap.js';
import { Chrf } from '../scoring/chrf.js';
import { varianceOf } from '../scoring/moments.js';
import { RESAMPLES, TestResamples, type Arm, type Contest } from './arm.js';
import { pairedGain } from './paired-gain.js';
import { meanLogShare, wordsShare } from './words-share.js';

const WORDS = [1000, 2000, 4000, 8000];

/** Scores as [seed][budget]. `swing` is what each resample of the test set adds to all of them. */
function armOf(scores: number[][], swing: (round: number) => number = () => 0): Arm {
  return scores.map((row) =>
    row.map((chrf, budget) => ({
      words: WORDS[budget]!,
      chrf,
      resampled: Float64Array.from({ length: RESAMPLES }, (_, round) => chrf + swing(round)),
    })),
  );
}

const curve = (scores: number[]) => scores.map((chrf, budget) => ({ words: WORDS[budget]!, chrf }));
const FLAT = armOf([
  [60, 60],
  [60, 60],
  [60, 60],
]);
const BETTER = [
  [60.2, 60.6],
  [60.9, 61.1],
  [60.3, 61.1],
];

describe('pairedGain', () => {
  it("counts a seed once, as SciPy's t interval of [0.4, 1.0, 0.7] does", () => {
    const { mean, low, high } = pairedGain([{ arm: armOf(BETTER), random: FLAT }]);
    expect([mean, low, high]).toEqual([0.7, -0.04524, 1.44524].map((value) => expect.closeTo(value, 4)));
  });

  it('adds what the test set does to all seeds alike', () => {
    // Variance 0.03 + 0.09009, so 32 degrees of freedom, and t = 2.03693.
    const arm = armOf(BETTER, (round) => (round % 2 ? 0.3 : -0.3));
    expect(pairedGain([{ arm, random: FLAT }]).high).toBeCloseTo(0.7 + 2.03693 * Math.sqrt(0.12009), 4);
  });

  it('pools domains alike', () => {
    // Two variances of 0.03, so 4 degrees of freedom, and t = 2.77645.
    const pooled = pairedGain([
      { arm: armOf(BETTER), random: FLAT },
      { arm: FLAT, random: armOf(BETTER) },
    ]);
    expect(pooled.mean).toBeCloseTo(0);
    expect(pooled.high).toBeCloseTo((2.77645 * Math.sqrt(0.06)) / 2, 4);
  });

  it('gives no interval for one seed', () => {
    const gain = pairedGain([{ arm: armOf([[61, 62]]), random: armOf([[60, 60]]) }]);
    expect(gain).toEqual({ mean: 1.5, low: null, high: null });
  });
});

describe('meanLogShare', () => {
  it("agrees with NumPy's interp on a fine grid", () => {
    expect(meanLogShare(curve([61, 62.5, 63, 65]), curve([60, 61.2, 62.9, 63.5]))).toBeCloseTo(-0.463253, 5);
  });

  it('merges points that do not rise', () => {
    const merged = [
      { words: 1000, chrf: 60 },
      { words: Math.sqrt(8e6), chrf: 61.5 },
      { words: 8000, chrf: 64 },
    ];
    expect(meanLogShare(curve([60, 62, 61, 64]), merged)).toBeCloseTo(0, 10);
  });

  it('does not extrapolate', () => {
    expect(meanLogShare(curve([63, 64]), curve([60, 62]))).toBe(-Infinity);
    expect(wordsShare([{ arm: armOf([[63, 64]]), random: armOf([[60, 62]]) }])).toBeNull();
    expect(wordsShare([{ arm: armOf([[60]]), random: armOf([[60]]) }])).toBeNull();
  });

  it('finds the factor by which any curve was moved, from either side', () => {
    const rises = fc.array(fc.integer({ min: -10, max: 30 }), { minLength: 2, maxLength: 2 });
    fc.assert(
      fc.property(rises, fc.double({ min: 0.1, max: 10, noNaN: true }), (middle, factor) => {
        const random = curve([50, ...middle.map((rise) => 60 + rise / 10), 70]);
        const moved = random.map(({ words, chrf }) => ({ words: words * factor, chrf }));
        expect(meanLogShare(moved, random)).toBeCloseTo(Math.log(factor), 8);
        expect(meanLogShare(random, moved)).toBeCloseTo(-Math.log(factor), 8);
      }),
      { seed: 1 },
    );
  });
});

describe('wordsShare', () => {
  const line = (start: number) => [0, 1].map(() => WORDS.map((_, doublings) => start + doublings));
  const contest = (swing: (round: number) => number): Contest => ({
    arm: armOf(line(61), swing),
    random: armOf(line(60)),
  });

  it('turns a swing in chrF into one in words', () => {
    const { mean, low, high } = wordsShare([contest((round) => (round % 2 ? 1 : -1))])!;
    expect([mean, low, high]).toEqual([0.5, 0.25, 1].map((value) => expect.closeTo(value)));
  });

  it('widens with the spread between seeds', () => {
    const arm = armOf([line(60)[0]!, line(62)[0]!]);
    const { mean, low, high } = wordsShare([{ arm, random: armOf(line(60)) }])!;
    // One doubling either way, and one degree of freedom.
    const doublings = 12.706 / 1.96;
    expect([mean, low!, high!].map(Math.log2)).toEqual(
      [-1, -1 - doublings, -1 + doublings].map((value) => expect.closeTo(value)),
    );
  });

  it('leaves an end open where many resamples share no chrF', () => {
    const share = wordsShare([contest((round) => (round % 10 ? 0 : 5))])!;
    expect(share).toEqual({ mean: expect.closeTo(0.5), low: null, high: expect.closeTo(0.5) });
  });
});

describe('TestResamples', () => {
  it("spreads as the gate's bootstrap does, and alike for every run", () => {
    const random = new Random(3);
    const text = () => Array.from({ length: 30 }, () => 'abc '[random.below(4)]).join('');
    const chrf = new Chrf();
    const statistics = chrf.statistics(Array.from({ length: 40 }, text), [Array.from({ length: 40 }, text)]);
    const run = { budget: 1, bought: { words: 1, segments: 1 }, chrf: 0, chrfCounts: statistics.counts };
    const [first, second] = new TestResamples().armOf([1, 2].map((seed) => ({ ...run, seed })));
    expect(first![0]!.resampled).toEqual(second![0]!.resampled);
    const deviation = Math.sqrt(varianceOf([...first![0]!.resampled]));
    expect(deviation / confidenceInterval(chrf, statistics).standardError).toBeCloseTo(1, 0.7);
  });
});

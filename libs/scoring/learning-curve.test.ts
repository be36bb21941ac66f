import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Random } from '../foundation/random.js';
import { backtest, fitCurve } from './learning-curve.js';

const BUDGETS = [750, 1200, 2000, 3200, 5000, 8000];
const doublings = (words: number) => Math.log2(words / BUDGETS[0]!);

/** None is among the model's own shapes. Each gains about 1 a doubling over the budgets. */
const SHAPES: Record<string, (words: number) => number> = {
  'shifted logarithm': (words) => 1.5 * Math.log2((words + 1200) / 1950),
  'S-curve': (words) => 5 / (1 + Math.exp(2 - doublings(words))),
  hyperbola: (words) => (7 * words) / (words + 4000),
  wavy: (words) => doublings(words) + 0.25 * Math.sin(3 * doublings(words)),
};

function simulate(shape: (words: number) => number, count: number, noise = 0.35) {
  const random = new Random(7);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random.next())) * Math.cos(2 * Math.PI * random.next());
  return Array.from({ length: count }, () => {
    const [start, slope] = [57 + 8 * random.next(), 0.5 + 0.7 * random.next()];
    const chrfAt = (words: number) => start + slope * (shape(words) - shape(BUDGETS[0]!)) + noise * normal();
    return { base: 55, slope, points: BUDGETS.map((words) => ({ words, chrf: chrfAt(words) })) };
  });
}

const curveOf = (scores: number[]) =>
  fitCurve(
    scores.map((chrf, index) => ({ words: 1000 * 2 ** index, chrf })),
    { base: 55 },
  );

describe('learning curves', () => {
  it.each(Object.keys(SHAPES))('are calibrated on a %s, and beat predicting no change', (name) => {
    const result = backtest(simulate(SHAPES[name]!, 40));
    expect(result.forecasts).toBe(160);
    expect(result.held).toBeGreaterThan(0.72);
    expect(result.held).toBeLessThan(0.9);
    expect(result.error).toBeLessThan(0.8 * result.noChangeError);
  });

  it('hold the true gain of the next 1,000 words about four times in five', () => {
    const held = Object.values(SHAPES).flatMap((shape) =>
      simulate(shape, 25).map(({ points, base, slope }) => {
        const { low, high } = fitCurve(points, { base }).gainBetween(8000, 9000);
        const gain = slope * (shape(9000) - shape(8000));
        return low <= gain && gain <= high;
      }),
    );
    const share = held.filter(Boolean).length / held.length;
    expect(share).toBeGreaterThan(0.7);
    expect(share).toBeLessThan(0.92);
  });

  it('widen when the points scatter more than expected', () => {
    const [quiet, noisy] = [0.15, 1].map((noise) => backtest(simulate(doublings, 15, noise)));
    expect(noisy!.width).toBeGreaterThan(1.5 * quiet!.width);
  });

  it('tell a curve that has flattened from one that has not', () => {
    expect(curveOf([59, 60, 61, 61.1, 60.9, 61]).gainBetween(32_000, 64_000).mean).toBeLessThan(0.15);
    expect(curveOf([59, 60, 61, 62.1, 62.9, 64]).gainBetween(32_000, 64_000).low).toBeGreaterThan(0.6);
  });

  it('follow a slope far above the usual one', () => {
    expect(curveOf([57, 60, 63, 66]).forecast(16_000).mean).toBeCloseTo(69, 0);
  });

  it('know less from one point than from five', () => {
    const [one, five] = [[60], [60, 60.8, 61.6, 62.4, 63.2]].map((scores) =>
      curveOf(scores).gainBetween(2000, 4000),
    );
    expect(one!.high - one!.low).toBeGreaterThan(1.3 * (five!.high - five!.low));
  });

  it('give ordered ends on the scale of chrF for any points', () => {
    const point = fc.record({
      words: fc.integer({ min: 1, max: 1e8 }),
      chrf: fc.integer({ min: 0, max: 100 }),
    });
    const property = fc.property(fc.array(point, { minLength: 1, maxLength: 8 }), point, (points, next) => {
      const curve = fitCurve(points, { base: next.chrf });
      const { low, high } = curve.forecast(next.words);
      expect(0 <= low && low <= high && high <= 100).toBe(true);
      expect(curve.gainBetween(next.words, next.words)).toEqual({ mean: 0, low: 0, high: 0 });
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  it('refuse a point with no words', () => {
    expect(() => fitCurve([{ words: 0, chrf: 50 }], { base: 50 })).toThrow('words above zero');
  });
});

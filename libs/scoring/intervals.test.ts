import { describe, expect, it } from 'vitest';
import { detectableGain } from './detectable-gain.js';
import { meanInterval, mixtureInterval } from './intervals.js';

describe('intervals', () => {
  // scipy.stats.t.ppf((1 + level) / 2, freedom)
  it.each([
    [0.95, 1, 12.706204736],
    [0.95, 2, 4.30265273],
    [0.8, 3, 1.637744354],
    [0.95, 8, 2.306004135],
    [0.99, 29, 2.756385904],
    [0.95, 1000, 1.962339081],
  ])('match SciPy at level %d with %d degrees of freedom', (level, freedom, t) => {
    // These have a mean of 1 and a standard error of 1.
    const values = [freedom + 1, ...Array<number>(freedom).fill(0)];
    const { mean, low, high } = meanInterval(values, level);
    expect(mean).toBe(1);
    expect(high).toBeCloseTo(1 + t, 7);
    expect(low).toBeCloseTo(1 - t, 7);
  });

  it('bound nothing with one value, and refuse none', () => {
    expect(meanInterval([3])).toEqual({ mean: 3, low: -Infinity, high: Infinity });
    expect(() => meanInterval([])).toThrow('at least one value');
    expect(() => meanInterval([1, 2], 95)).toThrow('between 0 and 1');
  });

  it('match SciPy on a mixture of normal distributions', () => {
    const parts = [
      { weight: 0.7, mean: 0, deviation: 1 },
      { weight: 0.3, mean: 3, deviation: 0.5 },
    ];
    const { low, high } = mixtureInterval(parts, 0.8);
    expect(low).toBeCloseTo(-1.06757, 3);
    expect(high).toBeCloseTo(3.21744, 3);
  });

  it('halve the gain that a test can show when it is four times as large', () => {
    expect(detectableGain(100)).toBeCloseTo(2.3, 1);
    expect(detectableGain(400)).toBeCloseTo(detectableGain(100) / 2);
  });
});

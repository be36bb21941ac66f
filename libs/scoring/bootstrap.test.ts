import { describe, expect, it } from 'vitest';
import { Random } from '../foundation/random.js';
import { Chrf, confidenceInterval, pairedBootstrap, type Statistics, Ter } from './index.js';

const ter = new Ter();

/** Segments of 100 words, so that TER is the plain mean of `edits` and textbook formulas apply. */
function withEdits(edits: number[]): Statistics {
  return { signature: ter.signature(1), counts: Int32Array.from(edits.flatMap((count) => [count, 100])) };
}

function standardErrorOfMean(values: number[]): number {
  const mean = values.reduce((total, value) => total + value) / values.length;
  return Math.sqrt(values.reduce((total, value) => total + (value - mean) ** 2, 0)) / values.length;
}

describe('bootstrap', () => {
  const random = new Random(1);
  const edits = Array.from({ length: 400 }, () => 10 + random.below(60));

  it('gives the standard error and interval of a mean', () => {
    const { score, low, high, standardError } = confidenceInterval(ter, withEdits(edits), {
      resamples: 4000,
    });
    const expected = standardErrorOfMean(edits);
    expect(standardError / expected).toBeCloseTo(1, 1);
    expect((score - low) / (1.96 * expected)).toBeCloseTo(1, 1);
    expect((high - score) / (1.96 * expected)).toBeCloseTo(1, 1);
  });

  it('pairs the segments, and so sees a gain smaller than either interval', () => {
    const changes = edits.map(() => random.below(4) - 2);
    const better = withEdits(edits.map((count, segment) => count + changes[segment]!));
    const gain = pairedBootstrap(ter, withEdits(edits), better, { resamples: 4000 });
    expect(gain.standardError / standardErrorOfMean(changes)).toBeCloseTo(1, 1);
    expect(gain.high).toBeLessThan(0);
    expect(gain.p).toBeLessThan(0.001);
    expect(pairedBootstrap(ter, better, withEdits(edits)).p).toBe(1);
  });

  it('takes a higher chrF for the better one', () => {
    const chrf = new Chrf();
    const references = edits.map((count) => `${count} valves are open`);
    const worse = chrf.statistics(
      references.map((text) => text.slice(0, -3)),
      [references],
    );
    const gain = pairedBootstrap(chrf, worse, chrf.statistics(references, [references]));
    expect(gain.low).toBeGreaterThan(0);
    expect(gain.p).toBeLessThan(0.01);
  });

  it('finds nothing between identical systems', () => {
    const comparison = pairedBootstrap(ter, withEdits(edits), withEdits(edits));
    expect(comparison).toEqual({ difference: 0, low: 0, high: 0, standardError: 0, p: 1 });
  });

  it('proves nothing from three segments', () => {
    expect(pairedBootstrap(ter, withEdits([9, 9, 9]), withEdits([1, 2, 3])).p).toBe(1 / 8);
  });

  it('calls about one in twenty equally good systems better', () => {
    const system = () => withEdits(Array.from({ length: 100 }, () => random.below(50)));
    const ps = Array.from(
      { length: 400 },
      (_, seed) => pairedBootstrap(ter, system(), system(), { resamples: 200, seed }).p,
    );
    const share = ps.filter((p) => p < 0.05).length / ps.length;
    expect(share).toBeGreaterThan(0.02);
    expect(share).toBeLessThan(0.085);
  });

  it('repeats for one seed', () => {
    const interval = (seed: number) => confidenceInterval(ter, withEdits(edits), { seed });
    expect(interval(1)).toEqual(interval(1));
    expect(interval(1)).not.toEqual(interval(2));
  });

  it('refuses other segments or other settings', () => {
    expect(() => pairedBootstrap(ter, withEdits([1, 2]), withEdits([1]))).toThrow(/2 segments/);
    const normalized = new Ter({ normalize: true }).statistics(['a'], [['a']]);
    expect(() => pairedBootstrap(ter, withEdits([1]), normalized)).toThrow(/same settings/);
    expect(() => confidenceInterval(new Chrf(), normalized)).toThrow(/same settings/);
  });
});

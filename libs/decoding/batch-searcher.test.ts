import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Random } from '../foundation/random.js';
import { BatchSearcher } from './batch-searcher.js';
import { bestCandidates } from './candidates.js';
import type { Decoder } from './decoder.js';
import type { Steering } from './steering.js';

const END = 0;

/** A decoder whose next-token probabilities are a function of the source and the prefix. */
function tableDecoder(
  next: (source: readonly number[], prefix: number[]) => number[],
  sizes: number[] = [],
): Decoder {
  let laneCount = 0;
  return {
    endToken: END,
    step: async () => void sizes.push(laneCount),
    join: async (sources) =>
      sources.map((source) => {
        let prefixes: number[][] = [[]];
        laneCount++;
        return {
          logits: (beam) => {
            const values = Float32Array.from(next(source, prefixes[beam]!), Math.log);
            return [{ tokens: Int32Array.from(values.keys()), values }];
          },
          logit: (beam, token) => Math.log(next(source, prefixes[beam]!)[token]!),
          attention: (beam) => Float32Array.from(source, (_, at) => Number(at === prefixes[beam]!.length)),
          extend: (beams) =>
            void (prefixes = beams.map(({ parent, token }) => [...prefixes[parent]!, token])),
          leave: () => (laneCount -= 1),
        };
      }),
  };
}

const searcherOf = (decoder: Decoder, lanes = 4) => new BatchSearcher(async () => decoder, lanes);

/** Writes token 1 as many times as the source is long. */
const counting = (source: readonly number[], prefix: number[]) =>
  prefix.length < source.length ? [1e-6, 1, 1e-6] : [1, 1e-6, 1e-6];

describe('steering', () => {
  const searcher = searcherOf(
    tableDecoder((_, prefix) => (prefix.length === 0 ? [1e-9, 0.9, 0.1, 1e-9] : [1, 1e-9, 1e-9, 1e-9])),
  );
  const leaning = (token: number, nats: number): Steering => ({
    boosts: () => new Map([[token, nats]]),
    after: () => ({ boosts: () => new Map(), after: () => leaning(token, 0) }),
  });

  it('adds its boosts before the softmax', async () => {
    const best = await searcher.search({ source: [1], beam: 1, steering: leaning(2, Math.log(81)) });
    expect(best.tokens).toEqual([2]);
    expect(best.meanLogProbability).toBeCloseTo(Math.log(8.1 / 9) / 2, 4);
  });

  it('leaves the search as it was when the model rules the token out', async () => {
    const best = await searcher.search({ source: [1], beam: 1, steering: leaning(3, 5) });
    expect(best.tokens).toEqual([1]);
    expect(best.meanLogProbability).toBeCloseTo(Math.log(0.9) / 2, 4);
  });

  it('can bar a token', async () => {
    expect((await searcher.search({ source: [1], beam: 2, steering: leaning(1, -10) })).tokens).toEqual([2]);
  });
});

describe('beam search', () => {
  it('tells which source tokens its result attended to', async () => {
    const best = await searcherOf(tableDecoder((_, prefix) => counting([1, 1], prefix))).search({
      source: [1, 1, 1],
      beam: 2,
    });
    expect([...best.coverage]).toEqual([1, 1, 0]);
  });

  it('finds the likelier sentence behind a less likely first token, which greedy search misses', async () => {
    const searcher = searcherOf(
      tableDecoder((_, prefix) => {
        if (prefix.length === 0) return [1e-6, 0.55, 0.45];
        return prefix[0] === 1 ? [0.4, 0.3, 0.3] : [0.98, 0.01, 0.01];
      }),
    );
    expect((await searcher.search({ source: [1], beam: 1 })).tokens).toEqual([1]);
    const best = await searcher.search({ source: [1], beam: 2 });
    expect(best.tokens).toEqual([2]);
    expect(best.meanLogProbability).toBeCloseTo(Math.log(0.45 * 0.98) / 2, 4);
  });

  it('never gives nothing for something, even with a beam wider than the vocabulary', async () => {
    const searcher = searcherOf(tableDecoder(() => [0.9999, 0.00009, 0.00001]));
    expect(await searcher.search({ source: [1], beam: 8 })).toMatchObject({ tokens: [1], ended: true });
  });

  it('reports a loop, and breaks it when repeats are forbidden', async () => {
    const searcher = searcherOf(tableDecoder(() => [1e-4, 1, 1e-8]));
    const looped = await searcher.search({ source: [1, 1], beam: 2 });
    expect(looped.ended).toBe(false);
    expect(looped.tokens).toHaveLength(13);
    const retried = await searcher.search({ source: [1, 1], beam: 2, noRepeatNgram: 3 });
    expect(retried).toMatchObject({ tokens: [1, 1, 1], ended: true });
  });
});

describe('a running batch', () => {
  it('is refilled as sentences end, and gives each its own result', async () => {
    const sizes: number[] = [];
    const searcher = searcherOf(tableDecoder(counting, sizes));
    const lengths = [30, 2, 3, 2, 4, 3, 2, 5, 4, 3, 2, 2];
    const results = await Promise.all(
      lengths.map((length) => searcher.search({ source: Array(length).fill(1), beam: 2 })),
    );
    expect(results.map(({ tokens }) => tokens.length)).toEqual(lengths);
    expect(Math.max(...sizes)).toBe(4);
    expect(sizes).toHaveLength(31);
  });

  it('lets a late short request overtake a document', async () => {
    const searcher = searcherOf(tableDecoder(counting));
    let finished = 0;
    const document = Array.from({ length: 100 }, () =>
      searcher.search({ source: [1, 1, 1], beam: 1 }).then(() => finished++),
    );
    await document[99];
    await searcher.search({ source: [1], beam: 1 });
    expect(finished).toBeLessThan(20);
    await Promise.all(document);
  });

  it('drops an aborted request and goes on with the others', async () => {
    const controller = new AbortController();
    const searcher = searcherOf(
      tableDecoder((source, prefix) => {
        if (prefix.length === 2) controller.abort(new Error('hung up'));
        return counting(source, prefix);
      }),
    );
    const source = Array(9).fill(1);
    const other = searcher.search({ source, beam: 1 });
    await expect(searcher.search({ source, beam: 1, signal: controller.signal })).rejects.toThrow('hung up');
    expect((await other).tokens).toHaveLength(9);
  });

  it('rejects its requests when the model gives NaN, and serves later ones', async () => {
    const searcher = searcherOf(
      tableDecoder((source, prefix) => (source[0] === 9 ? [NaN, NaN] : counting(source, prefix))),
    );
    await expect(searcher.search({ source: [9], beam: 2 })).rejects.toThrow('not numbers');
    expect((await searcher.search({ source: [1], beam: 2 })).tokens).toEqual([1]);
  });
});

describe('bestCandidates', () => {
  it('agrees with a full sort and softmax', () => {
    fc.assert(
      fc.property(fc.nat(), fc.integer({ min: 1, max: 9 }), (seed, count) => {
        const random = new Random(seed);
        const values = new Float32Array(200).map(() => 40 * random.next());
        const tokens = Int32Array.from(values.keys());
        const banned = new Set([random.below(200), values.indexOf(Math.max(...values))]);
        const part = (from: number, to: number) => ({
          tokens: tokens.subarray(from, to),
          values: values.subarray(from, to),
        });
        const { best } = bestCandidates([part(0, 150), part(150, 200)], count, banned);

        const sorted = [...tokens]
          .filter((token) => !banned.has(token))
          .sort((a, b) => values[b]! - values[a]!);
        expect(best.map(({ token }) => token)).toEqual(sorted.slice(0, count));
        const normaliser = Math.log([...values].reduce((sum, value) => sum + Math.exp(value), 0));
        expect(best[0]!.logProbability).toBeCloseTo(values[sorted[0]!]! - normaliser, 3);
      }),
      { seed: 1 },
    );
  });
});

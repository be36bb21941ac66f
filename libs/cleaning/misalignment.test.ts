import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import type { ScoringJob } from '../compute/jobs.js';
import type { Pair } from '../foundation/pairs.js';
import { Random } from '../foundation/random.js';
import { findMisaligned, FULL_CHECK_PAIRS } from './misalignment.js';

/** Sentences of many lengths, whose translation is the same backwards. */
function madeUp(count: number): Pair[] {
  const random = new Random(1);
  const word = () => Array.from({ length: 5 }, () => String.fromCharCode(97 + random.below(26))).join('');
  return Array.from({ length: count }, () => {
    const source = Array.from({ length: 3 + random.below(12) }, word).join(' ');
    return { source, target: backwards(source) };
  });
}

function backwards(text: string): string {
  return text.split('').reverse().join('');
}

function shifted(pairs: Pair[], start: number, end: number): Pair[] {
  return pairs.map((pair, at) =>
    at >= start && at < end ? { ...pair, target: pairs.at(at - 1)!.target } : pair,
  );
}

const range = (start: number, end: number) => Array.from({ length: end - start }, (_, at) => start + at);

/** The model's mean score for a pair that belongs together, and -5 for any other. */
async function search(pairs: Pair[], { aligned = -1 as number | null, page = 700 } = {}) {
  const found: number[] = [];
  let scored = 0;
  const scorePairs = async (job: ScoringJob) => {
    scored += job.pairs.length;
    return job.pairs.map(({ source, target }) =>
      aligned === null ? null : { mean: target === backwards(source) ? aligned : -5, tokens: 20 },
    );
  };
  const placed = pairs.map((pair, position) => ({ ...pair, position }));
  const { unchecked } = await findMisaligned({
    compute: { scorePairs },
    model: { id: 'made-up', revision: '', directory: '' },
    from: 'en',
    to: 'de',
    pages: Readable.from(
      range(0, Math.ceil(pairs.length / page)).map((at) => placed.slice(at * page, (at + 1) * page)),
    ),
    total: pairs.length,
    onFound: async (batch) => void found.push(...batch.map(({ position }) => position)),
  });
  return { found, unchecked, scored };
}

test('finds runs and single pairs, with a contrast for the low scorers only, however the pages are cut', async () => {
  const pairs = shifted(shifted(madeUp(1500), 740, 760), 1200, 1201);
  const expected = { found: [...range(740, 760), 1200], unchecked: 0, scored: 1521 };
  expect(await search(pairs)).toEqual(expected);
  expect(await search(pairs, { page: 7 })).toEqual(expected);
});

test('keeps hard text that its own source explains', async () => {
  expect(await search(shifted(madeUp(200), 50, 60), { aligned: -3 })).toMatchObject({ found: range(50, 60) });
});

test('keeps a domain that the model is poor at or cannot read, but not one that is shifted throughout', async () => {
  const pairs = madeUp(200);
  expect(await search(pairs, { aligned: -4.8 })).toMatchObject({ found: [], unchecked: 200 });
  expect(await search(pairs, { aligned: null })).toMatchObject({ found: [], unchecked: 200 });
  expect((await search(shifted(pairs, 0, 200))).found).toHaveLength(200);
});

test('probes a large file, follows a run to its ends, and counts what it passed over', async () => {
  const total = 3 * FULL_CHECK_PAIRS;
  const { found, unchecked, scored } = await search(shifted(madeUp(total), 4100, 4150));
  expect(found).toEqual(range(4100, 4150));
  expect(scored).toBeLessThan(FULL_CHECK_PAIRS + 500);
  expect(unchecked).toBe(total - (scored - found.length));
});

test('has nothing to say of no pair, or of one alone', async () => {
  expect(await search([])).toMatchObject({ found: [], unchecked: 0 });
  expect(await search([{ source: 'one', target: 'zwei' }])).toMatchObject({ found: [], unchecked: 1 });
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import {
  anySelection,
  isNearCopy,
  selectionOf,
  vectorsOf,
  wordNumber,
} from '../../test/support/selections.js';
import { InputError } from '../foundation/errors.js';
import { Random } from '../foundation/random.js';
import { countWords } from '../text/word-count.js';
import { STRATEGIES } from './names.js';
import { needsOf, pick } from './pick.js';
import type { Selection } from './selection.js';

/** Some texts share a vector, and some have none. */
function arbitraryVector(text: string): number[] {
  const random = new Random(text.length);
  return [0, 0, 0].map(() => (text.length % 7 === 0 ? 0 : random.next() - 0.4));
}

function measureAndPick(selection: Selection, vectorOf = arbitraryVector) {
  const needs = needsOf(selection);
  const uncertainty = Float32Array.from(needs.uncertainty, ({ length }) => (length % 10) / 10);
  const picks = pick(selection, { vectors: vectorsOf(needs.vectors.map(vectorOf)), uncertainty });
  return picks.map((picked) => ({ ...picked, text: selection.pool[picked.index]! }));
}

const words = (count: number) => Array.from({ length: count }, (_, at) => wordNumber(at));
const segments = (amount: number) => ({ unit: 'segments', amount }) as const;

describe.each(STRATEGIES)('%s', (strategy) => {
  test('keeps to the budget, uses what it can, buys no near-copy, and repeats itself', () => {
    fc.assert(
      fc.property(anySelection(), (parts) => {
        const selection = { ...parts, strategy, general: [...parts.general, 'Hello'] };
        const { budget, pool, known, heldOut } = selection;
        const picks = measureAndPick(selection);
        const taken = [...known, ...heldOut];
        const costOf = (text: string) => (budget.unit === 'words' ? countWords(text) : 1);
        let left = budget.amount;
        const isEligible = (text: string) =>
          countWords(text) > 0 && costOf(text) <= left && !taken.some((other) => isNearCopy(other, text));
        for (const { text, words, reason } of picks) {
          expect([isEligible(text), words]).toEqual([true, countWords(text)]);
          expect(reason).not.toMatch(/^$|NaN|undefined/);
          taken.push(text);
          left -= costOf(text);
        }
        // A strategy that measures sees one text of each group of near-copies, and the published filter drops more.
        const { vectors, uncertainty } = needsOf(selection);
        const offered = { 'sif-tail': [], clusters: vectors, uncertainty }[strategy as string] ?? pool;
        expect(offered.filter(isEligible)).toEqual([]);
        expect(measureAndPick(selection)).toEqual(picks);
      }),
      { seed: 1, numRuns: 50 },
    );
  });

  test('does not favour one end of a pool of equals', () => {
    const pool = words(100).map((word) => `the ${word.padEnd(4, 'x')}`);
    const general = ['a', 'an', 'any', 'many'];
    const percentiles = { low: 50, high: 50 };
    const indexes = Array.from({ length: 40 }, (_, seed) =>
      measureAndPick(selectionOf({ strategy, seed, pool, general, percentiles, budget: segments(5) })),
    ).flat();
    const early = indexes.filter(({ index }) => index < 50).length;
    expect(indexes).toHaveLength(200);
    expect(Math.abs(early - 100)).toBeLessThan(25);
  });
});

test('random with a smaller budget is the start of random with a larger one', () => {
  const draw = (amount: number) =>
    pick(selectionOf({ strategy: 'random', pool: words(100), budget: { unit: 'words', amount } }), {});
  expect(draw(60).slice(0, 20)).toEqual(draw(20));
});

test('uncertainty buys the least confident first', () => {
  const pool = ['ab', 'abcdefghi', 'abcd', 'abcdef'];
  const picks = measureAndPick(selectionOf({ strategy: 'uncertainty', pool, budget: segments(2) }));
  expect(picks.map(({ text }) => text)).toEqual(['abcdefghi', 'abcdef']);
  expect(picks[1]!.reason).toBe(
    "The model's confidence is 0.55: number 2 from the lowest of 4 measured segments.",
  );
});

test('a costly signal is asked for a sample, which grows only for a large budget', () => {
  const pool = words(9000);
  const asked = (amount: number) =>
    needsOf(selectionOf({ strategy: 'uncertainty', pool, budget: segments(amount) })).uncertainty.length;
  expect([asked(10), asked(2000)]).toEqual([5000, 8000]);
});

test.each(['uncertainty', 'clusters'] as const)('%s refuses signals that it did not ask for', (strategy) => {
  expect(() => pick(selectionOf({ strategy, pool: words(3) }), {})).toThrow(/Expected 3/);
});

describe('sif-tail', () => {
  // Each text is its vector's angle in degrees, in letters. The general mean lies at 0.
  const degrees = new Map<string, number>();
  const at = (angle: number) => (degrees.set(wordNumber(angle), angle), wordNumber(angle));
  const vectorOf = (text: string) => {
    const angle = (degrees.get(text)! * Math.PI) / 180;
    return degrees.has(text) ? [3 * Math.cos(angle), 3 * Math.sin(angle)] : [0, 0];
  };
  const general = [...[10, -10, 30, -30, 50, -50, 70, -70].map(at), 'unknown'];
  const pool = [...[0, 12, 24, 28, 40, 54, 57, 69, 170].map(at), 'strange'];
  const picksWith = (parts: Partial<Selection>) =>
    measureAndPick(selectionOf({ strategy: 'sif-tail', pool, general, ...parts }), vectorOf);
  const kept = (parts: Partial<Selection>) => new Set(picksWith(parts).map(({ text }) => degrees.get(text)));

  // numpy.percentile of the eight cosines: 0.5676 and 0.8957 (55.4 and 26.4 degrees); at 40, 0.6428 (50 degrees).
  test('keeps both tails, and nothing else even with budget to spare', () => {
    expect(kept({})).toEqual(new Set([0, 12, 24, 57, 69, 170]));
    expect(kept({ percentiles: { low: 40, high: 100 } })).toEqual(new Set([0, 54, 57, 69, 170]));
    expect(picksWith({}).find(({ text }) => text === at(57))!.reason).toBe(
      'Its cosine to the mean of general text is 0.545, below percentile 25 of general sentences (0.568).',
    );
  });

  test.each([{ general: [] }, { general: ['unknown'] }, { percentiles: { low: 80, high: 20 } }])(
    'refuses %j',
    (parts) => expect(() => picksWith(parts)).toThrow(InputError),
  );
});

describe('clusters', () => {
  // A text is a topic's axis and an offset from it.
  const topics = { pump: 15, valve: 11, hose: 7, belt: 3 };
  const names = Object.keys(topics);
  const offsets = new Map<string, number>();
  const pool = Object.entries(topics).flatMap(([name, size]) =>
    words(size).map((word, at) => (offsets.set(`${name} ${word}`, at - (size - 1) / 2), `${name} ${word}`)),
  );
  const vectorOf = (text: string) => [
    ...names.map((name) => Number(text.startsWith(name))),
    (offsets.get(text) ?? 0) / 100,
  ];
  const picksWith = (parts: Partial<Selection>) =>
    measureAndPick(selectionOf({ strategy: 'clusters', pool, ...parts }), vectorOf);

  test.each([1, 2, 3])('buys the middle of each topic, the largest first (seed %i)', (seed) => {
    const picks = picksWith({ seed, budget: { unit: 'words', amount: 8 } });
    expect(picks.map(({ text }) => text)).toEqual(['pump wh', 'valve wf', 'hose wd', 'belt wb']);
    expect(picks[0]!.reason).toBe(
      'The most typical of a cluster of 15 pool segments, which has no known segment.',
    );
  });

  test('passes over a topic that known text covers', () => {
    const picks = picksWith({ known: ['pump manual'], budget: segments(3) });
    expect(picks.map(({ text }) => text)).toEqual(['valve wf', 'hose wd', 'belt wb']);
  });
});

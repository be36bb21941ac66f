import fc from 'fast-check';
import { expect, test } from 'vitest';
import { anySelection, isNearCopy, selectionOf, wordNumber } from '../../test/support/selections.js';
import { Random } from '../foundation/random.js';
import { matchWords } from '../text/matching.js';
import { countWords } from '../text/word-count.js';
import { type CoverageSettings, DEFAULT_COVERAGE, PLAIN_COVERAGE } from './coverage-settings.js';
import { pickByCoverage } from './coverage.js';
import { NEGLIGIBLE_WORTH } from './ngram-worths.js';
import type { Selection } from './selection.js';

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** Greedy by the definition: n-grams as strings, and every segment scored afresh for every pick. */
function naiveCoverage(
  { pool, known, heldOut, general, seed, budget }: Selection,
  settings: CoverageSettings,
) {
  const ngramsOf = (text: string) => {
    const words = matchWords(text);
    const from = (start: number) => words.slice(start, start + settings.order);
    return new Set(
      words.flatMap((_, start) => from(start).map((_, at, run) => run.slice(0, at + 1).join(' '))),
    );
  };
  const holding = (texts: readonly string[]) => {
    const sets = texts.map(ngramsOf);
    return (ngram: string) => sets.filter((set) => set.has(ngram)).length;
  };
  const [inPool, inGeneral, inKnown] = [holding(pool), holding(general), holding(known)];
  const [poolWords, generalWords] = [pool.flatMap(matchWords).length, general.flatMap(matchWords).length];
  const worths = new Map<string, number>();
  for (const ngram of pool.flatMap((text) => [...ngramsOf(text)])) {
    const expected = generalWords && inGeneral(ngram) * (poolWords / generalWords);
    const worth = settings.worth({ pool: inPool(ngram), general: expected, length: ngram.split(' ').length });
    worths.set(ngram, worth * settings.decay ** inKnown(ngram));
  }

  const random = new Random(seed);
  let rows = random.shuffled(pool.entries()).map(([index, text]) => {
    const factor = 1 + settings.jitter * (random.next() - 0.5);
    return { index, text, factor, ngrams: [...ngramsOf(text)], words: countWords(text), band: 0 };
  });
  let before = 0;
  for (const row of rows.toSorted((a, b) => a.words - b.words)) {
    row.band = Math.floor((before / sum(pool.map(countWords))) * settings.bands);
    before += row.words;
  }

  const gainOf = (ngrams: string[]) =>
    sum(ngrams.map((ngram) => worths.get(ngram)!).filter((worth) => worth >= NEGLIGIBLE_WORTH));
  const scoreOf = (row: (typeof rows)[number]) => (gainOf(row.ngrams) * row.factor) / row.words;
  const costOf = (words: number) => (budget.unit === 'words' ? words : 1);
  const picks: typeof rows = [];
  const spent = (band: number) => sum(picks.filter((row) => row.band === band).map(({ words }) => words));
  rows = rows.filter(
    (row) => row.words > 0 && ![...known, ...heldOut].some((text) => isNearCopy(text, row.text)),
  );
  for (;;) {
    const left = budget.amount - sum(picks.map(({ words }) => costOf(words)));
    const [best] = rows
      .filter(({ words }) => costOf(words) <= left)
      .sort((a, b) => spent(a.band) - spent(b.band) || a.band - b.band || scoreOf(b) - scoreOf(a));
    if (!best) return picks.map(({ index }) => index);
    picks.push(best);
    rows = rows.filter(({ text }) => !isNearCopy(text, best.text));
    for (const ngram of best.ngrams) worths.set(ngram, worths.get(ngram)! * settings.decay);
  }
}

test.each([
  ['default', DEFAULT_COVERAGE],
  ['coverage', PLAIN_COVERAGE],
])('%s picks what the naive greedy search picks, in its order', (_, settings) => {
  fc.assert(
    fc.property(anySelection(), (selection) => {
      const picks = pickByCoverage(selection, settings).map(({ index }) => index);
      expect(picks).toEqual(naiveCoverage(selection, settings));
    }),
    { seed: 1, numRuns: 80 },
  );
});

const pool = [
  ...['Clean', 'Open', 'Check', 'Drain'].map((verb) => `${verb} Fuel Pump.`),
  ...['Shut', 'Turn', 'Seal'].map((verb) => `${verb} safety valve.`),
];
const firstPick = (parts: Partial<Selection>) =>
  pickByCoverage(selectionOf({ pool, ...parts }), PLAIN_COVERAGE)[0]!;

test('known and general text lower the worth of a phrase, and held-out text does not', () => {
  const pumps = ['The fuel pump leaks.', 'A fuel pump hums.'];
  expect(pool[firstPick({ heldOut: pumps }).index]).toContain('Pump');
  expect(pool[firstPick({ known: pumps }).index]).toContain('valve');
  expect(pool[firstPick({ general: pumps }).index]).toContain('valve');
});

test('a reason quotes phrases as written, with the number of other segments that hold them', () => {
  const picks = pickByCoverage(selectionOf({ pool: [...pool, 'Thanks'] }), PLAIN_COVERAGE);
  const reasons = picks.map(({ reason }) => reason);
  expect(reasons[0]).toBe('First example of “Fuel Pump” (in 3 other pool segments).');
  expect(reasons).toContain('One more example of “safety valve” (in 2 other pool segments).');
  expect(reasons.at(-1)).toMatch(/^Fills the budget/);
});

test('length bands give long segments their share of the budget', () => {
  const short = Array.from({ length: 200 }, (_, at) => `${wordNumber(at % 20)} ${wordNumber(at % 23)}`);
  const long = Array.from({ length: 40 }, (_, row) =>
    Array.from({ length: 10 }, (_, at) => wordNumber(-1 - row * 10 - at)).join(' '),
  );
  const selection = selectionOf({ pool: [...short, ...long], budget: { unit: 'words', amount: 80 } });
  const longPicks = (bands: number) =>
    pickByCoverage(selection, { ...PLAIN_COVERAGE, bands }).filter(({ words }) => words === 10).length;
  expect([longPicks(1), longPicks(4)]).toEqual([0, 4]);
});

import { Random } from '../foundation/random.js';
import { countWords } from '../text/word-count.js';
import { Lexicon } from './lexicon.js';
import { NearCopies } from './near-copies.js';
import { type Candidate, costOf, Purse } from './purse.js';
import type { Picked, Selection } from './selection.js';

/** How much of the pool is measured for a strategy with a costly signal: whichever of the two is more. */
export interface SampleSize {
  segments: number;
  budgets: number;
}

export function pickAtRandom(selection: Selection): Picked[] {
  const purse = new Purse(selection.budget);
  const picks: Picked[] = [];
  for (const candidate of drawDistinct(selection, purse)) {
    purse.buy(candidate.words);
    picks.push({ ...candidate, reason: 'Drawn at random, so that the order resembles the pool.' });
  }
  return picks;
}

/** In random order. Each fits the budget and none is a near-copy, so any of them may be picked together. */
export function drawCandidates(selection: Selection, size: SampleSize): Candidate[] {
  const { budget } = selection;
  const candidates: Candidate[] = [];
  let cost = 0;
  for (const candidate of drawDistinct(selection, new Purse(budget))) {
    candidates.push(candidate);
    cost += costOf(budget, candidate.words);
    if (candidates.length >= size.segments && cost >= size.budgets * budget.amount) break;
  }
  return candidates;
}

export function drawTexts(texts: readonly string[], most: number, seed: number): readonly string[] {
  return texts.length <= most ? texts : new Random(seed).shuffled(texts).slice(0, most);
}

function* drawDistinct(selection: Selection, purse: Purse): Iterable<Candidate> {
  const { pool, seed } = selection;
  const nearCopies = new NearCopies(new Lexicon(), selection);
  for (const index of new Random(seed).shuffled(pool.keys())) {
    if (purse.isEmpty) return;
    const words = countWords(pool[index]!);
    if (words > 0 && purse.affords(words) && nearCopies.admit(pool[index]!)) yield { index, words };
  }
}

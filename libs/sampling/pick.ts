import { Random } from '../foundation/random.js';
import { splitKey } from '../text/keys.js';
import { countWords } from '../text/word-count.js';
import type { Needs, Picked, Selection, Signals } from './selection.js';

export function needsOf(_selection: Selection): Needs {
  return { vectors: [], uncertainty: [] };
}

export function pick({ pool, known, heldOut, seed, budget }: Selection, _signals: Signals): Picked[] {
  const seen = new Set([...known, ...heldOut].map(splitKey));
  const picks: Picked[] = [];
  let left = budget.amount;
  for (const index of new Random(seed).shuffled(pool.keys())) {
    if (left < 1) break;
    const words = countWords(pool[index]!);
    const cost = budget.unit === 'words' ? words : 1;
    if (words === 0 || cost > left || seen.has(splitKey(pool[index]!))) continue;
    seen.add(splitKey(pool[index]!));
    left -= cost;
    picks.push({ index, words, reason: 'Drawn at random.' });
  }
  return picks;
}

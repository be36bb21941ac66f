import { drawCandidates, type SampleSize } from './drawing.js';
import { buyInOrder } from './purse.js';
import type { Picked, Plan, Selection } from './selection.js';
import { counted } from './wording.js';

/** Each candidate must be translated. */
const SAMPLE: SampleSize = { segments: 5000, budgets: 4 };

export function planUncertainty(selection: Selection): Plan {
  const candidates = drawCandidates(selection, SAMPLE);
  const measured = counted(candidates.length, 'measured segment');
  return {
    needs: { vectors: [], uncertainty: candidates.map(({ index }) => selection.pool[index]!) },
    pick: ({ uncertainty }): Picked[] => {
      const ranking = candidates
        .map((candidate, at) => ({ ...candidate, confidence: Math.exp(-uncertainty[at]!) }))
        .sort((a, b) => a.confidence - b.confidence)
        .map((candidate, rank) => ({ ...candidate, rank }));
      return buyInOrder(selection.budget, ranking).map(({ index, words, confidence, rank }) => ({
        index,
        words,
        reason: `The model's confidence is ${confidence.toFixed(2)}: number ${rank + 1} from the lowest of ${measured}.`,
      }));
    },
  };
}

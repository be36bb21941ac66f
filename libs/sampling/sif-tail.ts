import { InputError } from '../foundation/errors.js';
import { drawCandidates, drawTexts } from './drawing.js';
import { cosinesToMean } from './geometry.js';
import { buyInOrder } from './purse.js';
import type { Plan, Selection } from './selection.js';

const PUBLISHED_PERCENTILES = { low: 25, high: 75 };
const MAX_GENERAL = 20_000;
const MIN_CANDIDATES = 20_000;
const MAX_BUDGETS = 50;

/**
 * Kalimuthu, Barz and Sonntag 2019: keeps a segment whose cosine to the general text's mean lies in a tail of the
 * general sentences' own cosines. The filter has no ranking, so what it keeps is bought in random order.
 */
export function planSifTail(selection: Selection): Plan {
  const { low, high } = selection.percentiles ?? PUBLISHED_PERCENTILES;
  if (!(low >= 0 && low <= high && high <= 100)) {
    throw new InputError(
      `The percentiles are ${low} and ${high}. Give two from 0 to 100, the lower one first.`,
    );
  }
  if (selection.general.length === 0) {
    throw new InputError(
      'sif-tail compares the pool with general text, and there is none for these languages. ' +
        'Import some as general, or use another strategy.',
    );
  }
  const general = drawTexts(selection.general, MAX_GENERAL, selection.seed);
  // Enough to fill the budget twice, if the pool has as much in the tails as general text has.
  const budgets = Math.min(MAX_BUDGETS, 200 / (low + 100 - high));
  const candidates = drawCandidates(selection, { segments: MIN_CANDIDATES, budgets });
  return {
    needs: {
      vectors: [...general, ...candidates.map(({ index }) => selection.pool[index]!)],
      uncertainty: [],
    },
    pick: ({ vectors }) => {
      // A text without a vector has NaN, which lies in no tail.
      const cosines = cosinesToMean(vectors, general.length);
      const sorted = new Float64Array(cosines.slice(0, general.length).filter(Number.isFinite)).sort();
      if (sorted.length === 0) {
        throw new InputError(
          'The encoder knows no word of the general text, so sif-tail has nothing to compare the pool with. ' +
            "Use vectors of the source language, or the model's own.",
        );
      }
      const [floor, ceiling] = [percentile(sorted, low), percentile(sorted, high)];
      const kept = candidates
        .map((candidate, at) => ({ ...candidate, cosine: cosines[general.length + at]! }))
        .filter(({ cosine }) => cosine < floor || cosine > ceiling);
      return buyInOrder(selection.budget, kept).map(({ index, words, cosine }) => {
        const [side, rank, limit] = cosine < floor ? ['below', low, floor] : ['above', high, ceiling];
        const place = `${side} percentile ${rank} of general sentences (${limit.toFixed(3)})`;
        return {
          index,
          words,
          reason: `Its cosine to the mean of general text is ${cosine.toFixed(3)}, ${place}.`,
        };
      });
    },
  };
}

/** Linear between ranks, as NumPy's default. */
function percentile(sorted: Float64Array, rank: number): number {
  const position = (rank / 100) * (sorted.length - 1);
  const below = sorted[Math.floor(position)]!;
  return below + (position % 1) * (sorted[Math.ceil(position)]! - below);
}

import type { Compute, PairScore } from '../compute/jobs.js';
import type { Languages, Pair } from '../foundation/pairs.js';
import type { Supervision } from '../foundation/progress.js';
import type { ModelFiles } from '../models/model-files.js';

export interface PlacedPair extends Pair {
  position: number;
}

export interface Misaligned {
  position: number;
  /** The cause, in words for the user. */
  detail: string;
}

export interface MisalignmentSearch extends Languages {
  compute: Compute;
  model: ModelFiles;
  /** The pairs in their file's order, in pages of any size. */
  pages: AsyncIterable<readonly PlacedPair[]>;
  /** How many pairs `pages` holds. */
  total: number;
  /** Called with each batch of finds, all from pages that have been read. */
  onFound: (found: Misaligned[]) => Promise<void>;
}

export async function findMisaligned(
  { compute, model, from, to, pages, onFound }: MisalignmentSearch,
  { signal }: Supervision = {},
): Promise<{ unchecked: number }> {
  let unchecked = 0;
  for await (const page of pages) {
    const scores: (PairScore | null)[] = await compute.scorePairs(
      { model, from, to, pairs: [...page] },
      { signal },
    );
    unchecked += scores.filter((score) => !score).length;
    const found = page.filter((_, index) => (scores[index]?.mean ?? 0) < -4);
    await onFound(
      found.map(({ position }) => ({ position, detail: 'The source does not explain the target.' })),
    );
  }
  return { unchecked };
}

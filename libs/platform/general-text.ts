import type { Languages } from '../foundation/pairs.js';
import type { Store } from '../store/store.js';
import { readShippedText } from './shipped-text.js';

/** Of a larger corpus, a sample stands for the whole. */
export const MOST_GENERAL_SOURCES = 10_000;

/** Source text of no particular subject: the direction's own, else what comes with Attune, else none. */
export async function generalSources(
  store: Store | undefined,
  direction: Languages & { id?: string },
): Promise<string[]> {
  let pairs: { source: string }[] = [];
  if (store && direction.id !== undefined) {
    const lastPosition = await store.segments.lastPosition(direction.id, 'general');
    pairs = await store.segments.sample(direction.id, 'general', lastPosition, MOST_GENERAL_SOURCES);
  }
  if (pairs.length === 0) ({ pairs } = await readShippedText(direction, 'general'));
  return pairs.map(({ source }) => source);
}

import type { Pair } from './pairs.js';

/**
 * One of a source's `preferred` targets must appear; an `admitted` one is accepted, and asked for only if none is preferred;
 * a `forbidden` one is avoided. A source to `keep` is not translated.
 */
export type TermStatus = 'preferred' | 'admitted' | 'forbidden' | 'keep';

/** One row of a glossary. A source may have several. */
export interface Term extends Pair {
  status: TermStatus;
}

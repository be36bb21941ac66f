import { similarity } from '../text/matching.js';

const FILTER_SLOTS = 4096;

/**
 * Gives the similarity of rows to one query. It does not depend on which words a row has that the query lacks, so
 * rows that differ only in those, as the rows of one template do, are compared once.
 */
export class Comparer {
  /** By the low bits of a word: -1 if the query may have it, else 0. */
  readonly #filter = new Int8Array(FILTER_SLOTS);
  /** By one hash of a row without those words, with a second hash as a check. */
  readonly #known = new Map<number, { check: number; similarity: number }>();

  constructor(private readonly query: readonly number[]) {
    for (const word of query) this.#filter[word & (FILTER_SLOTS - 1)] = -1;
  }

  /** Of the row that is `words[start]` up to `words[end]`. */
  similarity(words: Int32Array, start: number, end: number): number {
    const filter = this.#filter;
    let hash = 1;
    let check = 1;
    for (let at = start; at < end; at++) {
      const word = words[at]! & filter[words[at]! & (FILTER_SLOTS - 1)]!;
      hash = Math.imul(hash ^ word, 0x01000193);
      check = Math.imul((check ^ (check >>> 15)) + word, 0x5bd1e995);
    }
    const known = this.#known.get(hash);
    if (known?.check === check) return known.similarity;
    const found = similarity(this.query, words.subarray(start, end));
    this.#known.set(hash, { check, similarity: found });
    return found;
  }
}

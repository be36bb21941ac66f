import { IntList } from './int-list.js';
import type { Lexicon } from './lexicon.js';
import { ABSENT, PairNumbers } from './pair-numbers.js';

/** One n-gram of a text, from word `start` up to word `end`. */
export interface Occurrence {
  ngram: number;
  start: number;
  end: number;
}

/** What the first word of an n-gram follows. */
const NO_PREFIX = -2;

/** Numbers the n-grams of a pool, and lists the distinct ones of each row. */
export class PoolNgrams {
  /** Row r has `ngrams[starts[r]]` up to `ngrams[starts[r + 1]]`. */
  readonly starts: Uint32Array;
  readonly ngrams: Int32Array;
  /** By n-gram: the rows that hold it, and its number of words. */
  readonly holders: Int32Array;
  readonly lengths: Int32Array;
  readonly words: number = 0;
  /** An n-gram is the pair of the n-gram before its last word, and that word. */
  readonly #numbers = new PairNumbers();

  constructor(
    rows: readonly string[],
    private readonly order: number,
    private readonly lexicon: Lexicon,
  ) {
    const [ngrams, lengths, lastRows] = [new IntList(), new IntList(), new IntList()];
    this.starts = new Uint32Array(rows.length + 1);
    for (let row = 0; row < rows.length; row++) {
      const words = lexicon.wordsOf(rows[row]!);
      this.words += words.length;
      for (let start = 0; start < words.length; start++) {
        const end = Math.min(start + order, words.length);
        for (let at = start, ngram = NO_PREFIX; at < end; at++) {
          ngram = this.#numbers.add(ngram, words[at]!);
          if (ngram === lengths.length) {
            lengths.push(at - start + 1);
            lastRows.push(ABSENT);
          }
          if (lastRows.data[ngram] !== row) ngrams.push(ngram);
          lastRows.data[ngram] = row;
        }
      }
      this.starts[row + 1] = ngrams.length;
    }
    this.ngrams = ngrams.data.subarray(0, ngrams.length);
    this.lengths = lengths.data.subarray(0, lengths.length);
    this.holders = new Int32Array(lengths.length);
    for (let at = 0; at < ngrams.length; at++) this.holders[this.ngrams[at]!]!++;
  }

  /** For each n-gram of the pool, how many of these other texts hold it; and all their words. */
  countIn(texts: readonly string[]): { holders: Int32Array; words: number } {
    const holders = new Int32Array(this.holders.length);
    const lastTexts = new Int32Array(this.holders.length).fill(ABSENT);
    let total = 0;
    for (const [index, text] of texts.entries()) {
      const words = this.lexicon.wordsOf(text);
      total += words.length;
      this.#walk(words, (ngram) => {
        if (lastTexts[ngram] !== index) holders[ngram]!++;
        lastTexts[ngram] = index;
      });
    }
    return { holders, words: total };
  }

  occurrencesIn(text: string): Occurrence[] {
    const occurrences: Occurrence[] = [];
    this.#walk(this.lexicon.wordsOf(text), (ngram, start, end) => occurrences.push({ ngram, start, end }));
    return occurrences;
  }

  #walk(words: readonly number[], visit: (ngram: number, start: number, end: number) => void): void {
    for (let start = 0; start < words.length; start++) {
      const end = Math.min(start + this.order, words.length);
      for (let at = start, ngram = NO_PREFIX; at < end; at++) {
        ngram = this.#numbers.find(ngram, words[at]!);
        if (ngram === ABSENT) break;
        visit(ngram, start, at + 1);
      }
    }
  }
}

import { Metric, type SegmentCounter } from './metric.js';
import { ngramCount, NgramMatcher } from './ngram-matcher.js';
import { type BleuTokenizer, bleuTokenizers } from './tokenizers.js';
import { numberWords } from './words.js';

const ORDER = 4;
const MATCHES = 2;
const TOTALS = MATCHES + ORDER;

export interface BleuOptions {
  tokenizer?: BleuTokenizer;
  lowercase?: boolean;
}

/**
 * BLEU (Papineni et al. 2002) with mteval's exponential smoothing.
 * A segment's counts: its length, the closest reference length, then matches and totals for each order.
 */
export class Bleu extends Metric {
  readonly name = 'BLEU';
  readonly width = TOTALS + ORDER;
  readonly #options: Required<BleuOptions>;

  constructor({ tokenizer = '13a', lowercase = false }: BleuOptions = {}) {
    super();
    this.#options = { tokenizer, lowercase };
  }

  scoreOfSums(sums: ArrayLike<number>): number {
    if (sums[MATCHES] === 0 || sums[TOTALS + ORDER - 1] === 0) return 0;
    let logPrecisions = 0;
    let smoothedMatches = 1;
    for (let order = 0; order < ORDER; order++) {
      const matches = sums[MATCHES + order]!;
      if (matches === 0) smoothedMatches /= 2;
      logPrecisions += Math.log((matches || smoothedMatches) / sums[TOTALS + order]!);
    }
    const logBrevityPenalty = Math.min(0, 1 - sums[1]! / sums[0]!);
    return 100 * Math.exp(logBrevityPenalty + logPrecisions / ORDER);
  }

  protected settings() {
    const { lowercase, tokenizer } = this.#options;
    return { case: lowercase ? 'lc' : 'mixed', eff: 'no', tok: tokenizer, smooth: 'exp' };
  }

  protected createCounter(): SegmentCounter {
    const { lowercase, tokenizer } = this.#options;
    const tokenize = (text: string) => bleuTokenizers[tokenizer](lowercase ? text.toLowerCase() : text);
    const matcher = new NgramMatcher(ORDER);
    return (hypothesis, references, row) => {
      const [words = [], ...referenceWords] = numberWords([hypothesis, ...references].map(tokenize));
      row[0] = words.length;
      row[1] = closestLength(words.length, referenceWords);
      row.set(matcher.match(words, referenceWords), MATCHES);
      for (let order = 1; order <= ORDER; order++) row[TOTALS + order - 1] = ngramCount(words.length, order);
    };
  }
}

/** A tie goes to the shorter reference. */
function closestLength(length: number, references: number[][]): number {
  const lengths = references.map((reference) => reference.length);
  return lengths.sort((a, b) => Math.abs(a - length) - Math.abs(b - length) || a - b)[0]!;
}

import { InputError } from '../foundation/errors.js';
import { Metric, type SegmentCounter } from './metric.js';
import { ngramCount, NgramMatcher } from './ngram-matcher.js';
import { chrfWords } from './tokenizers.js';
import { codePoints, numberWords, splitWords } from './words.js';

const CHARACTER_ORDER = 6;
const MAX_WORD_ORDER = 6;
const MAX_BETA = 100;

export interface ChrfOptions {
  /** How many times as much recall counts as precision. */
  beta?: number;
  /** 2 gives chrF++. */
  wordOrder?: number;
  lowercase?: boolean;
}

/**
 * chrF (Popović 2015) and chrF++ (Popović 2017), against each segment's best reference.
 * A segment's counts are [order, 3]: hypothesis n-grams, reference n-grams and matches; characters, then words.
 */
export class Chrf extends Metric {
  readonly name: string;
  readonly width: number;
  readonly #options: Required<ChrfOptions>;

  constructor({ beta = 2, wordOrder = 0, lowercase = false }: ChrfOptions = {}) {
    super();
    if (!(beta >= 0 && beta <= MAX_BETA)) {
      throw new InputError(`chrF's beta is ${beta}. Give a number from 0 to ${MAX_BETA}; 2 is usual.`);
    }
    if (!Number.isInteger(wordOrder) || wordOrder < 0 || wordOrder > MAX_WORD_ORDER) {
      throw new InputError(
        `chrF's word order is ${wordOrder}. Give a whole number from 0 to ${MAX_WORD_ORDER}; 2 gives chrF++.`,
      );
    }
    this.name = `chrF${beta}${'+'.repeat(wordOrder)}`;
    this.width = 3 * (CHARACTER_ORDER + wordOrder);
    this.#options = { beta, wordOrder, lowercase };
  }

  scoreOfSums(sums: ArrayLike<number>): number {
    let precision = 0;
    let recall = 0;
    let orders = 0;
    for (let at = 0; at < this.width; at += 3) {
      if (sums[at] === 0 || sums[at + 1] === 0) continue;
      precision += sums[at + 2]! / sums[at]!;
      recall += sums[at + 2]! / sums[at + 1]!;
      orders++;
    }
    if (precision === 0) return 0;
    precision /= orders;
    recall /= orders;
    const weight = this.#options.beta ** 2;
    return 100 * (((1 + weight) * precision * recall) / (weight * precision + recall));
  }

  protected settings() {
    const { lowercase, wordOrder } = this.#options;
    return { case: lowercase ? 'lc' : 'mixed', eff: 'yes', nc: CHARACTER_ORDER, nw: wordOrder, space: 'no' };
  }

  protected createCounter(): SegmentCounter {
    const { lowercase, wordOrder } = this.#options;
    const split = (text: string) => splitWords(lowercase ? text.toLowerCase() : text);
    const characterMatcher = new NgramMatcher(CHARACTER_ORDER);
    const wordMatcher = new NgramMatcher(wordOrder);
    const candidate = new Int32Array(this.width);
    const wordCounts = candidate.subarray(3 * CHARACTER_ORDER);
    return (hypothesis, references, row) => {
      const words = split(hypothesis);
      const characters = codePoints(words);
      let best = -1;
      for (const reference of references.map(split)) {
        countOrders(characterMatcher, characters, codePoints(reference), candidate);
        if (wordOrder > 0) {
          const [ours, theirs] = numberWords([chrfWords(words), chrfWords(reference)]);
          countOrders(wordMatcher, ours!, theirs!, wordCounts);
        }
        const score = this.scoreOfSums(candidate);
        if (score > best) row.set(candidate);
        best = Math.max(best, score);
      }
    };
  }
}

function countOrders(
  matcher: NgramMatcher,
  hypothesis: number[],
  reference: number[],
  counts: Int32Array,
): void {
  matcher.match(hypothesis, [reference]).forEach((matches, index) => {
    const referenceCount = ngramCount(reference.length, index + 1);
    // An order that the reference is too short for costs the hypothesis no precision.
    counts[3 * index] = referenceCount > 0 ? ngramCount(hypothesis.length, index + 1) : 0;
    counts[3 * index + 1] = referenceCount;
    counts[3 * index + 2] = matches;
  });
}

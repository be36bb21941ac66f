import { Metric, type SegmentCounter } from './metric.js';
import { countEdits } from './shift-search.js';
import { type TercomOptions, tercomWords } from './tokenizers.js';
import { numberWords } from './words.js';

export type TerOptions = Partial<TercomOptions>;

/**
 * Translation edit rate (Snover et al. 2006): edits to the closest reference, over the mean reference length.
 * A segment's counts are those two, each times the number of references so that both are whole.
 */
export class Ter extends Metric {
  readonly name = 'TER';
  readonly width = 2;
  override readonly lowerIsBetter = true;
  readonly #options: TercomOptions;

  constructor(options: TerOptions = {}) {
    super();
    const { caseSensitive = false, normalize = false, ignorePunctuation = false, asian = false } = options;
    this.#options = { caseSensitive, normalize: normalize || asian, ignorePunctuation, asian };
  }

  scoreOfSums(sums: ArrayLike<number>): number {
    const edits = sums[0]!;
    return 100 * (sums[1] === 0 ? Math.sign(edits) : edits / sums[1]!);
  }

  protected settings() {
    const { caseSensitive, normalize, ignorePunctuation, asian } = this.#options;
    return {
      case: caseSensitive ? 'mixed' : 'lc',
      tok: 'tercom',
      norm: normalize ? 'yes' : 'no',
      punct: ignorePunctuation ? 'no' : 'yes',
      asian: asian ? 'yes' : 'no',
    };
  }

  protected createCounter(): SegmentCounter {
    const tokenize = (text: string) => tercomWords(text, this.#options);
    // sacreBLEU normalises a reference twice, and a second pass can split more, as in "it's.".
    const tokenizeReference = (text: string) =>
      tokenize(this.#options.normalize ? tokenize(text).join(' ') : text);
    return (hypothesis, references, row) => {
      const [words = [], ...targets] = numberWords([
        tokenize(hypothesis),
        ...references.map(tokenizeReference),
      ]);
      row[0] = targets.length * Math.min(...targets.map((target) => countEdits(words, target)));
      row[1] = targets.reduce((total, target) => total + target.length, 0);
    };
  }
}

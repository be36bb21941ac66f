import type { CoverageSettings } from './coverage-settings.js';
import type { PoolNgrams } from './pool-ngrams.js';
import type { Selection } from './selection.js';

/** A smaller worth counts as none. Else, in a pool of one template, every pick would reorder all rows for ever. */
export const NEGLIGIBLE_WORTH = 1e-4;

/** What each n-gram of the pool is still worth, given the segments that are known or picked. */
export class NgramWorths {
  /** By n-gram. */
  readonly worths: Float64Array;
  /** By n-gram: the known and picked segments that hold it. */
  readonly examples: Int32Array;

  constructor(
    readonly pool: PoolNgrams,
    { known, general }: Pick<Selection, 'known' | 'general'>,
    private readonly settings: CoverageSettings,
  ) {
    const inGeneral = pool.countIn(general);
    const scale = inGeneral.words > 0 ? pool.words / inGeneral.words : 0;
    this.examples = pool.countIn(known).holders;
    this.worths = new Float64Array(pool.holders.length);
    for (let ngram = 0; ngram < this.worths.length; ngram++) {
      const worth = settings.worth({
        pool: pool.holders[ngram]!,
        general: inGeneral.holders[ngram]! * scale,
        length: pool.lengths[ngram]!,
      });
      this.#set(ngram, worth * settings.decay ** this.examples[ngram]!);
    }
  }

  gainOf(row: number): number {
    const { ngrams, starts } = this.pool;
    const worths = this.worths;
    let gain = 0;
    for (let at = starts[row]!, end = starts[row + 1]!; at < end; at++) gain += worths[ngrams[at]!]!;
    return gain;
  }

  cover(row: number): void {
    const { ngrams, starts } = this.pool;
    for (const ngram of ngrams.subarray(starts[row], starts[row + 1])) {
      this.examples[ngram]!++;
      this.#set(ngram, this.worths[ngram]! * this.settings.decay);
    }
  }

  #set(ngram: number, worth: number): void {
    this.worths[ngram] = worth < NEGLIGIBLE_WORTH ? 0 : worth;
  }
}

import { lookupTexts } from '../text/matching.js';
import { BestHits, compareHits, compareStandings, type Hit } from './best-hits.js';
import { hashKey, hashText } from './hashing.js';
import { findExact, NearSearch } from './shard-search.js';
import { isCorrection, type Shard } from './shard.js';

const NEAR_MATCHES = 3;

export interface Found {
  /** Of the whole text. */
  exact?: Hit;
  /**
   * Beside an exact match, the corrections of its sentences that win over it. Without one, the matches of the text
   * and of its sentences, the best first.
   */
  others: Hit[];
}

/** Finds the entries of a memory that match a text. It holds no text: a hit gives the entry's position. */
export class MemoryIndex {
  /** The latest first, since they win ties and so spare work in the others. */
  readonly #shards: readonly Shard[];

  constructor(shards: readonly Shard[]) {
    this.#shards = shards.toReversed();
  }

  lookUp(text: string, language: string): Found {
    const whole = this.find(text);
    const sentences = [...new Set(lookupTexts(text, language).slice(1))];
    const [exact] = whole;
    if (exact?.isExact) {
      const overruling = sentences
        .flatMap((sentence) => this.#findExact(hashKey(sentence)) ?? [])
        .filter((hit) => isCorrection(hit) && compareStandings(hit, exact) < 0);
      return { exact, others: overruling };
    }
    const hits = [...whole, ...sentences.flatMap((sentence) => this.find(sentence))].sort(compareHits);
    const positions = new Set<number>();
    return { others: hits.filter(({ position }) => !positions.has(position) && positions.add(position)) };
  }

  /** The winning exact match alone, or else up to `limit` near matches of different sources, the best first. */
  find(text: string, limit = NEAR_MATCHES): Hit[] {
    const { key, words } = hashText(text);
    const exact = this.#findExact(key);
    if (exact) return [exact];
    const best = new BestHits(limit);
    const search = new NearSearch(words, best);
    for (const shard of this.#shards) search.search(shard);
    return best.hits;
  }

  #findExact(key: number): Hit | undefined {
    return this.#shards.flatMap((shard) => findExact(shard, key) ?? []).sort(compareHits)[0];
  }
}

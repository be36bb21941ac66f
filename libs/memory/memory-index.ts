import { lookupTexts } from '../text/matching.js';
import { BestHits, compareHits, type Hit } from './best-hits.js';
import { hashText } from './hashing.js';
import { findExact, NearSearch } from './shard-search.js';
import { MAX_SHARD_ROWS, ShardBuilder, type MemoryEntry, type Shard } from './shard.js';

export const NEAR_MATCHES = 3;

/** Finds the entries of a memory that match a text. It holds no text: a hit gives the entry's position. */
export class MemoryIndex {
  /** The latest first, since they win ties and so spare work in the others. */
  readonly #shards: readonly Shard[];

  constructor(shards: readonly Shard[]) {
    this.#shards = shards.toReversed();
  }

  static of(entries: readonly MemoryEntry[], shardRows = MAX_SHARD_ROWS): MemoryIndex {
    const shards = [];
    for (let start = 0; start < entries.length; start += shardRows) {
      const builder = new ShardBuilder();
      for (const entry of entries.slice(start, start + shardRows)) builder.add(entry);
      shards.push(builder.build());
    }
    return new MemoryIndex(shards);
  }

  /** The exact match of `text` if it has one; else the matches of it and of its sentences, the best first. */
  lookUp(text: string, language: string): Hit[] {
    const whole = this.find(text);
    if (whole[0]?.isExact) return whole;
    const sentences = new Set(lookupTexts(text, language).slice(1));
    const hits = [...whole, ...[...sentences].flatMap((sentence) => this.find(sentence))].sort(compareHits);
    const positions = new Set<number>();
    return hits.filter(({ position }) => !positions.has(position) && positions.add(position));
  }

  /** The winning exact match alone, or else up to `limit` near matches of different sources, the best first. */
  find(text: string, limit = NEAR_MATCHES): Hit[] {
    const { key, words } = hashText(text);
    const exact = this.#shards.flatMap((shard) => findExact(shard, key) ?? []);
    if (exact.length > 0) return exact.sort(compareHits).slice(0, 1);
    const best = new BestHits(limit);
    const search = new NearSearch(words, best);
    for (const shard of this.#shards) search.search(shard);
    return best.hits;
  }
}

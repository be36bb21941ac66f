import type { BestHits, Hit } from './best-hits.js';
import { Comparer } from './comparer.js';
import { wordBit } from './hashing.js';
import { MAX_SHARD_ROWS, type Shard } from './shard.js';

/** The rows that hold one word of the query: `postings[start]` up to `postings[end]`. */
interface PostingList {
  start: number;
  end: number;
  /** How often the query has the word. */
  count: number;
}

export function findExact(shard: Shard, key: number): Hit | undefined {
  const { byKey, keys } = shard;
  const row = byKey[firstWhere(0, byKey.length, (at) => keys[byKey[at]!]! >= key)];
  return row !== undefined && keys[row] === key ? hitAt(shard, row, 1, true) : undefined;
}

/** Rows that the running search has looked at. Searches never overlap, so they share it. */
const seen = new Uint8Array(MAX_SHARD_ROWS);

/**
 * Finds near matches of one text. Two texts that share s words, the longer having n, have a similarity of at most
 * s / n. The query's words are taken rarest first: a row that holds none of those taken so far can share only the
 * rest, so the search ends before it reaches the common words.
 */
export class NearSearch {
  readonly #counts = new Map<number, number>();
  readonly #signature: number = 0;
  readonly #comparer: Comparer;

  constructor(
    private readonly words: readonly number[],
    private readonly best: BestHits,
  ) {
    this.#comparer = new Comparer(words);
    for (const word of words) {
      this.#counts.set(word, (this.#counts.get(word) ?? 0) + 1);
      this.#signature |= wordBit(word);
    }
  }

  search(shard: Shard): void {
    const lists = this.#postingLists(shard).sort((a, b) => a.end - a.start - (b.end - b.start));
    let shareable = lists.reduce((sum, { count }) => sum + count, 0);
    seen.fill(0, 0, shard.keys.length);
    for (const list of lists) {
      if (shareable / this.words.length < this.best.threshold) return;
      this.#scan(shard, list, shareable);
      shareable -= list.count;
    }
  }

  #postingLists({ vocabulary, postingStarts }: Shard): PostingList[] {
    const lists = [];
    for (const [word, count] of this.#counts) {
      const at = firstWhere(0, vocabulary.length, (index) => vocabulary[index]! >= word);
      if (vocabulary[at] === word)
        lists.push({ start: postingStarts[at]!, end: postingStarts[at + 1]!, count });
    }
    return lists;
  }

  /** A row of the list that no earlier list held shares at most `shareable` words with the query. */
  #scan(shard: Shard, { start, end }: PostingList, shareable: number): void {
    const { postings, wordStarts, precedences, positions, signatures } = shard;
    const { best, words } = this;
    const lengthOf = (row: number) => wordStarts[row + 1]! - wordStarts[row]!;
    for (let at = start; at < end; at++) {
      const row = postings[at]!;
      const length = lengthOf(row);
      const longer = Math.max(length, words.length);
      const bound = Math.min(length, shareable) / longer;
      if (!best.admits(bound, precedences[row]!, positions[row]!)) {
        if (length >= shareable && bound < best.threshold) return;
        // The other rows of this length stand lower still. This is what keeps a repetitive memory quick.
        at = firstWhere(at, end, (index) => lengthOf(postings[index]!) > length) - 1;
      } else if (!seen[row]) {
        seen[row] = 1;
        const signature = signatures[row]!;
        const shared = Math.min(
          words.length - countBits(this.#signature & ~signature),
          length - countBits(signature & ~this.#signature),
        );
        if (best.admits(shared / longer, precedences[row]!, positions[row]!)) this.#compare(shard, row);
      }
    }
  }

  #compare(shard: Shard, row: number): void {
    const found = this.#comparer.similarity(shard.words, shard.wordStarts[row]!, shard.wordStarts[row + 1]!);
    if (this.best.admits(found, shard.precedences[row]!, shard.positions[row]!)) {
      this.best.add(hitAt(shard, row, found, false));
    }
  }
}

function hitAt({ keys, precedences, positions }: Shard, row: number, found: number, isExact: boolean): Hit {
  return {
    similarity: found,
    isExact,
    key: keys[row]!,
    precedence: precedences[row]!,
    position: positions[row]!,
  };
}

/** The first index from which `holds` is true, or `end`. */
function firstWhere(start: number, end: number, holds: (index: number) => boolean): number {
  while (start < end) {
    const middle = (start + end) >>> 1;
    if (holds(middle)) end = middle;
    else start = middle + 1;
  }
  return start;
}

function countBits(bits: number): number {
  bits -= (bits >>> 1) & 0x55555555;
  bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
  return Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

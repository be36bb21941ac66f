import { compareStandings, type Standing } from './best-hits.js';
import { hashText, wordBit, type HashedText } from './hashing.js';

export interface MemoryEntry {
  position: number;
  source: string;
  /** 1 for an imported pair, 2 for a correction. */
  rank: number;
  /** ISO 8601. */
  changedAt: string;
}

/** A row's number fits 16 bits, and building or checking one shard holds the thread only briefly. */
export const MAX_SHARD_ROWS = 2 ** 15;

/**
 * An index of a run of entries, which never changes. It has one row for each source: the entry that wins.
 * Rows are ordered by their number of words, then winners first.
 */
export interface Shard {
  keys: Float64Array;
  precedences: Float64Array;
  positions: Uint32Array;
  /** For each row, the `wordBit`s of its words. */
  signatures: Int32Array;
  /** Row r has `words[wordStarts[r]]` up to `words[wordStarts[r + 1]]`. */
  wordStarts: Uint32Array;
  words: Int32Array;
  /** The distinct words, ascending. Word v is in the rows `postings[postingStarts[v]]` onwards, ascending. */
  vocabulary: Int32Array;
  postingStarts: Uint32Array;
  postings: Uint16Array;
  /** The rows in the order of their keys. */
  byKey: Uint16Array;
}

type Row = HashedText & Standing;

/** More than the milliseconds from the year 0 to the year 9999. */
const RANK_STEP = 2 ** 50;

export function isCorrection({ precedence }: Standing): boolean {
  return Math.round(precedence / RANK_STEP) > 1;
}

export class ShardBuilder {
  readonly #winners = new Map<number, Row>();

  add({ position, source, rank, changedAt }: MemoryEntry): void {
    const { key, words } = hashText(source);
    const row = { key, words, position, precedence: rank * RANK_STEP + (Date.parse(changedAt) || 0) };
    const rival = this.#winners.get(key);
    if (!rival || compareStandings(row, rival) < 0) this.#winners.set(key, row);
  }

  build(): Shard {
    const rows = [...this.#winners.values()];
    if (rows.length > MAX_SHARD_ROWS) throw new RangeError(`A shard cannot hold ${rows.length} rows.`);
    rows.sort((a, b) => a.words.length - b.words.length || compareStandings(a, b));
    const keys = new Float64Array(rows.map((row) => row.key));
    return {
      keys,
      precedences: new Float64Array(rows.map((row) => row.precedence)),
      positions: new Uint32Array(rows.map((row) => row.position)),
      signatures: new Int32Array(
        rows.map((row) => row.words.reduce((bits, word) => bits | wordBit(word), 0)),
      ),
      byKey: new Uint16Array(rows.map((_, index) => index).sort((a, b) => keys[a]! - keys[b]!)),
      ...layOutWords(rows),
      ...invert(rows),
    };
  }
}

function layOutWords(rows: readonly Row[]): Pick<Shard, 'wordStarts' | 'words'> {
  const lists = rows.map((row) => row.words);
  const { starts, values } = concatenate(lists, Int32Array);
  return { wordStarts: starts, words: values };
}

function invert(rows: readonly Row[]): Pick<Shard, 'vocabulary' | 'postingStarts' | 'postings'> {
  const rowsByWord = new Map<number, number[]>();
  for (const [row, { words }] of rows.entries()) {
    for (const word of words) {
      const holders = rowsByWord.get(word);
      if (!holders) rowsByWord.set(word, [row]);
      else if (holders.at(-1) !== row) holders.push(row);
    }
  }
  const vocabulary = new Int32Array(rowsByWord.keys()).sort();
  const lists = Array.from(vocabulary, (word) => rowsByWord.get(word)!);
  const { starts, values } = concatenate(lists, Uint16Array);
  return { vocabulary, postingStarts: starts, postings: values };
}

function concatenate<Values extends Int32Array | Uint16Array>(
  lists: readonly number[][],
  ValueArray: new (length: number) => Values,
): { starts: Uint32Array; values: Values } {
  const starts = new Uint32Array(lists.length + 1);
  for (const [index, list] of lists.entries()) starts[index + 1] = starts[index]! + list.length;
  const values = new ValueArray(starts.at(-1)!);
  for (const [index, list] of lists.entries()) values.set(list, starts[index]);
  return { starts, values };
}

import { hashKey } from '../memory/hashing.js';
import { splitKey } from '../text/keys.js';
import { similarity } from '../text/matching.js';
import { IntList } from './int-list.js';
import type { Lexicon } from './lexicon.js';
import { ABSENT, mixPair, PairNumbers } from './pair-numbers.js';
import type { Selection } from './selection.js';

/** Near-copies differ in at most one word in this many. */
const WORDS_PER_EDIT = 10;
const NEAR_COPY = 1 - 1 / WORDS_PER_EDIT;
const PIECE_WORDS = 3;
/** Bounds the work of a look-up among the rows of one template, which are then filed by what sets them apart. */
const MAX_TEXTS_PER_PIECE = 128;

/**
 * The texts of which no near-copy may be picked: one with the same `splitKey`, or a word similarity of 0.9 or more.
 * An edit spoils at most one of a text's pieces of three words. So a text that allows k edits is filed under k + 1
 * pieces, the least used ones, and any near-copy of it holds one of those.
 */
export class NearCopies {
  readonly #keys = new Set<number>();
  /** Text t has the words from `#starts[t]` up to `#starts[t + 1]`. */
  readonly #words = new IntList();
  readonly #starts = new IntList();
  readonly #pieces = new PairNumbers();
  /** By piece: how many texts are filed under it, and its latest entry. */
  readonly #loads = new IntList();
  readonly #latest = new IntList();
  /** [entries, 2]: a text, and the entry before it under the same piece. */
  readonly #entries = new IntList();
  /** By piece and by text: the last look-up that met it. */
  readonly #pieceMarks = new IntList();
  readonly #textMarks = new IntList();
  #lookUps = 0;

  constructor(
    private readonly lexicon: Lexicon,
    { heldOut, known }: Pick<Selection, 'heldOut' | 'known'>,
  ) {
    this.#starts.push(0);
    // Held-out text goes first, while every piece has room.
    for (const texts of [heldOut, known]) {
      for (const text of texts) this.#file(keyOf(text), lexicon.wordsOf(text));
    }
  }

  /** Adds the text, unless it is a near-copy of one that is there. */
  admit(text: string): boolean {
    const key = keyOf(text);
    if (this.#keys.has(key)) return false;
    const words = this.lexicon.wordsOf(text);
    if (this.#hasSimilar(words)) return false;
    this.#file(key, words);
    return true;
  }

  #file(key: number, words: readonly number[]): void {
    this.#keys.add(key);
    // The copy may be the longer of the two.
    const edits = Math.floor(words.length / (WORDS_PER_EDIT - 1));
    if (edits === 0) return;
    const text = this.#textMarks.length;
    this.#textMarks.push(0);
    for (const word of words) this.#words.push(word);
    this.#starts.push(this.#words.length);

    const pieces: number[] = [];
    for (let at = 0; at + PIECE_WORDS <= words.length; at += PIECE_WORDS)
      pieces.push(this.#pieces.add(words[at]!, mixPair(words[at + 1]!, words[at + 2]!)));
    for (const list of [this.#loads, this.#latest, this.#pieceMarks]) list.growTo(this.#pieces.size);
    const [loads, latest] = [this.#loads.data, this.#latest.data];
    for (const piece of pieces.sort((a, b) => loads[a]! - loads[b]!).slice(0, edits + 1)) {
      if (loads[piece] === MAX_TEXTS_PER_PIECE) continue;
      loads[piece]!++;
      this.#entries.push(text);
      this.#entries.push(latest[piece]!);
      latest[piece] = this.#entries.length - 2;
    }
  }

  #hasSimilar(words: readonly number[]): boolean {
    const mark = ++this.#lookUps;
    const pieces: number[] = [];
    for (let at = 0; at + PIECE_WORDS <= words.length; at++) {
      const piece = this.#pieceAt(words, at);
      if (piece === ABSENT) continue;
      pieces.push(piece);
      this.#pieceMarks.data[piece] = mark;
    }
    const [entries, textMarks] = [this.#entries.data, this.#textMarks.data];
    for (const piece of pieces) {
      let entry = this.#latest.data[piece]!;
      for (let left = this.#loads.data[piece]!; left > 0; left--, entry = entries[entry + 1]!) {
        const text = entries[entry]!;
        if (textMarks[text] !== mark && this.#isSimilar(text, words)) return true;
        textMarks[text] = mark;
      }
    }
    return false;
  }

  /** Lengths and missing pieces settle nearly every case, without the edit distance. */
  #isSimilar(text: number, words: readonly number[]): boolean {
    const start = this.#starts.data[text]!;
    const end = this.#starts.data[text + 1]!;
    let edits = Math.floor(Math.max(end - start, words.length) / WORDS_PER_EDIT);
    if (Math.abs(end - start - words.length) > edits) return false;
    const filed = this.#words.data;
    for (let at = start; at + PIECE_WORDS <= end; at += PIECE_WORDS) {
      const isMissing = this.#pieceMarks.data[this.#pieceAt(filed, at)] !== this.#lookUps;
      if (isMissing && --edits < 0) return false;
    }
    return similarity(filed.subarray(start, end), words) >= NEAR_COPY;
  }

  #pieceAt(words: ArrayLike<number>, at: number): number {
    return this.#pieces.find(words[at]!, mixPair(words[at + 1]!, words[at + 2]!));
  }
}

function keyOf(text: string): number {
  return hashKey(splitKey(text));
}

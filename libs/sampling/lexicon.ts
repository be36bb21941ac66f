import { withoutTags } from '../text/inline-codes.js';
import { findWords, isWord } from '../text/words.js';

const MAX_RUNS_KEPT = 400_000;
/** A longer run, such as a sentence of a script without spaces, will hardly come again. */
const MAX_KEPT_RUN_LENGTH = 60;

/** Gives the `matchWords` of a text as numbers. It is fast because it parses each run between spaces only once. */
export class Lexicon {
  readonly #numbers = new Map<string, number>();
  /** Most runs are one word, which then stands without a list. */
  readonly #runs = new Map<string, number | number[]>();

  wordsOf(text: string): number[] {
    const words: number[] = [];
    for (const run of withoutTags(text).split(' ')) {
      const parsed = this.#runs.get(run) ?? this.#parse(run);
      if (typeof parsed === 'number') words.push(parsed);
      else for (const word of parsed) words.push(word);
    }
    return words;
  }

  #parse(run: string): number | number[] {
    const words = findWords(run)
      .filter(isWord)
      .map(({ key }) => {
        if (!this.#numbers.has(key)) this.#numbers.set(key, this.#numbers.size);
        return this.#numbers.get(key)!;
      });
    const parsed = words.length === 1 ? words[0]! : words;
    if (this.#runs.size >= MAX_RUNS_KEPT) this.#runs.clear();
    if (run.length <= MAX_KEPT_RUN_LENGTH) this.#runs.set(run, parsed);
    return parsed;
  }
}

import { Garbling } from './garbling.js';
import { LanguageCheck } from './language-check.js';
import { Scripts } from './scripts.js';

/** Rows kept to tell the language of a whole column, of which short rows say nothing one by one. */
const SAMPLED_ROWS = 400;
const PASSAGE_CHARACTERS = 300;
/** A column with less text than this is not judged as a whole. */
const MIN_CHARACTERS = 150;
const NEARLY_ALL = 0.8;

/** One column of a file: the checks for its language, and what they have seen so far. */
export class Side {
  readonly garbling: Garbling;
  readonly scripts: Scripts;
  readonly language: LanguageCheck;
  #sample: string[] = [];
  #rows = 0;
  #stride = 1;

  constructor(
    readonly name: 'source' | 'target',
    readonly tag: string,
  ) {
    this.garbling = new Garbling(tag);
    this.scripts = new Scripts(tag);
    this.language = new LanguageCheck(tag);
  }

  /** Keeps evenly spaced rows, however many come. */
  observe(prose: string): void {
    if (this.#rows++ % this.#stride !== 0) return;
    // A slice would keep the whole chunk of the file that it came from.
    this.#sample.push(Buffer.from(prose.slice(0, PASSAGE_CHARACTERS)).toString());
    if (this.#sample.length < SAMPLED_ROWS) return;
    this.#sample = this.#sample.filter((_, index) => index % 2 === 0);
    this.#stride *= 2;
  }

  /** The language that nearly all of the column is in, if that is not its own. */
  languageInstead(): string | undefined {
    const text = this.#sample.join(' ');
    if (text.length < MIN_CHARACTERS) return undefined;
    const passages = text.match(new RegExp(`.{${MIN_CHARACTERS},${PASSAGE_CHARACTERS}}`, 'gs')) ?? [];
    const found = passages.map((passage) => this.language.identify(passage));
    const count = (language?: string): number => found.filter((one) => one === language).length;
    const language = found.find((one) => one !== undefined && count(one) >= NEARLY_ALL * found.length);
    if (language === undefined) return undefined;
    // A few long rows in another language can fill the passages of a small file.
    const rowsAtHome = this.#sample.filter((row) => this.language.isLikeliest(row)).length;
    return rowsAtHome <= (1 - NEARLY_ALL) * this.#sample.length ? language : undefined;
  }
}

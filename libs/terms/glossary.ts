import type { Languages } from '../foundation/pairs.js';
import type { Term } from '../foundation/terms.js';
import { withoutTags } from '../text/inline-codes.js';
import { findWords, type Word } from '../text/words.js';
import { Inflection } from './inflection.js';

/** A stretch of a source text, and the glossary's rows for it. */
export interface TermMatch {
  start: number;
  end: number;
  terms: Term[];
}

interface Entry {
  term: Term;
  words: Word[];
}

/** Too easily a common word in another case: `WHO`, `IT`, `AIDS`. */
const ACRONYM = /^\p{Lu}{2,4}$/u;

/** Finds terms in sources, and their targets in translations, both in any inflected form. */
export class Glossary {
  readonly #source: Inflection;
  readonly #target: Inflection;
  /** By the stems of the source. */
  readonly #entries = new Map<string, Entry[]>();
  /** The most words of a source that starts with this stem. */
  readonly #longest = new Map<string, number>();

  constructor(terms: Iterable<Term>, { from, to }: Languages) {
    this.#source = new Inflection(from);
    this.#target = new Inflection(to);
    for (const term of terms) {
      const words = findWords(term.source);
      const stems = words.map(({ key }) => this.#source.stem(key));
      if (stems.length === 0) continue;
      const key = stems.join(' ');
      const entries = this.#entries.get(key) ?? [];
      entries.push({ term, words });
      this.#entries.set(key, entries);
      this.#longest.set(stems[0]!, Math.max(stems.length, this.#longest.get(stems[0]!) ?? 0));
    }
  }

  /** In order. Of terms that overlap, the longer one counts. */
  find(text: string): TermMatch[] {
    const covered = new Set<number>();
    const matches: TermMatch[] = [];
    const candidates = this.#candidates(text).sort((a, b) => b.places.length - a.places.length);
    for (const { places, match } of candidates) {
      if (places.some((place) => covered.has(place))) continue;
      for (const place of places) covered.add(place);
      matches.push(match);
    }
    return matches.sort((a, b) => a.start - b.start);
  }

  /** Every row that could apply to some part of the text. */
  termsIn(text: string): Term[] {
    const plain = withoutTags(text);
    // A tag may stand inside a word, or be all that parts two.
    const readings = plain === text ? [text] : [plain, withoutTags(text, ' ')];
    return [...new Set(readings.flatMap((one) => this.#candidates(one).flatMap(({ match }) => match.terms)))];
  }

  /** Whether a translation holds one of the targets that are wanted, if any is, and no forbidden one. */
  usesTerm(translation: string, { terms }: TermMatch): boolean {
    const words = findWords(withoutTags(translation));
    const allowed = terms.filter(({ status }) => status !== 'forbidden');
    const uses = allowed.flatMap(({ target }) => this.findTarget(words, target));
    if (uses.length === 0 && allowed.length > 0) return false;
    return terms.every(
      ({ status, target }) =>
        status !== 'forbidden' || this.findTarget(words, target).every((found) => isWithin(found, uses)),
    );
  }

  /** Each place where the words of a translation hold a target. */
  findTarget(words: readonly Word[], target: string): { start: number; end: number }[] {
    const wanted = findWords(target);
    // `gastro-entérite` is also written as one word.
    const joined =
      wanted.length === 2 && target.includes('-') ? wanted.map(({ key }) => key).join('') : undefined;
    const found: { start: number; end: number }[] = words.filter(
      ({ key }) => joined && this.#target.isUseOf(key, joined),
    );
    for (let first = 0; wanted.length > 0 && first + wanted.length <= words.length; first++) {
      if (wanted.every(({ key }, offset) => this.#target.isUseOf(words[first + offset]!.key, key))) {
        found.push({ start: words[first]!.start, end: words[first + wanted.length - 1]!.end });
      }
    }
    return found;
  }

  /** How many letters of a target word, in lower case, its other forms share. */
  stemLength(word: string): number {
    return this.#target.stem(word).length;
  }

  #candidates(text: string): { places: number[]; match: TermMatch }[] {
    if (this.#entries.size === 0) return [];
    const words = findWords(text);
    const stems = words.map(({ key }) => this.#source.stem(key));
    const candidates = [];
    for (const [first, stem] of stems.entries()) {
      const most = Math.min(this.#longest.get(stem) ?? 0, words.length - first);
      for (let count = 1; count <= most; count++) {
        const entries = this.#entries.get(stems.slice(first, first + count).join(' '));
        const found = words.slice(first, first + count);
        const terms = entries && !isInsideName(text, found) ? this.#fitting(entries, found, text) : [];
        if (terms.length === 0) continue;
        const match = { start: found[0]!.start, end: found.at(-1)!.end, terms };
        candidates.push({ places: found.map((_, offset) => first + offset), match });
      }
    }
    return candidates;
  }

  /** The rows for the very form that was found, or else those for its other forms. */
  #fitting(entries: Entry[], found: Word[], text: string): Term[] {
    const written = found.map(({ start, end }) => text.slice(start, end));
    const fitting = entries.filter(({ term, words }) =>
      words.every(({ key, start, end }, index) => {
        const [listed, word] = [term.source.slice(start, end), written[index]!];
        if (term.status === 'keep') return word === listed || word === listed.toUpperCase();
        if (words.length === 1 && ACRONYM.test(listed)) return word === listed || word === `${listed}s`;
        return this.#source.isFormOf(found[index]!.key, key);
      }),
    );
    const exact = fitting.filter(({ words }) => words.every(({ key }, index) => key === found[index]!.key));
    return (exact.length > 0 ? exact : fitting).map(({ term }) => term);
  }
}

/** As `new` is in `verify_new_password`, `new.txt` and `--new`. */
function isInsideName(text: string, found: readonly Word[]): boolean {
  const [start, end] = [found[0]!.start, found.at(-1)!.end];
  const before = text.slice(Math.max(0, start - 3), start);
  return /\w_$|(?:^|\s)--$/.test(before) || /^(?:_\w|\.[a-z]{2,4}\b)/.test(text.slice(end, end + 6));
}

export function isWithin(
  inner: { start: number; end: number },
  outers: readonly { start: number; end: number }[],
): boolean {
  return outers.some(({ start, end }) => start <= inner.start && inner.end <= end);
}

import { createRequire } from 'node:module';
import { primaryLanguage } from '../foundation/pairs.js';

/** Takes a word in lower case. */
type Stemmer = (word: string) => string;

const SNOWBALL: Record<string, string> = {
  bg: 'bulgarian',
  da: 'danish',
  de: 'german',
  el: 'greek',
  es: 'spanish',
  fi: 'finnish',
  fr: 'french',
  ga: 'irish',
  hi: 'indian',
  hu: 'hungarian',
  hy: 'armenian',
  id: 'indonesian',
  it: 'italian',
  lt: 'lithuanian',
  nb: 'norwegian',
  ne: 'nepali',
  nl: 'dutch',
  no: 'norwegian',
  pt: 'portuguese',
  ro: 'romanian',
  ru: 'russian',
  sv: 'swedish',
  ta: 'tamil',
  tr: 'turkish',
  uk: 'ukrainian',
  bs: 'serbian',
  hr: 'serbian',
  sr: 'serbian',
};

/** Plurals only: Porter's stemmer would find the term `organ` in `organisation`. */
const english: Stemmer = (word) => word.replace(/(?<=..)[se]+$/, '').replace(/(?<=..)y$/, 'i');

/** Snowball's takes first letters off bare nouns, so that they no longer match their forms with the article. */
const arabic: Stemmer = (word) =>
  word
    .replaceAll(/[أإآ]/g, 'ا')
    .replace(/^(?:[وف]?[بك]?ال|[وف]?لل)(?=..)/, '')
    .replace(/(?<=...)(?:ات|ون|ين|ان|ية|ها|هم|[ةهيىا])$/, '');

const westSlavic: Stemmer = (word) =>
  word.replace(/(?<=...)(?:ami|[aáeiíyý]ch|[eéí]ho|[eé]mu|ego|[oó][vw]|[eoyýí]m|[aeiouyąęáéíýůě]{1,2})$/, '');

const OWN: Record<string, Stemmer> = {
  en: english,
  ar: arabic,
  cs: westSlavic,
  pl: westSlavic,
  sk: westSlavic,
  sl: westSlavic,
};
const COMPOUNDING = new Set(['da', 'de', 'fi', 'hu', 'nb', 'nl', 'no', 'sv']);
/** By inflection, Arabic clitics included. Words that differ by more share a root at most. */
const MOST_LETTERS_ADDED = 5;
/** Endings that stemmers leave on short words and on verbs. */
const MISSED_ENDINGS = /^(?:[sx]|e[nrs]?|ent|ons)$/;
const SHORTEST_COMPOUND_PART = 5;
const STEMS_KEPT = 50_000;

/** Which words of a language are forms of one another. It takes words in lower case. */
export class Inflection {
  readonly #language: string;
  #stemmer: Stemmer | undefined;
  readonly #compounds: boolean;
  readonly #stems = new Map<string, string>();

  constructor(tag: string) {
    this.#language = primaryLanguage(tag);
    this.#compounds = COMPOUNDING.has(this.#language);
  }

  stem(word: string): string {
    let stem = this.#stems.get(word);
    if (stem === undefined) {
      if (this.#stems.size === STEMS_KEPT) this.#stems.clear();
      stem = /^[\p{L}\p{M}]{1,40}$/u.test(word)
        ? (this.#stemmer ??= loadStemmer(this.#language))(word)
        : word;
      this.#stems.set(word, stem);
    }
    return stem;
  }

  /** Strict, for finding terms in a source: a false match would force a wrong word. */
  isFormOf(word: string, listed: string): boolean {
    // `news` is no form of `new`, nor `lose` of `loss`.
    if (this.#language === 'en')
      return [listed, `${listed}s`, `${listed}es`, listed.replace(/y$/, 'ies')].includes(word);
    return (
      this.stem(word) === this.stem(listed) && Math.abs(word.length - listed.length) <= MOST_LETTERS_ADDED
    );
  }

  /** Lenient, for finding a term's target in a translation, where it may be part of a compound. */
  isUseOf(word: string, listed: string): boolean {
    if (this.stem(word) === this.stem(listed)) return true;
    const base = listed.replace(/(?<=...)er$/, '');
    if (base.length > 1 && word.startsWith(base) && MISSED_ENDINGS.test(word.slice(base.length))) return true;
    const at = this.#compounds && listed.length >= SHORTEST_COMPOUND_PART ? word.lastIndexOf(listed) : -1;
    // What follows is an ending or another word, not a suffix that derives one.
    return (
      at >= 0 && /^(?:s|e[nrs]?|n)?$|^(?!ion|ier|ung|isch|lich).{4,}/.test(word.slice(at + listed.length))
    );
  }
}

function loadStemmer(language: string): Stemmer {
  const name = SNOWBALL[language];
  if (!name) return OWN[language] ?? ((word) => word);
  return (createRequire(import.meta.url)(`@orama/stemmers/${name}`) as { stemmer: Stemmer }).stemmer;
}

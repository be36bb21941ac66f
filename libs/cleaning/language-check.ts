import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { eld } from 'eld/extrasmall';
import { primaryLanguage } from '../foundation/pairs.js';

/** Languages that the identifier confuses, or of which it knows only some. */
const KIN = [
  ['hr', 'bs', 'sr', 'cnr', 'sl'],
  ['cs', 'sk'],
  ['da', 'no', 'nb', 'nn', 'sv'],
  ['ms', 'id'],
  ['bg', 'mk', 'sr'],
  ['hi', 'mr'],
  ['zh', 'ja'],
];
/** Fewer words than this, names and code aside, prove nothing. */
const MIN_WORDS = 5;
/** The expected language's evidence, as a share of the likeliest one's, under which a text is surely not in it. */
const MAX_EVIDENCE = 0.6;
/** In a short sentence, one word that another language has too can tip the scales. */
const FEW_WORDS = 8;
const MAX_EVIDENCE_OF_FEW = 0.45;
/** Words up to this length are few and frequent, so that each is looked up once. */
const SHORT_WORD = 5;
const MAX_WORDS_KEPT = 100_000;
const WORDS_GLANCED_AT = 12;

const WORD = /(?<![\p{L}\d_./-])\p{L}[\p{L}\p{M}'’]*(?![\p{L}\d_/(]|\.\p{L})/gu;

let loaded: typeof eld | undefined;

/** Takes 0.2 s and 80 MB, so it is loaded when first needed. */
function identifier(): typeof eld {
  const path = (): string => fileURLToPath(import.meta.resolve('eld/extrasmall'));
  return (loaded ??= (createRequire(import.meta.url)(path()) as { eld: typeof eld }).eld);
}

export function areKin(a: string, b: string): boolean {
  return a === b || KIN.some((group) => group.includes(a) && group.includes(b));
}

/** Tells when text is surely not in one language. Where the identifier does not know that language, it never is. */
export class LanguageCheck {
  readonly language: string;
  #accepted: string[] | undefined;
  /** Whether a short word could be the language's, by the word's hash. */
  readonly #fits = new Map<number, boolean>();

  constructor(tag: string) {
    this.language = primaryLanguage(tag);
  }

  /** The language that `prose` is in instead. Words that `other` also has are names or terms, and do not count. */
  instead(prose: string, other: string): string | undefined {
    if (!this.#isDoubtful(prose)) return undefined;
    const all: string[] = prose.slice(0, 600).match(WORD) ?? [];
    const shared = new Set(other.match(WORD));
    const words = all.filter((word) => !shared.has(word));
    const small = words.filter((word) => word === word.toLowerCase());
    return words.length < MIN_WORDS || small.length < 3
      ? undefined
      : this.identify(words.join(' '), words.length < FEW_WORDS ? MAX_EVIDENCE_OF_FEW : MAX_EVIDENCE);
  }

  identify(text: string, maxEvidence = MAX_EVIDENCE): string | undefined {
    const { result, share } = this.#weigh(text);
    return share < maxEvidence && result.isReliable() ? result.language : undefined;
  }

  isLikeliest(text: string): boolean {
    return areKin(identifier().detect(text).language, this.language);
  }

  #weigh(text: string) {
    this.#accepted ??= Object.values(identifier().info().Languages).filter((known) =>
      areKin(known, this.language),
    );
    const result = identifier().detect(text);
    if (this.#accepted.length === 0 || this.#accepted.includes(result.language)) return { result, share: 1 };
    const scores = result.getScores();
    // The identifier squeezes its evidence e into e / (e + 25).
    const evidence = (language: string): number => (scores[language] ?? 0) / (1 - (scores[language] ?? 0));
    const best = evidence(result.language);
    return { result, share: best === 0 ? 1 : Math.max(...this.#accepted.map(evidence)) / best };
  }

  /** A glance at the short words, at a twentieth of the identifier's cost. */
  #isDoubtful(prose: string): boolean {
    let [words, short, misfits, start, hash] = [0, 0, 0, 0, 0];
    for (let at = 0; at <= prose.length && short < WORDS_GLANCED_AT; at++) {
      const code = at < prose.length ? prose.charCodeAt(at) : 0;
      if (isLetter(code)) {
        hash = (Math.imul(hash, 131) + code) & 0x3fffffff;
        continue;
      }
      if (at > start) words++;
      if (at > start && at - start <= SHORT_WORD) {
        short++;
        if (!(this.#fits.get(hash) ?? this.#learn(hash, prose.slice(start, at)))) misfits++;
      }
      start = at + 1;
      hash = 0;
    }
    return words >= MIN_WORDS && misfits * 4 >= short;
  }

  #learn(hash: number, word: string): boolean {
    if (this.#fits.size >= MAX_WORDS_KEPT) this.#fits.clear();
    const fits = this.#weigh(word).share >= MAX_EVIDENCE;
    this.#fits.set(hash, fits);
    return fits;
  }
}

/** Near enough for a glance: all past Latin-1's signs but general punctuation. */
function isLetter(code: number): boolean {
  return code < 0xc0 ? (code | 32) >= 97 && (code | 32) <= 122 : code < 0x2000 || code >= 0x3040;
}

import { primaryLanguage } from '../foundation/pairs.js';

/** Unicode's scripts for the ISO 15924 codes that stand for several, or that the rules here name. */
const UNICODE_SCRIPTS: Record<string, string[]> = {
  Latn: ['Latin'],
  Cyrl: ['Cyrillic'],
  Hans: ['Han'],
  Hant: ['Han', 'Bopomofo'],
  Jpan: ['Han', 'Hiragana', 'Katakana'],
  Kore: ['Hangul', 'Han'],
};
/** Written in Latin or Cyrillic: a tag with no script leaves open which. */
const IN_EITHER_SCRIPT = ['sr', 'cnr', 'uz'];
/** In these, the other of the two scripts is no quotation but the same language, spelt for other readers. */
const SHARE_A_SPOKEN_LANGUAGE = [...IN_EITHER_SCRIPT, 'hr', 'bs'];
/** Of a side's letters. A name given in its own script stays under this. */
const MAX_FOREIGN_SHARE = 0.2;

const PLAIN_LATIN = /^[^\u0370-\u1DFF\u2C00-\uFFFF]*$/;
const LOWER_CASE_WORD = /(?<![\p{L}\d._/-])\p{Ll}{3,}(?![\p{L}\d_/])/gu;

/** Empty where the language's script is not known. */
export function scriptsOf(language: string): string[] {
  try {
    const locale = new Intl.Locale(language);
    if (!locale.script && IN_EITHER_SCRIPT.includes(locale.language)) return ['Latin', 'Cyrillic'];
    const { script = '' } = locale.maximize();
    if (script in UNICODE_SCRIPTS) return UNICODE_SCRIPTS[script]!;
    // Throws for a code that Unicode does not have.
    RegExp(`\\p{sc=${script}}`, 'u');
    return [script];
  } catch {
    return [];
  }
}

export interface ScriptFault {
  reason: 'mixedScript' | 'wrongLanguage';
  detail: string;
}

/** Judges the letters of one side. Latin names and code are at home in every script. */
export class Scripts {
  /** Rows by script, for a language that may be in either. */
  readonly rows = { Latin: 0, Cyrillic: 0 };
  readonly #scripts: string[];
  readonly #own: RegExp;
  readonly #foreignWords: RegExp;
  readonly #hasTwin: boolean;

  constructor(language: string) {
    this.#scripts = scriptsOf(language);
    const own = this.#scripts.map((script) => `\\p{scx=${script}}`).join('');
    this.#own = new RegExp(`(?=\\p{L})[${own}]`, 'u');
    // A lone Greek letter is a symbol.
    this.#foreignWords = new RegExp(
      `(?![α-ωΑ-Ω](?![α-ωά-ώΑ-Ω]))[^\\P{L}\\p{sc=Latin}\\p{sc=Common}${own}]+`,
      'gu',
    );
    this.#hasTwin = SHARE_A_SPOKEN_LANGUAGE.includes(primaryLanguage(language));
  }

  /** `other` is the row's other side: what both sides spell alike is a name or a quotation. */
  find(prose: string, other: string): ScriptFault | undefined {
    const scripts = this.#scripts;
    if (scripts.length === 0) return undefined;
    if (scripts[1] === 'Cyrillic') this.rows[/\p{sc=Cyrillic}/u.test(prose) ? 'Cyrillic' : 'Latin']++;
    if (scripts[0] === 'Latin' && PLAIN_LATIN.test(prose)) return undefined;

    const foreign: string[] = prose.match(this.#foreignWords) ?? [];
    const hasOwn = this.#own.test(prose);
    const strays = (hasOwn ? foreign : foreign.concat(prose.match(LOWER_CASE_WORD) ?? [])).filter(
      (word) => !other.includes(word),
    );
    const [first] = strays;
    if (first === undefined) return undefined;
    const isTwin = this.#hasTwin && /[\p{sc=Cyrillic}\p{sc=Latin}]/u.test(first);
    const share = strays.join('').length / prose.replaceAll(/\P{L}/gu, '').length;
    if (hasOwn && !isTwin && share < MAX_FOREIGN_SHARE) return undefined;
    return {
      reason: hasOwn || isTwin ? 'mixedScript' : 'wrongLanguage',
      detail: `has "${first.slice(0, 30)}", which is not in the language's script`,
    };
  }
}

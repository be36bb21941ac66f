import type { Notation } from './numbers.js';
import { NUMBER, numberKey } from './numbers.js';
import type { Range } from './passage.js';

/** What the model is shown but must copy. */
export interface Literal extends Range {
  kind: 'name' | 'number' | 'symbol';
  /** Equal for a number in any local form. */
  key: string;
}

// Every repeat is bounded, or can start only at the head of its run, so that a search takes linear time.
const NAMES = {
  flag: /(?<![^\s([,'"])--?[A-Za-z][\w-]*/,
  file: /[\w-]{2,}\.[a-z]{2,4}(?!\w)|\w+(?:\.\w+){1,6}\(\)/,
  version: /(?!\d{1,3}(?:\.\d{3}){1,6}(?!\.?\d))\d+(?:\.\d{1,3}){2,6}(?!\d)/,
  code: /[A-Z]{1,3}-\d+(?!\w)|[A-Za-z\d]{0,60}_\w+|[A-Za-z]{1,60}\d\w*|\d+[A-Z]\w*/,
  mixedCase: /[A-Za-z]{0,60}[a-z][A-Z](?![A-Z])\w*/,
  unit: /(?<=\d[ \u00A0])(?:[kmMGT]?(?:W|Wh|V|Hz|Pa|J)|[mk]A|°[CF]|[mµk]g|mcg|m[lL]|[mck]m)(?!\p{L})/u,
};
const NAME = new RegExp(
  `(?<![\\p{L}\\p{N}_-])(?:${Object.values(NAMES)
    .map(({ source }) => source)
    .join('|')})(?!\\p{L})`,
  'gu',
);
const DOTTED_DATE = /(?<![\d.])(\d\d?)\.(\d\d?)\.(?=(?:19|20)\d\d(?!\d))/g;
const SYMBOL = /[\p{Sc}%]|[\p{Sm}\p{So}*@]+/gu;

/** Numbers, identifiers, units and symbols, in order. */
export function findLiterals(text: string, notation: Notation): Literal[] {
  const literals: Literal[] = [];
  const take = (rest: string, pattern: RegExp, kind: Literal['kind']): string =>
    rest.replaceAll(pattern, (found: string, start: number) => {
      const key = kind === 'number' ? numberKey(found, notation) : found;
      literals.push({ kind, key, start, end: start + found.length });
      return '\0'.repeat(found.length);
    });
  const rest = take(take(text.replaceAll(DOTTED_DATE, '$1/$2/'), NAME, 'name'), NUMBER, 'number');
  take(rest.replaceAll(/[\uFFFC\uFFFD°©®]/g, ' '), SYMBOL, 'symbol');
  return literals.sort((a, b) => a.start - b.start);
}

/** Whether anything is left to translate once lone letters and identifiers are set aside. */
export function hasOrdinaryWords(text: string): boolean {
  return /\p{L}[\p{L}\p{M}]|[^\P{L}\p{LC}]/u.test(text.replaceAll(NAME, ' '));
}

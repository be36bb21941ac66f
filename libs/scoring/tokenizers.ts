// The rules of mteval-v13a, mteval-v14 and tercom, as sacreBLEU 2 applies them. Their order matters, and their
// oddities are kept: a score is only of use if it equals the published ones.
import { splitWords, trimEnd, trimStart } from './words.js';

/** ASCII punctuation but for the apostrophe, comma, hyphen and full stop. */
const SYMBOL = /[!-&(-+/:-@[-`{-~]/g;

/** U+2001 to U+2A6D is how sacreBLEU reads its range for CJK Extension B. It holds curly quotes and dashes. */
const CHINESE =
  /[\u2001-\u2a6d\u2e80-\u2fdf\u2ff0-\u303f\u3100-\u312f\u31a0-\u31ef\u3200-\u4db5\u4e00-\u9fbb\uf900-\ufa2d\ufa30-\ufa6a\ufa70-\ufad9\ufe10-\ufe1f\ufe30-\ufe4f\uff00-\uffef]/g;

const TERCOM_IDEOGRAPH = /[\u2e80-\u2eff\u31c0-\u31ef\u3200-\u4dbf\u4e00-\u9fff\uf900-\ufaff\ufe30-\ufe4f]/g;
const TERCOM_ASIAN_PUNCTUATION = /[、。\u3008-\u3011\u3014-\u301f・\uff61-\uff65．，？：；！＂（）]/g;
const TERCOM_PUNCTUATION = /[.,?:;!"()]/g;

function setApart(text: string, pattern: RegExp): string {
  return text.replace(pattern, ' $& ');
}

function unescapeEntities(text: string): string {
  if (!text.includes('&')) return text;
  return text
    .replaceAll('&quot;', '"')
    .replaceAll('&amp;', '&')
    .replaceAll('&lt;', '<')
    .replaceAll('&gt;', '>');
}

/** Frees full stops and commas that are not between digits, and a hyphen after a digit. */
function separateAroundNumbers(text: string): string {
  return text
    .replace(/([^0-9])([.,])/g, '$1 $2 ')
    .replace(/([.,])([^0-9])/g, ' $1 $2')
    .replace(/([0-9])-/g, '$1 - ');
}

function mteval13a(text: string): string[] {
  const plain = unescapeEntities(trimEnd(text).replaceAll('<skipped>', '').replaceAll('-\n', ''));
  return splitWords(separateAroundNumbers(setApart(` ${plain} `, SYMBOL)));
}

function international(text: string): string[] {
  const separated = trimEnd(text)
    .replace(/(\P{N})(\p{P})/gu, '$1 $2 ')
    .replace(/(\p{P})(\P{N})/gu, ' $1 $2');
  return splitWords(setApart(separated, /\p{S}/gu));
}

function chinese(text: string): string[] {
  return splitWords(separateAroundNumbers(setApart(setApart(trimStart(trimEnd(text)), CHINESE), SYMBOL)));
}

function characters(text: string): string[] {
  return splitWords(text).flatMap((word) => Array.from(word));
}

export const bleuTokenizers = {
  '13a': mteval13a,
  intl: international,
  zh: chinese,
  char: characters,
  none: splitWords,
};

export type BleuTokenizer = keyof typeof bleuTokenizers;

export interface TercomOptions {
  caseSensitive: boolean;
  /** Sets punctuation apart from words. */
  normalize: boolean;
  ignorePunctuation: boolean;
  /** Sets each ideograph apart. This is a step of normalisation, so it turns `normalize` on. */
  asian: boolean;
}

export function tercomWords(segment: string, options: TercomOptions): string[] {
  let text = trimEnd(options.caseSensitive ? segment : segment.toLowerCase());
  if (options.normalize) {
    const plain = unescapeEntities(text.replaceAll('\n-', '').replaceAll('\n', ' '));
    text = separateAroundNumbers(setApart(` ${plain} `, SYMBOL).replaceAll("'s ", " 's "));
  }
  if (options.asian) text = setApart(setApart(text, TERCOM_IDEOGRAPH), TERCOM_ASIAN_PUNCTUATION);
  if (options.ignorePunctuation) {
    text = text.replace(TERCOM_PUNCTUATION, '');
    if (options.asian) text = text.replace(TERCOM_ASIAN_PUNCTUATION, '');
  }
  return splitWords(text);
}

const EDGE_PUNCTUATION = /[!-/:-@[-`{-~]/;

/** chrF++ frees one ASCII punctuation mark of each word: the last character, or else the first. */
export function chrfWords(words: readonly string[]): string[] {
  return words.flatMap((word) => {
    if (word.length === 1) return word;
    if (EDGE_PUNCTUATION.test(word.at(-1)!)) return [word.slice(0, -1), word.slice(-1)];
    return EDGE_PUNCTUATION.test(word[0]!) ? [word[0]!, word.slice(1)] : word;
  });
}

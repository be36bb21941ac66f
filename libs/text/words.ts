import { foldScript } from './folding.js';

export interface Word {
  /** In lower case, and free of typography. */
  key: string;
  start: number;
  end: number;
}

/** Scripts that put no space between words are taken a character at a time. */
export const UNSPACED =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
const WORD_OR_SIGN = new RegExp(
  `${UNSPACED.source}\\p{M}*|(?:(?!${UNSPACED.source})[\\p{L}\\p{N}][\\p{M}\\u00AD\\u200C\\u200D]*)+|[^\\s\\p{Pd}\\p{Cf}]`,
  'gu',
);
const ASCII = /^[ -~]*$/;

/** The words of a text, and each sign between them. A hyphen parts words as a space does. */
export function findWords(text: string): Word[] {
  return Array.from(text.matchAll(WORD_OR_SIGN), ({ 0: word, index }) => ({
    key: (ASCII.test(word) ? word : foldScript(word).replace(/[‘’ʼ]/, "'")).toLowerCase(),
    start: index,
    end: index + word.length,
  }));
}

export function isWord({ key }: Word): boolean {
  return /^[\p{L}\p{N}]/u.test(key);
}

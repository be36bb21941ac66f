import { withoutTags } from './inline-codes.js';
import { visibleText } from './keys.js';
import { originalText, SPAN_MARK } from './passage.js';
import { protectCodes } from './protection.js';
import { splitSentences } from './sentences.js';
import { findWords, isWord } from './words.js';

/** The least similarity at which a pair of the memory has a say. */
export const MIN_MATCH = 0.7;

/** Equal for texts that differ only in spacing, invisible marks, Unicode composition or their tags. */
export function memoryKey(text: string): string {
  return visibleText(withoutTags(text, '', SPAN_MARK));
}

/** The words by which texts are compared: no case, punctuation or tags. */
export function matchWords(text: string): string[] {
  return findWords(withoutTags(text))
    .filter(isWord)
    .map(({ key }) => key);
}

/** 1 less the share of the longer text's words that must be changed, added or removed to get the other. */
export function similarity<T>(a: ArrayLike<T>, b: ArrayLike<T>): number {
  const longest = Math.max(a.length, b.length);
  return longest === 0 ? 0 : (longest - editDistance(a, b)) / longest;
}

export function editDistance<T>(a: ArrayLike<T>, b: ArrayLike<T>): number {
  const row = new Int32Array(b.length + 1);
  for (let column = 0; column <= b.length; column++) row[column] = column;
  for (let line = 0; line < a.length; line++) {
    let diagonal = row[0]!++;
    for (let column = 0; column < b.length; column++) {
      const above = row[column + 1]!;
      row[column + 1] = Math.min(above + 1, row[column]! + 1, diagonal + Number(a[line] !== b[column]));
      diagonal = above;
    }
  }
  return row[b.length]!;
}

/** What to look up in the memory for a text: the text, and its sentences if it has several. */
export function lookupTexts(text: string, language: string): string[] {
  const sentences = splitSentences(protectCodes(text), language);
  return sentences.length > 1 ? [text, ...sentences.map(originalText)] : [text];
}

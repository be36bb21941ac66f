import { foldScript } from '../text/folding.js';
import { withoutTags } from '../text/inline-codes.js';
import { findWords, isWord } from '../text/words.js';

const ARABIC = /\p{sc=Arabic}/u;

/** What an encoder reads of each text: tags say nothing of its subject. */
export function prose(texts: readonly string[]): string[] {
  return texts.map((text) => withoutTags(text));
}

/** The words of a text, as they are looked up among word vectors. */
export function lookupWords(text: string): string[] {
  return findWords(text)
    .filter(isWord)
    .map(({ key }) => mergeArabicLetters(key));
}

/** What `lookupWords` makes of this word of a vector or count file. */
export function lookupKey(word: string): string {
  return mergeArabicLetters(foldScript(word).toLowerCase());
}

/** The rest of AraVec's normalisation, after `foldScript` has taken diacritics and tatweel away. */
function mergeArabicLetters(word: string): string {
  if (!ARABIC.test(word)) return word;
  return word
    .replaceAll(/[\u0622\u0623\u0625]/g, '\u0627')
    .replaceAll('\u0629', '\u0647')
    .replaceAll('\u0649', '\u064A')
    .replaceAll(/(\p{L})\1{2,}/gu, '$1$1');
}

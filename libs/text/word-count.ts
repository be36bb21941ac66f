import { withoutTags } from './inline-codes.js';
import { UNSPACED } from './words.js';

const SPACED = `(?!${UNSPACED.source})`;
const BILLED_WORD = new RegExp(`${UNSPACED.source}\\p{M}*|${SPACED}[\\p{L}\\p{N}](?:${SPACED}\\S)*`, 'gu');
/** The same, several times as fast, for text that stays below the scripts of South and East Asia. */
const SPACED_WORD = /[\p{L}\p{N}]\S*/gu;
const MAY_BE_UNSPACED = /[\u0E00-\u1FFF\u2E80-\uFFFF]/;

/**
 * The source words that a translator bills: whatever stands between spaces and has a letter or digit, so that
 * `e-mail` and `1,250` are one each. Tags are free. Scripts without spaces count by character.
 */
export function countWords(text: string): number {
  const plain = withoutTags(text);
  const word = MAY_BE_UNSPACED.test(plain) ? BILLED_WORD : SPACED_WORD;
  let count = 0;
  while (word.test(plain)) count++;
  return count;
}

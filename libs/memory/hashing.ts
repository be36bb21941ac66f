import { matchWords, memoryKey } from '../text/matching.js';

/** A source text as the index knows it: by hashes alone. */
export interface HashedText {
  /** 53 bits, equal for exact matches. */
  key: number;
  /** Empty for a text that can match only exactly. */
  words: number[];
}

/** Comparing two texts takes time in proportion to the product of their lengths. */
export const MAX_NEAR_MATCH_WORDS = 250;

export function hashText(text: string): HashedText {
  const words = matchWords(text);
  return {
    key: hashKey(text),
    words: words.length > MAX_NEAR_MATCH_WORDS ? [] : words.map((word) => hash32(word, 0x01000193)),
  };
}

export function hashKey(text: string): number {
  const key = memoryKey(text);
  return (hash32(key, 0x01000193) >>> 11) * 2 ** 32 + (hash32(key, 0x5bd1e995) >>> 0);
}

/** One of 32 bits for a word. Where a text lacks the bit, it lacks the word. */
export function wordBit(word: number): number {
  return 1 << (word & 31);
}

/** Signed, since V8 keeps such numbers unboxed. */
function hash32(text: string, multiplier: number): number {
  let bits = 0x811c9dc5 | 0;
  for (let at = 0; at < text.length; at++) {
    bits = Math.imul(bits ^ text.charCodeAt(at), multiplier);
    bits ^= bits >>> 15;
  }
  bits = Math.imul(bits, 0x735a2d97);
  return bits ^ (bits >>> 15);
}

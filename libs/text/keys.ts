import type { Pair } from '../foundation/pairs.js';
import { INVISIBLE, normalise } from './folding.js';

const TATWEEL = '\u0640';
const ARABIC_VOWEL_MARKS = /[\u064B-\u0652\u0670]/g;

/** Equal for pairs that differ only in spacing, invisible marks or Unicode composition. */
export function duplicateKey({ source, target }: Pair): string {
  return `${visibleText(source)}\t${visibleText(target)}`;
}

/**
 * Equal for sources that differ only in case, punctuation, spacing, numbers or the form of their letters.
 * Sources with one key stay on one side of a split, so that no test segment has a near-copy in training.
 */
export function splitKey(source: string): string {
  const text = visibleText(normalise(source, 'NFKC')).toLowerCase().replaceAll(ARABIC_VOWEL_MARKS, '');
  const bare = text.replaceAll(/[^\p{L}\p{M}\p{N}]+/gu, '').replaceAll(/\p{N}+/gu, '0');
  return bare || text;
}

function visibleText(text: string): string {
  return normalise(text.replaceAll(INVISIBLE, '').replaceAll(TATWEEL, ''), 'NFC')
    .replaceAll(/\s+/g, ' ')
    .trim();
}

import type { Pair } from '../foundation/pairs.js';
import { foldScript, normalise } from './folding.js';
import { withoutTags } from './inline-codes.js';

/** Equal for pairs that differ only in spacing, invisible marks, Unicode composition or Arabic vowel marks. */
export function duplicateKey({ source, target }: Pair): string {
  return `${visibleText(source)}\t${visibleText(target)}`;
}

/**
 * Equal for sources that differ only in case, punctuation, spacing, numbers, tags or the form of their letters.
 * Sources with one key stay on one side of a split, so that no test segment has a near-copy in training.
 */
export function splitKey(source: string): string {
  const text = visibleText(normalise(withoutTags(source), 'NFKC')).toLowerCase();
  const bare = text.replaceAll(/[^\p{L}\p{M}\p{N}]+/gu, '').replaceAll(/\p{N}+/gu, '0');
  return bare || text;
}

export function visibleText(text: string): string {
  return foldScript(text)
    .replaceAll(/\s{2,}|[^\S ]/g, ' ')
    .trim();
}

import type { Languages, Pair } from '../foundation/pairs.js';
import { alignSentences } from '../text/alignment.js';
import { findInlineCodes } from '../text/inline-codes.js';
import { memoryKey } from '../text/matching.js';
import { originalText } from '../text/passage.js';
import { protectCodes } from '../text/protection.js';

/**
 * A pair of several sentences, of which some have been corrected since, as the pairs that now stand for it.
 * It stays whole if its sides do not part alike, since the translation of its other sentences would be lost.
 */
export function withCorrections(pair: Pair, corrections: readonly Pair[], languages: Languages): Pair[] {
  if (corrections.length === 0) return [pair];
  const parts = alignSentences(
    { source: protectCodes(pair.source), target: protectCodes(pair.target) },
    languages,
  );
  if (parts.length === 1) return [pair];
  const corrected = new Set(corrections.map(({ source }) => memoryKey(source)));
  const sentences = parts.map(({ source, target }) => ({
    source: originalText(source).trim(),
    target: originalText(target).trim(),
  }));
  return [...corrections, ...sentences.filter(({ source }) => !corrected.has(memoryKey(source)))];
}

/** A stored translation has a place for the tags of a text only if its source has as many. */
export function countTags(text: string): number {
  if (!text.includes('<')) return 0;
  return findInlineCodes(text).filter((piece) => typeof piece !== 'string' && piece.text.startsWith('<'))
    .length;
}

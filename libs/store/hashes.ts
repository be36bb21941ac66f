import { hash } from 'node:crypto';
import type { Pair } from '../foundation/pairs.js';
import { duplicateKey, splitKey } from '../text/keys.js';
import { wordingOf } from '../text/wording.js';

/** 80 bits: among a hundred million texts, the chance that any two collide is under one in a hundred million. */
export function textHash(text: string): string {
  return hash('sha256', text).slice(0, 20);
}

/** Equal for near-copies. */
export function sourceHash(source: string): string {
  return textHash(splitKey(source));
}

/** Equal for duplicates. */
export function pairHash(pair: Pair): string {
  return textHash(duplicateKey(pair));
}

/** 20 bits: enough to know a draft that comes back untouched, and too few to find its text again once it is erased. */
export function draftChecksum(text: string): string {
  return textHash(wordingOf(text)).slice(0, 5);
}

import { hash } from 'node:crypto';
import type { Pair } from '../foundation/pairs.js';
import { duplicateKey, splitKey } from '../text/keys.js';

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

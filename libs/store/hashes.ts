import { hash } from 'node:crypto';
import type { Pair } from '../foundation/pairs.js';
import { duplicateKey, splitKey } from '../text/keys.js';

const TAG = /<\/?\w[^<>]{0,200}>/g;

/** 80 bits: among a hundred million texts, the chance that any two collide is under one in a hundred million. */
export function textHash(text: string): string {
  return hash('sha256', text).slice(0, 20);
}

/** Equal for near-copies, with or without their tags. */
export function sourceHash(source: string): string {
  return textHash(splitKey(source.includes('<') ? source.replaceAll(TAG, '') || source : source));
}

/** Equal for duplicates. */
export function pairHash(pair: Pair): string {
  return textHash(duplicateKey(pair));
}

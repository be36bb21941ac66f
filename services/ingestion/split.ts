import { HELD_OUT_SHARE, MAX_TEST, testSize, validationSize } from '../../libs/contracts/held-out-sizes.js';
import type { SourceGroup } from '../../libs/store/staging-segments.js';

export interface SplitInput {
  /** Pairs that this import adds. */
  added: number;
  /** What the direction holds already. */
  held: { pairs: number; validation: number; test: number };
  /** `now`: this import brings a test set. `earlier`: another did. */
  ownTest: 'now' | 'earlier' | 'none';
}

export interface Quotas {
  test: number;
  validation: number;
}

/** How many of the added pairs are held out. */
export function splitQuotas(input: SplitInput): Quotas {
  const { added, held, ownTest } = input;
  const total = added + held.pairs + held.validation + (ownTest === 'none' ? held.test : 0);
  const test = clamp(testShare(input, total), Math.min(added, MAX_TEST - held.test));
  return { test, validation: clamp(validationSize(total) - held.validation, added - test) };
}

function testShare({ added, held, ownTest }: SplitInput, total: number): number {
  if (ownTest === 'now') return 0;
  const following = Math.round(HELD_OUT_SHARE * added);
  if (ownTest === 'earlier') return held.pairs === 0 ? 0 : following;
  // A small domain gives much to get near a sound test.
  const wanted = Math.min(Math.round(0.3 * total), testSize(total));
  return Math.max(following, wanted - held.test);
}

function clamp(value: number, most: number): number {
  return Math.max(0, Math.min(value, most));
}

/** Fills the quotas with whole groups, in the order given. A group that fits neither is trained on. */
export function pickHeldOut(
  groups: readonly SourceGroup[],
  quotas: Quotas,
): Record<keyof Quotas, SourceGroup[]> {
  const room = { ...quotas };
  const picked: Record<keyof Quotas, SourceGroup[]> = { test: [], validation: [] };
  for (const group of groups) {
    // Validation comes first: without any, nothing can be trained.
    const split = (['validation', 'test'] as const).find((name) => group.size <= room[name]);
    if (split === undefined) continue;
    picked[split].push(group);
    room[split] -= group.size;
  }
  return picked;
}

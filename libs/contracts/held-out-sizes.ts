/** The standard error of a chrF gain is about 1 on this many segments. */
export const SOUND_TEST = 100;
export const MAX_TEST = 1000;
export const HELD_OUT_SHARE = 0.1;
const MAX_VALIDATION = 300;

/** The test segments that a direction of `total` pairs should have. */
export function testSize(total: number): number {
  return Math.round(Math.min(Math.max(SOUND_TEST, HELD_OUT_SHARE * total), MAX_TEST));
}

/** Validation only picks among a few checkpoints, so it grows with the square root. */
export function validationSize(total: number): number {
  return Math.round(Math.min(HELD_OUT_SHARE * total, 1.25 * Math.sqrt(total), MAX_VALIDATION));
}

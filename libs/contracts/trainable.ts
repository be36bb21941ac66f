import { InputError } from '../foundation/errors.js';
import type { SegmentSet } from './roles.js';

export const MIN_TRAINING_PAIRS = 20;
export const MIN_TEST_PAIRS = 10;

/** Refuses a direction that holds too little for a version to be trained and judged. `to` tells it from others. */
export function checkTrainable({ pairs, validation, test }: Record<SegmentSet, number>, to?: string): void {
  const found = `${pairs} to train on, ${validation} to validate on and ${test} to test on${to ? ` in ${to}` : ''}`;
  if (pairs < MIN_TRAINING_PAIRS || validation === 0) {
    throw new InputError(
      `Too few pairs to train: after cleaning there are ${found}. Training needs at least ` +
        `${MIN_TRAINING_PAIRS}, and 1 to validate on. Add pairs, or import more of an order; 100 or more usually show a gain.`,
    );
  }
  if (test < MIN_TEST_PAIRS) {
    throw new InputError(
      `Too few pairs to test on: there are ${found}. The gate needs at least ${MIN_TEST_PAIRS}. ` +
        'Add pairs, import more of an order, or give a larger test set with --test.',
    );
  }
}

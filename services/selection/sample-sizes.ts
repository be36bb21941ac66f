import { testSize, validationSize } from '../../libs/contracts/held-out-sizes.js';
import type { OrderSplit } from '../../libs/contracts/orders.js';

/** A test set that the user chose is added to only while it can show next to nothing. */
const SOUND_OWN_TEST = 50;

/** The segments of a direction, with those that are out on order. */
export interface Stock extends Record<OrderSplit, number> {
  hasOwnTest: boolean;
}

export type SampleSizes = Record<'test' | 'validation', number>;

/** The held-out segments that an order of about `ordered` segments should bring, whatever they cost. */
export function wantedSample(stock: Stock, ordered: number): SampleSizes {
  const total = stock.pairs + stock.validation + (stock.hasOwnTest ? 0 : stock.test) + ordered;
  const test = stock.hasOwnTest ? SOUND_OWN_TEST : testSize(total);
  const validation = Math.max(1, validationSize(total));
  return {
    test: Math.max(0, test - stock.test),
    validation: Math.max(0, validation - stock.validation),
  };
}

/** How many of the `afforded` segments validate. Without one, nothing can be trained. */
export function validationShare({ test, validation }: SampleSizes, afforded: number, stock: Stock): number {
  return Math.max(Math.round((afforded * validation) / (test + validation)), stock.validation === 0 ? 1 : 0);
}

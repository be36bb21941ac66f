import type { OrderSplit } from '../../libs/contracts/orders.js';

/** The standard error of a chrF gain is about 1 on this many segments. */
export const SOUND_TEST = 100;
const MAX_TEST = 1000;
/** A test set that the user chose is added to only while it can show next to nothing. */
const SOUND_OWN_TEST = 50;
const MAX_VALIDATION = 300;

/** The segments of a direction, with those that are out on order. */
export interface Stock extends Record<OrderSplit, number> {
  hasOwnTest: boolean;
}

export type SampleSizes = Record<'test' | 'validation', number>;

/** The held-out segments that an order of about `ordered` segments should bring, whatever they cost. */
export function wantedSample(stock: Stock, ordered: number): SampleSizes {
  const total = stock.pairs + stock.validation + (stock.hasOwnTest ? 0 : stock.test) + ordered;
  const test = stock.hasOwnTest ? SOUND_OWN_TEST : Math.min(Math.max(SOUND_TEST, 0.1 * total), MAX_TEST);
  const validation = Math.max(1, Math.min(0.1 * total, 1.25 * Math.sqrt(total), MAX_VALIDATION));
  return {
    test: Math.max(0, Math.round(test) - stock.test),
    validation: Math.max(0, Math.round(validation) - stock.validation),
  };
}

/** How many of the `afforded` segments validate. Without one, nothing can be trained. */
export function validationShare({ test, validation }: SampleSizes, afforded: number, stock: Stock): number {
  return Math.max(Math.round((afforded * validation) / (test + validation)), stock.validation === 0 ? 1 : 0);
}

import type { OrderSplit } from '../../libs/contracts/orders.js';
import { InputError } from '../../libs/foundation/errors.js';
import { toMicros } from '../../libs/foundation/money.js';
import type { Direction } from '../../libs/store/direction-repository.js';
import { openPlan, type OpenPlan } from '../../libs/store/order-plans.js';
import type { Order, PlacedOrder } from '../../libs/store/order-repository.js';
import { HELD_OUT_SPLITS } from '../../libs/store/segment-repository.js';
import type { Store } from '../../libs/store/store.js';
import type { Brief } from './picker.js';

/** What an order is picked against. It is placed only while this still holds. */
export interface Standing extends Pick<Brief, 'budget' | 'rates'> {
  direction: Direction;
  placed: PlacedOrder[];
  plan: OpenPlan | undefined;
  /** Changes when an order is placed or cancelled, text is held out, a price is set, or drafts go stale. */
  stamp: string;
}

export async function standingOf(store: Store, { directionId, terms }: Order): Promise<Standing> {
  const direction = await store.directions.get(directionId);
  const placed = await store.orders.placed(directionId);
  const { prices } = await store.domains.settings(direction.domain);
  const full = toMicros(prices.word);
  const pairs = terms.postEdit ? toMicros(prices.postEditedWord) : full;
  const rates: Record<OrderSplit, number> = { pairs, validation: full, test: full };

  const plan = 'planId' in terms.budget ? openPlan(placed, terms.budget.planId) : undefined;
  const budget =
    'planId' in terms.budget
      ? plan && { unit: plan.unit, amount: plan.left, rounds: plan.rounds - plan.round + 1 }
      : terms.budget;
  if (!budget) throw new InputError('Another order has taken the last round of the plan. Give a new budget.');
  if (budget.unit === 'micros' && pairs === 0) {
    throw new InputError(
      `A word costs nothing in ${direction.domain}, so dollars set no limit. Give --words or --segments.`,
    );
  }
  const orders = placed.map(({ id, amounts }) => [id, amounts.cancelled.segments]);
  const heldOut = await store.segments.count(directionId, HELD_OUT_SPLITS);
  // A draft may quote the memory or a version, and so text that has been forgotten since.
  const drafting = terms.postEdit && [direction.revision, direction.liveVersion];
  const stamp = JSON.stringify([orders, rates, heldOut, drafting]);
  return { direction, placed, plan, budget, rates, stamp };
}

import type { OrderPlan } from '../contracts/orders.js';
import type { PlacedOrder } from './order-repository.js';

/** A plan between two rounds: `round` is the next. */
export interface OpenPlan extends OrderPlan {
  /** The order of its latest round. */
  last: PlacedOrder;
}

/**
 * The plan with this id, else the newest, among a direction's orders. Undefined where there is none or its last round
 * is ordered. What was cancelled of a round goes back to the plan.
 */
export function openPlan(orders: readonly PlacedOrder[], planId?: string): OpenPlan | undefined {
  const standing = orders.filter(({ result, amounts }) => amounts.cancelled.segments < result.segments);
  const id = planId ?? standing.findLast(({ result }) => result.plan)?.result.plan!.id;
  const own = standing.filter(({ result }) => result.plan && result.plan.id === id);
  const last = own.at(-1);
  if (!last) return undefined;
  const plan = last.result.plan!;
  // From the results, since rows that were forgotten are gone but were bought.
  const used = own.reduce(
    (sum, { result, amounts }) => sum + result[plan.unit] - amounts.cancelled[plan.unit],
    0,
  );
  const left = plan.total - used;
  const round = own.length + 1;
  if (left < 1 || (round > plan.rounds && left <= plan.left)) return undefined;
  return { ...plan, round, rounds: Math.max(plan.rounds, round), left, last };
}

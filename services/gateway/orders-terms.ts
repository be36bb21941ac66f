import type { OrderRequest } from '../../libs/contracts/orders.js';
import { InputError } from '../../libs/foundation/errors.js';
import { toMicros } from '../../libs/foundation/money.js';
import { baseModelOf, type Direction } from '../../libs/store/direction-repository.js';
import { openPlan } from '../../libs/store/order-plans.js';
import type { OrderTerms, PlacedOrder } from '../../libs/store/order-repository.js';

const DEFAULTS = { strategy: 'default', seed: 1, postEdit: false, encoder: { kind: 'model' } } as const;

/** Fills in what a request leaves open: from the plan's last round where it gives no budget, else by default. */
export function termsOf(
  request: OrderRequest,
  direction: Direction,
  placed: readonly PlacedOrder[],
): OrderTerms {
  const budget = budgetOf(request);
  const base: OrderTerms = budget ? { ...DEFAULTS, budget } : nextRoundOf(request, direction, placed);
  const { strategy = base.strategy, seed = base.seed, postEdit = base.postEdit } = request;
  // A choice that was made for another strategy is not carried over.
  const kept = strategy === base.strategy ? base : { ...DEFAULTS, percentiles: undefined };
  const { percentiles = kept.percentiles, encoder = kept.encoder } = request;
  if (percentiles && strategy !== 'sif-tail') {
    throw new InputError(`--percentiles is for the strategy sif-tail, not ${strategy}. Leave one out.`);
  }
  if (encoder.kind !== 'model' && strategy !== 'sif-tail' && strategy !== 'clusters') {
    throw new InputError(
      `The strategy ${strategy} uses no encoder. Give --strategy sif-tail or clusters, or no encoder.`,
    );
  }
  if (encoder.kind === 'words' && !request.encoder) {
    throw new InputError(
      `The round before used the word vectors ${encoder.vectors.name}, which are not kept. Give --vectors again, or another --encoder.`,
    );
  }
  // Refuses a direction with no model to write the drafts.
  if (postEdit) baseModelOf(direction);
  return { budget: base.budget, strategy, seed, percentiles, postEdit, encoder };
}

function budgetOf({ words, dollars, segments, rounds }: OrderRequest): OrderTerms['budget'] | undefined {
  if (words !== undefined) return { unit: 'words', amount: words, rounds };
  if (segments !== undefined) return { unit: 'segments', amount: segments, rounds };
  return dollars === undefined ? undefined : { unit: 'micros', amount: toMicros(dollars), rounds };
}

function nextRoundOf(
  request: OrderRequest,
  { domain, from, to }: Direction,
  placed: readonly PlacedOrder[],
): OrderTerms {
  const plan = openPlan(placed);
  if (plan && request.rounds === undefined) return { ...plan.last.terms, budget: { planId: plan.id } };
  const cause = plan
    ? '--rounds divides a new budget'
    : `${domain} (${from} to ${to}) has no plan with a round left to order`;
  throw new InputError(`Give a budget with --words, --dollars or --segments: ${cause}.`);
}

import { SOUND_TEST } from '../../libs/contracts/held-out-sizes.js';
import type { Amounts, OrderResult, OrderSplit } from '../../libs/contracts/orders.js';
import { MIN_TEST_PAIRS, MIN_TRAINING_PAIRS } from '../../libs/contracts/trainable.js';
import { detectableGain } from '../../libs/scoring/detectable-gain.js';
import { directionView } from '../../libs/store/direction-repository.js';
import type { NewOrderRow, Order } from '../../libs/store/order-repository.js';
import type { Allowance } from './picker.js';
import type { Stock } from './sample-sizes.js';
import type { Standing } from './standing.js';

/** An order that uses less of its allowance than this says why. */
const WELL_USED = 0.9;

export interface Composition {
  standing: Standing;
  stock: Stock;
  allowance: Allowance;
  rows: NewOrderRow[];
}

/** `rows` are those of the composition that fit the domain's budget. */
export function resultOf(
  { id, terms }: Order,
  composition: Composition,
  rows: readonly NewOrderRow[],
): OrderResult {
  const { standing, stock, allowance } = composition;
  const whole = sum(rows);
  const of = (split: OrderSplit) => sum(rows.filter((row) => row.split === split));
  const sets = { pairs: of('pairs'), validation: of('validation'), test: of('test') };
  const after = (split: OrderSplit) => stock[split] + sets[split].segments;
  const { unit, total, rounds } = allowance;
  const plan = standing.plan ?? (rounds > 1 ? { id, round: 1, rounds, total, left: total } : undefined);
  return {
    id,
    ...directionView(standing.direction),
    strategy: terms.strategy,
    seed: terms.seed,
    postEdit: terms.postEdit,
    ...whole,
    sets,
    test: {
      segments: after('test'),
      detectableGain: after('test') < MIN_TEST_PAIRS ? null : detectableGain(after('test')),
    },
    plan: plan
      ? {
          id: plan.id,
          round: plan.round,
          rounds: plan.rounds,
          unit,
          total: plan.total,
          left: plan.left - whole[unit],
        }
      : null,
    warnings: [...budgetWarnings(composition, rows), ...sizeWarnings(after, stock)],
  };
}

function sum(rows: readonly NewOrderRow[]): Amounts {
  const total = (field: 'words' | 'micros') => rows.reduce((all, row) => all + row[field], 0);
  return { segments: rows.length, words: total('words'), micros: total('micros') };
}

function* budgetWarnings({ standing, allowance, rows: picked }: Composition, rows: readonly NewOrderRow[]) {
  if (allowance.total < standing.budget.amount) {
    yield 'The budget is more than all that is left of the pool would cost, so only that much of it is used.';
  } else if (sum(picked)[allowance.unit] < WELL_USED * allowance.amount) {
    yield 'Part of the budget is unused: the other segments are too long for it, near-copies, or not what the strategy takes.';
  }
  if (rows.length < picked.length) {
    yield `Compute counts towards the domain's budget too, so ${picked.length - rows.length} of the picked segments had to be left out.`;
  }
  if (standing.plan?.last.state === 'open') {
    yield 'The round before is not all back. Rounds save money only if each is trained and judged before the next is bought.';
  }
}

function* sizeWarnings(after: (split: OrderSplit) => number, { hasOwnTest }: Stock) {
  const [pairs, validation, test] = [after('pairs'), after('validation'), after('test')];
  if (pairs < MIN_TRAINING_PAIRS || validation === 0 || test < MIN_TEST_PAIRS) {
    yield (
      `This is too little to train on. With all that is on order there will be ${pairs} pairs to train on, ${validation} to validate on ` +
      `and ${test} to test on, and a training needs ${MIN_TRAINING_PAIRS}, 1 and ${MIN_TEST_PAIRS}. Order more.`
    );
  } else if (test < SOUND_TEST && !hasOwnTest) {
    yield `The test is small, so the gate may not be able to prove a real gain. Later orders add to it, up to ${SOUND_TEST} segments at first.`;
  }
}

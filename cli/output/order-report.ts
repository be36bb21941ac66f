import type { Amounts, OrderPlan, OrderSplit, OrderView } from '../../libs/contracts/orders.js';
import { dollars } from '../../libs/foundation/money.js';
import { printable } from './printable.js';
import { formatTable, right } from './table.js';
import { formatCount, formatTime } from './units.js';

const SET_NAMES: Record<OrderSplit, string> = {
  pairs: 'To train on',
  validation: 'To validate on',
  test: 'To test on',
};

export function formatAmounts({ segments, words, micros }: Amounts): string {
  return `${inUnit(segments, 'segments')} (${inUnit(words, 'words')}, ${dollars(micros)})`;
}

function inUnit(amount: number, unit: keyof Amounts): string {
  if (unit === 'micros') return dollars(amount);
  return `${formatCount(amount)} ${amount === 1 ? unit.slice(0, -1) : unit}`;
}

/** A new order, and what to do with it. */
export function formatOrderReport(order: OrderView, file: string): string {
  const { id, domain, from, to, sets, test, plan, warnings } = order;
  const cells = ({ segments, words, micros }: Amounts) => [
    formatCount(segments),
    formatCount(words),
    dollars(micros),
  ];
  const picked = `the strategy ${order.strategy}${order.postEdit ? '; drafted for post-editing' : ''}`;
  const rows = (['pairs', 'validation', 'test'] as const)
    .filter((split) => sets[split].segments > 0)
    .map((split) => [
      SET_NAMES[split],
      ...cells(sets[split]),
      split === 'pairs' ? picked : 'random; translated in full',
    ]);
  const columns = [{ title: '' }, ...['Segments', 'Words', 'Price'].map(right), { title: 'Picked by' }];
  const paragraphs = [
    `Wrote order ${id} for ${domain} (${from} to ${to}) to ${printable(file)}.`,
    formatTable(columns, rows.length > 1 ? [...rows, ['In all', ...cells(order)]] : rows),
    test.detectableGain !== null &&
      `A test of ${formatCount(test.segments)} segments can show a gain of ${test.detectableGain.toFixed(1)} chrF or more.`,
    plan && describePlan(plan, `--domain ${domain} --from ${from} --to ${to}`),
    ...warnings.map((warning) => `Note: ${warning}`),
    `When it is translated: attune import FILE --domain ${domain} --as pairs, then attune train --domain ${domain}`,
  ];
  return paragraphs.filter(Boolean).join('\n\n');
}

function describePlan({ round, rounds, unit, total, left }: OrderPlan, direction: string): string {
  const budget = `your budget of ${inUnit(total, unit)}`;
  if (round === rounds) return `This is the last of ${rounds} rounds of ${budget}.`;
  return (
    `This is only round ${round} of ${rounds} of ${budget}: the rest, ${inUnit(left, unit)}, is not ordered yet.\n` +
    `Train on this round and see in attune report whether more is worth buying. For the next round:\n` +
    `  attune select ${direction} -o FILE` +
    (round === 1 ? '\nTo order a budget at once, cancel this order and give --rounds 1.' : '')
  );
}

export function formatOrders(orders: readonly OrderView[]): string {
  if (orders.length === 0) return 'There are no orders yet. Place one with attune select.';
  const columns = [
    ...['Order', 'Domain', 'Direction', 'Placed', 'Strategy', 'Round'].map((title) => ({ title })),
    ...['Segments', 'Back', 'Out', 'Words', 'Price'].map(right),
    { title: 'State' },
  ];
  const rows = orders.map(({ id, domain, from, to, createdAt, strategy, plan, state, ...order }) => [
    id,
    domain,
    `${from} to ${to}`,
    formatTime(createdAt),
    strategy,
    plan ? `${plan.round} of ${plan.rounds}` : '',
    ...[order.segments, order.delivered.segments, order.outstanding.segments, order.words].map(formatCount),
    dollars(order.micros),
    state,
  ]);
  return formatTable(columns, rows);
}

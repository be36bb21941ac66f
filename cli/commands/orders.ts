import type { Command } from 'commander';
import type { DirectionSelector } from '../../libs/contracts/directions.js';
import type { OrderCancellation, OrderView } from '../../libs/contracts/orders.js';
import {
  addCommonOptions,
  addDirectionOptions,
  selectorOf,
  withOptions,
  type CommonOptions,
} from '../options.js';
import { writeOrder, type OrderOutput } from '../ordering.js';
import { formatAmounts, formatOrders } from '../output/order-report.js';
import { printResult } from '../output/print.js';
import { printable } from '../output/printable.js';
import { formatCount } from '../output/units.js';
import { withSession } from '../session.js';

export function registerOrders(program: Command): void {
  const orders = program.command('orders').description('list orders, write one again, or cancel it');
  addDirectionOptions(orders.command('list', { isDefault: true }), 'optional')
    .description('list orders, with what has come back of each')
    .action(withOptions(list));
  orders
    .command('write')
    .description("write an order's file again, in any format")
    .argument('<order>', 'its id')
    .requiredOption('-o, --output <file>', 'its ending names the format: .xlf .tmx .po .csv .xlsx .tsv .txt')
    .option('--format <name>', 'the format, where the ending does not give it: xliff2, tsv, ...')
    .option('--outstanding', 'only the rows that have not come back')
    .action(withOptions(write));
  orders
    .command('cancel')
    .description('give the rows that have not come back to the pool, and their price to the budget')
    .argument('<order>', 'its id')
    .action(withOptions(cancel));
  for (const command of orders.commands) addCommonOptions(command);
}

async function list(options: CommonOptions & Partial<DirectionSelector>): Promise<void> {
  const orders = await withSession(options, ['gateway'], ({ api }) =>
    api.get<OrderView[]>('/v1/orders', selectorOf(options)),
  );
  printResult(options, orders, formatOrders);
}

async function write(options: CommonOptions & OrderOutput & { output: string }, id: string): Promise<void> {
  const { output: file, format, outstanding } = options;
  const written = await withSession(options, ['gateway'], ({ api }) =>
    writeOrder(api, id, file, { format, outstanding }),
  );
  printResult(
    options,
    { id, file, written },
    () => `Wrote ${formatCount(written)} ${written === 1 ? 'row' : 'rows'} to ${printable(file)}.`,
  );
}

async function cancel(options: CommonOptions, id: string): Promise<void> {
  const cancellation = await withSession(options, ['gateway'], ({ api }) =>
    api.post<OrderCancellation>(`/v1/orders/${encodeURIComponent(id)}/cancellation`, {}),
  );
  printResult(options, cancellation, ({ freed }) =>
    freed.segments === 0
      ? `Nothing of order ${id} is outstanding, so nothing has changed.`
      : `Cancelled what was outstanding of order ${id}: ${formatAmounts(freed)}.`,
  );
}

import { Injectable } from '@nestjs/common';
import type { DirectionSelector } from '../../libs/contracts/directions.js';
import { encoderKey } from '../../libs/contracts/embedding.js';
import type { OrderCancellation, OrderRequest, OrderView } from '../../libs/contracts/orders.js';
import type { Operation } from '../../libs/contracts/tasks.js';
import { isGone, THIS_PROCESS } from '../../libs/platform/holder.js';
import { Measurements } from '../../libs/platform/measurements.js';
import { Operations } from '../../libs/platform/operations.js';
import type { Order, OrderTerms, PlacedOrder } from '../../libs/store/order-repository.js';
import { Store } from '../../libs/store/store.js';
import { termsOf } from './orders-terms.js';

const NOTHING = { segments: 0, words: 0, micros: 0 };
const REPLACED = 'The order was never placed, and a later request has taken its place.';

@Injectable()
export class OrdersService {
  constructor(
    private readonly store: Store,
    private readonly operations: Operations,
    private readonly measurements: Measurements,
  ) {}

  /** Each request is an order of its own, unless it repeats one that was left unfinished: that one goes on. */
  async start(request: OrderRequest): Promise<Operation<OrderView>> {
    const { id, dropped } = await this.store.transaction(async (transaction) => {
      const { directions, orders, outbox } = transaction;
      const direction = await directions.lock((await directions.require(request)).id);
      const terms = termsOf(request, direction, await orders.placed(direction.id));
      let resumed: string | undefined;
      const others = [];
      for (const order of await orders.picking(direction.id)) {
        const outcome = await resumeOrDrop(transaction, order, resumed ? undefined : terms);
        if (outcome === 'resumed') resumed = order.id;
        if (outcome === 'dropped') others.push(order.id);
      }
      if (resumed) return { id: resumed, dropped: others };
      const orderId = await orders.create(direction.id, terms, THIS_PROCESS);
      await outbox.add(orderId, 'order.requested', { orderId });
      return { id: orderId, dropped: others };
    });
    for (const other of dropped) await this.measurements.discard(other);
    this.operations.follow(id);
    return this.status(id);
  }

  async status(id: string): Promise<Operation<OrderView>> {
    const { directionId, result, state } = await this.store.orders.get(id);
    if (!result && state === 'cancelled')
      return { id, state: 'failed', error: { kind: 'failure', message: REPLACED } };
    const placed = result && (await this.store.orders.placed(directionId)).find((order) => order.id === id)!;
    return this.operations.status(id, placed && viewOf(placed));
  }

  /** Oldest first. */
  async list(selector: Partial<DirectionSelector>): Promise<OrderView[]> {
    const { directions, orders } = this.store;
    const found = await directions.list(selector);
    // Says what there is instead.
    if (found.length === 0 && selector.domain)
      await directions.require({ ...selector, domain: selector.domain });
    const views = [];
    for (const { id } of found) views.push(...(await orders.placed(id)).map(viewOf));
    return views.toSorted((first, second) => first.createdAt.localeCompare(second.createdAt));
  }

  /** An order that is still being picked will not be placed, but keeps its shards for the same request. */
  cancel(id: string): Promise<OrderCancellation> {
    return this.store.transaction(async ({ directions, orders, withholding }) => {
      const { directionId } = await orders.get(id);
      await directions.lock(directionId);
      const placed = (await orders.placed(directionId)).find((order) => order.id === id);
      if (placed) await withholding.settle(directionId, await orders.cancel(id));
      else await orders.release(id);
      return { id, freed: placed?.amounts.ordered ?? NOTHING };
    });
  }
}

/** Leaves an order alone while a process waits for it. Otherwise it goes on if it has these `terms`. */
async function resumeOrDrop(
  { orders, outbox, tasks }: Store,
  order: Order,
  terms: OrderTerms | undefined,
): Promise<'awaited' | 'resumed' | 'dropped'> {
  const task = await tasks.current(order.id);
  const hasEnded = task?.state === 'cancelled' || (task?.state === 'failed' && task.error?.kind === 'input');
  if (order.holder !== null && !isGone(order.holder) && task?.state !== 'failed' && !hasEnded)
    return 'awaited';
  if (terms && !hasEnded && keyOf(terms) === keyOf(order.terms)) {
    await orders.takeOver(order.id, terms, THIS_PROCESS);
    if (task) await tasks.requeue(task);
    return 'resumed';
  }
  if (task) await tasks.cancel(task);
  await outbox.removeAllOf(order.id);
  await orders.cancel(order.id);
  return 'dropped';
}

function keyOf({ encoder, ...terms }: OrderTerms): string {
  return JSON.stringify([terms, encoderKey(encoder)]);
}

function viewOf({ result, state, createdAt, amounts }: PlacedOrder): OrderView {
  const { ordered: outstanding, delivered, cancelled } = amounts;
  return { ...result, state: state as OrderView['state'], createdAt, delivered, outstanding, cancelled };
}

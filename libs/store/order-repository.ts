import type { EncoderRequest } from '../contracts/embedding.js';
import type { Amounts, OrderResult, OrderSplit } from '../contracts/orders.js';
import type { Codes } from '../formats/markers.js';
import { InputError } from '../foundation/errors.js';
import type { Selection } from '../sampling/selection.js';
import { draftChecksum, sourceHash } from './hashes.js';
import { inChunks, newId, now, parseNullable } from './rows.js';
import type { Database, Tables } from './tables.js';

/** A request with its defaults filled in. */
export interface OrderTerms extends Pick<Selection, 'strategy' | 'seed' | 'percentiles'> {
  /** A new budget, or the next round of a plan. */
  budget: { unit: keyof Amounts; amount: number; rounds?: number } | { planId: string };
  postEdit: boolean;
  encoder: EncoderRequest;
}

export interface Order {
  id: string;
  directionId: string;
  terms: OrderTerms;
  result: OrderResult | null;
  state: Tables['orders']['state'];
  holder: string | null;
  needsDigest: string | null;
  createdAt: string;
}

export type OrderRowState = Tables['order_rows']['state'];

export interface NewOrderRow {
  position: number;
  source: string;
  split: OrderSplit;
  words: number;
  micros: number;
  reason: string;
  draft: string | null;
}

export interface OrderRow extends NewOrderRow {
  number: number;
  state: OrderRowState;
}

/** What the pool says of a row. It is read when a file is written, so that an order keeps no copy of it. */
export interface OrderRowContext {
  document: string | null;
  before: string | null;
  after: string | null;
  codes: Codes | undefined;
}

export type PlacedOrder = Order & { result: OrderResult; amounts: Record<OrderRowState, Amounts> };

const ROW_COLUMNS = [
  'number',
  'order_rows.position',
  'order_rows.source',
  'order_rows.split',
  'words',
  'micros',
  'reason',
  'draft',
  'state',
] as const;

/** The hashes of the sources that are on order or delivered, all of them or only those to be held out. */
export function orderedHashes(database: Database, directionId: string, use: 'held out' | 'any') {
  return database
    .selectFrom('order_rows')
    .select('order_rows.source_hash')
    .where('order_rows.direction_id', '=', directionId)
    .where('order_rows.state', '!=', 'cancelled')
    .$if(use === 'held out', (query) => query.where('order_rows.split', '!=', 'pairs'));
}

export class OrderRepository {
  constructor(private readonly database: Database) {}

  /** It reserves nothing until it is placed. */
  async create(directionId: string, terms: OrderTerms, holder: string): Promise<string> {
    const id = newId();
    const request = JSON.stringify(terms);
    await this.database
      .insertInto('orders')
      .values({ id, direction_id: directionId, request, state: 'picking', holder, created_at: now() })
      .execute();
    return id;
  }

  async get(id: string): Promise<Order> {
    const missing = () => new InputError(`There is no order with the id ${id}. attune orders lists them.`);
    return toOrder(await this.#orders().where('id', '=', id).executeTakeFirstOrThrow(missing));
  }

  /** Those whose rows are not picked yet, or never were. */
  async picking(directionId: string): Promise<Order[]> {
    const query = this.#orders().where('direction_id', '=', directionId).where('state', '=', 'picking');
    return (await query.execute()).map(toOrder);
  }

  /** Oldest first, with what their rows come to in each state. */
  async placed(directionId: string): Promise<PlacedOrder[]> {
    const query = this.#orders().where('direction_id', '=', directionId).where('result', 'is not', null);
    const orders = new Map<string, PlacedOrder>();
    for (const order of (await query.orderBy('created_at').execute()).map(toOrder)) {
      const none = { segments: 0, words: 0, micros: 0 };
      const amounts = { ordered: none, delivered: none, cancelled: none };
      orders.set(order.id, { ...order, result: order.result!, amounts });
    }
    const sums = await this.database
      .selectFrom('order_rows')
      .select(({ fn }) => [
        fn.countAll().as('count'),
        fn.sum('words').as('words'),
        fn.sum('micros').as('micros'),
      ])
      .select(['order_id', 'state'])
      .where('direction_id', '=', directionId)
      .groupBy(['order_id', 'state'])
      .execute();
    for (const { order_id, state, count, words, micros } of sums) {
      const amounts = orders.get(order_id)?.amounts;
      if (amounts) amounts[state] = { segments: Number(count), words: Number(words), micros: Number(micros) };
    }
    return [...orders.values()];
  }

  /** `terms` differ from the order's own in their uploads at most. */
  async takeOver(id: string, terms: OrderTerms, holder: string): Promise<void> {
    await this.#update(id)
      .set({ holder, request: JSON.stringify(terms) })
      .execute();
  }

  /** No one waits for the order any more, so it may not be placed. */
  async release(id: string): Promise<void> {
    await this.#update(id).set({ holder: null }).execute();
  }

  async setNeedsDigest(id: string, digest: string): Promise<void> {
    await this.#update(id).set({ needs_digest: digest }).execute();
  }

  /** Numbers the rows in the order given. Call it in a transaction that has checked the budgets. */
  async place({ id, directionId }: Order, result: OrderResult, rows: readonly NewOrderRow[]): Promise<void> {
    const numbered = rows.map((row, index) => ({
      ...row,
      order_id: id,
      number: index + 1,
      direction_id: directionId,
      source_hash: sourceHash(row.source),
      draft_checksum: row.draft === null ? null : draftChecksum(row.draft),
      state: 'ordered' as const,
    }));
    for (const chunk of inChunks(numbered))
      await this.database.insertInto('order_rows').values(chunk).execute();
    await this.#update(id)
      .set({ result: JSON.stringify(result), state: 'open', holder: null, created_at: now() })
      .execute();
  }

  /**
   * Frees the rows that have not come back. Returns the source hashes of those that were to be held out, for
   * `withholding.settle`. Call it in a transaction that has locked the direction.
   */
  async cancel(id: string): Promise<string[]> {
    const freed = await this.database
      .updateTable('order_rows')
      .set({ state: 'cancelled' })
      .where('order_id', '=', id)
      .where('state', '=', 'ordered')
      .returning(['source_hash', 'split'])
      .execute();
    await this.#update(id).set({ state: 'cancelled' }).where('state', 'in', ['picking', 'open']).execute();
    return freed.filter(({ split }) => split !== 'pairs').map((row) => row.source_hash);
  }

  async rows(orderId: string): Promise<OrderRow[]> {
    return (await this.#rows(orderId).select(ROW_COLUMNS).execute()).map(withNumericPrice);
  }

  /** A neighbour is the nearest segment that was kept of the same file. */
  async rowsInContext(orderId: string): Promise<(OrderRow & OrderRowContext)[]> {
    const rows = await this.#rows(orderId)
      .leftJoin('segments as own', (join) =>
        join
          .onRef('own.direction_id', '=', 'order_rows.direction_id')
          .onRef('own.position', '=', 'order_rows.position'),
      )
      .leftJoin('corpora', 'corpora.id', 'own.corpus_id')
      .select([...ROW_COLUMNS, 'corpora.name as document', 'own.details'])
      .select((row) => {
        const neighbour = (side: '<' | '>') =>
          row
            .selectFrom('segments as near')
            .select((near) =>
              near
                .case()
                .when('near.corpus_id', '=', near.ref('own.corpus_id'))
                .then(near.ref('near.source'))
                .end()
                .as('text'),
            )
            .whereRef('near.direction_id', '=', 'own.direction_id')
            .whereRef('near.position', side, 'own.position')
            .orderBy('near.position', side === '<' ? 'desc' : 'asc')
            .limit(1);
        return [neighbour('<').as('before'), neighbour('>').as('after')];
      })
      .execute();
    return rows.map(({ details, ...row }) => ({
      ...withNumericPrice(row),
      codes: parseNullable<{ sourceCodes?: Codes }>(details)?.sourceCodes,
    }));
  }

  /** The direction's rows that are out on order or have come back. */
  bought(directionId: string): Promise<(Pick<OrderRow, 'source' | 'split' | 'state'> & { hash: string })[]> {
    return this.database
      .selectFrom('order_rows')
      .select(['source', 'source_hash as hash', 'split', 'state'])
      .where('direction_id', '=', directionId)
      .where('state', '!=', 'cancelled')
      .orderBy('position')
      .execute();
  }

  /** The price of all that is out on order, in every direction of the domain. */
  async committedMicros(domainId: string): Promise<number> {
    const { micros } = await this.database
      .selectFrom('order_rows')
      .innerJoin('directions', 'directions.id', 'direction_id')
      .select(({ fn }) => fn.sum('micros').as('micros'))
      .where('domain_id', '=', domainId)
      .where('state', '=', 'ordered')
      .executeTakeFirstOrThrow();
    return Number(micros);
  }

  #orders() {
    return this.database.selectFrom('orders').selectAll();
  }

  #update(id: string) {
    return this.database.updateTable('orders').where('id', '=', id);
  }

  #rows(orderId: string) {
    return this.database.selectFrom('order_rows').where('order_id', '=', orderId).orderBy('number');
  }
}

/** PostgreSQL gives a bigint as text. */
function withNumericPrice<Row extends { micros: number | string }>(row: Row): Row & { micros: number } {
  return { ...row, micros: Number(row.micros) };
}

function toOrder(row: Tables['orders']): Order {
  return {
    id: row.id,
    directionId: row.direction_id,
    terms: JSON.parse(row.request) as OrderTerms,
    result: parseNullable(row.result),
    state: row.state,
    holder: row.holder,
    needsDigest: row.needs_digest,
    createdAt: row.created_at,
  };
}

import type { DropReason } from '../contracts/import-counts.js';
import type { OrderSplit } from '../contracts/orders.js';
import type { Codes } from '../formats/markers.js';
import type { Languages } from '../foundation/pairs.js';
import { inChunks, parseNullable } from './rows.js';
import type { Database, Tables } from './tables.js';
import { REPLACED_RANK } from './withholding-repository.js';

export interface OrderPlace extends Languages {
  id: string;
  domain: string;
  directionId: string;
}

export interface OrderedRow {
  orderId: string;
  number: number;
  /** Of its segment in the pool. */
  position: number;
  source: string;
  sourceHash: string;
  codes: Codes | undefined;
  split: OrderSplit;
  words: number;
  micros: number;
  /** Null also where it has been erased. */
  draft: string | null;
  /** Null unless the row went out with a draft. */
  draftChecksum: string | null;
  state: Tables['order_rows']['state'];
}

/** A pair that an import has stored. */
export interface StoredPair {
  position: number;
  source: string;
  sourceHash: string;
  pairHash: string;
  isReplaced: boolean;
}

export interface PostEdit {
  edits: number;
  words: number;
}

type RowKey = Pick<OrderedRow, 'orderId' | 'number'>;

/** The rows of orders as they come back. Change them only in a transaction that has locked their direction. */
export class DeliveryRepository {
  constructor(private readonly database: Database) {}

  /** Those whose rows have been picked, oldest first. */
  orders(): Promise<OrderPlace[]> {
    return this.database
      .selectFrom('orders')
      .innerJoin('directions', 'directions.id', 'orders.direction_id')
      .innerJoin('domains', 'domains.id', 'directions.domain_id')
      .select(['orders.id', 'domains.name as domain', 'directions.id as directionId'])
      .select(['source_language as from', 'target_language as to'])
      .where('orders.result', 'is not', null)
      .orderBy('orders.created_at')
      .execute();
  }

  async rows(orderId: string): Promise<OrderedRow[]> {
    const rows = await this.database
      .selectFrom('order_rows as ordered')
      .leftJoin('segments', (join) =>
        join
          .onRef('segments.direction_id', '=', 'ordered.direction_id')
          .onRef('segments.position', '=', 'ordered.position'),
      )
      .select(['number', 'ordered.position', 'ordered.source', 'ordered.source_hash as sourceHash'])
      .select([
        'ordered.split',
        'words',
        'micros',
        'draft',
        'draft_checksum as draftChecksum',
        'state',
        'details',
      ])
      .where('order_id', '=', orderId)
      .execute();
    return rows.map(({ details, micros, ...row }) => ({
      ...row,
      orderId,
      micros: Number(micros),
      codes: parseNullable<{ sourceCodes?: Codes }>(details)?.sourceCodes,
    }));
  }

  /** Sets what a delivery or its correction says of a row. */
  async markDelivered(row: RowKey & { split: OrderSplit }, postEdit: PostEdit | null): Promise<void> {
    await this.database
      .updateTable('order_rows')
      .set({
        state: 'delivered',
        split: row.split,
        edits: postEdit?.edits ?? null,
        edited_words: postEdit?.words ?? null,
      })
      .where((eb) => eb.and({ order_id: row.orderId, number: row.number }))
      .execute();
  }

  /** Completes the order if none of its rows is still out, and returns how many are. */
  async closeIfBack(orderId: string): Promise<number> {
    const { outstanding } = await this.database
      .selectFrom('order_rows')
      .select(({ fn }) => fn.countAll().as('outstanding'))
      .where((row) => row.and({ order_id: orderId, state: 'ordered' }))
      .executeTakeFirstOrThrow();
    if (Number(outstanding) > 0) return Number(outstanding);
    await this.database
      .updateTable('orders')
      .set({ state: 'complete' })
      .where((row) => row.and({ id: orderId, state: 'open' }))
      .execute();
    return 0;
  }

  async storedPairs(directionId: string, sourceHashes: readonly string[]): Promise<StoredPair[]> {
    const pairs = [];
    for (const chunk of inChunks(sourceHashes)) {
      const rows = await this.database
        .selectFrom('segments')
        .innerJoin('corpora', 'corpora.id', 'corpus_id')
        .select(['position', 'source', 'source_hash as sourceHash', 'pair_hash as pairHash', 'memory_rank'])
        .where('segments.direction_id', '=', directionId)
        .where('source_hash', 'in', chunk)
        .where('role', '=', 'pairs')
        .execute();
      pairs.push(
        ...rows.map(({ memory_rank, ...row }) => ({ ...row, isReplaced: memory_rank === REPLACED_RANK })),
      );
    }
    return pairs;
  }

  /** What has become of staged rows so far, by their positions. */
  async stagedFates(positions: readonly number[]) {
    const fates = new Map<number, { dropped: DropReason | null; pairHash: string }>();
    for (const chunk of inChunks(positions)) {
      const rows = await this.database
        .selectFrom('staged_rows')
        .select(['position', 'dropped', 'pair_hash as pairHash'])
        .where('position', 'in', chunk)
        .execute();
      for (const { position, ...fate } of rows) fates.set(position, fate);
    }
    return fates;
  }

  /** Sends staged rows to a set, even those that had been dropped. */
  async direct(positions: readonly number[], split: OrderSplit): Promise<void> {
    for (const chunk of inChunks(positions)) {
      await this.database
        .updateTable('staged_rows')
        .set({ split, dropped: null, detail: null })
        .where('position', 'in', chunk)
        .execute();
    }
  }
}

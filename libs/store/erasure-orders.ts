import { ERASED, redact } from './erasure-records.js';
import type { Trail } from './erasure-trail.js';
import { inChunks } from './rows.js';
import { MEMORY_RANK } from './segment-repository.js';
import type { Database, Tables } from './tables.js';

type Segment = Pick<Tables['segments'], 'position' | 'target' | 'source_hash' | 'memory_rank'>;

/**
 * The rows that were picked from these segments, or came back as them. One that was outstanding no longer holds its
 * price against the budget; what was paid for the others stays in the ledger.
 */
export async function eraseOrderRowsOf(
  database: Database,
  trail: Trail,
  segments: readonly Segment[],
): Promise<void> {
  const hashesOf = (some: readonly Segment[]) => some.map((segment) => segment.source_hash);
  const positions = segments.map(({ position }) => position);
  const translated = segments.filter(
    (one) => one.target !== '' && one.memory_rank !== MEMORY_RANK.correction,
  );
  const erased = await database
    .deleteFrom('order_rows')
    .where('direction_id', '=', trail.directionId)
    .where('source_hash', 'in', hashesOf(segments))
    .where((row) =>
      row('position', 'in', positions).or(
        row('state', '=', 'delivered').and('source_hash', 'in', hashesOf(translated)),
      ),
    )
    .returning(['source_hash', 'split'])
    .execute();
  trail.addOrderRows(erased);
}

/** A row whose source is clean stays on order, and loses only the draft or the reason that may quote the text. */
export async function eraseOrderRows(database: Database, trail: Trail): Promise<void> {
  const { search } = trail;
  const draftedSince = await firstUse(database, trail);
  for (const { id, created_at } of await ordersOf(database, trail)) {
    const rows = await database
      .selectFrom('order_rows')
      .select(['number', 'source', 'draft', 'reason'])
      .where('order_id', '=', id)
      .execute();
    const chunksOf = (isHit: (row: (typeof rows)[number]) => boolean | undefined) =>
      inChunks(rows.filter(isHit).map(({ number }) => number));
    for (const numbers of chunksOf(({ source }) => search?.isIn(source))) {
      const erased = await database
        .deleteFrom('order_rows')
        .where('order_id', '=', id)
        .where('number', 'in', numbers)
        .returning(['source_hash', 'split'])
        .execute();
      trail.addOrderRows(erased);
    }
    const mayQuote = draftedSince !== null && created_at >= draftedSince;
    const changes = [
      [{ draft: null }, chunksOf(({ draft }) => draft !== null && (mayQuote || search?.isIn(draft)))],
      [{ reason: ERASED }, chunksOf(({ reason }) => reason !== ERASED && search?.isIn(reason))],
    ] as const;
    for (const [change, chunks] of changes) {
      for (const numbers of chunks) {
        const update = database.updateTable('order_rows').set(change).where('order_id', '=', id);
        const { numUpdatedRows } = await update.where('number', 'in', numbers).executeTakeFirstOrThrow();
        trail.count('orderRecords', Number(numUpdatedRows));
      }
    }
  }
}

/** Takes the names of files out of their requests, and closes those that wait for nothing any more. */
export async function eraseOrders(database: Database, trail: Trail): Promise<void> {
  for (const { id, request, state } of await ordersOf(database, trail)) {
    const update = database.updateTable('orders').where('id', '=', id);
    const redacted = redact(request, trail, (key) => key === 'name');
    if (redacted !== request) {
      await update.set({ request: redacted }).execute();
      trail.count('orderRecords', 1);
    }
    if (state !== 'open') continue;
    const left = await database
      .selectFrom('order_rows')
      .select('state')
      .distinct()
      .where('order_id', '=', id)
      .execute();
    const has = (wanted: string) => left.some((row) => row.state === wanted);
    if (!has('ordered')) await update.set({ state: has('delivered') ? 'complete' : 'cancelled' }).execute();
  }
}

function ordersOf(database: Database, { directionId }: Trail) {
  return database
    .selectFrom('orders')
    .select(['id', 'request', 'state', 'created_at'])
    .where('direction_id', '=', directionId)
    .execute();
}

/** From when a draft could take wording from the corpora, through the memory, the terms or a version. */
async function firstUse(database: Database, { corpusIds }: Trail): Promise<string | null> {
  const { first } = await database
    .selectFrom('corpora')
    .select(({ fn }) => fn.min<string | null>('created_at').as('first'))
    .where('id', 'in', corpusIds)
    .where('role', '!=', 'pool')
    .executeTakeFirstOrThrow();
  return first;
}

import { setImmediate as giveWay } from 'node:timers/promises';
import type { RowPlace } from '../contracts/erasures.js';
import type { Pair } from '../foundation/pairs.js';
import { eraseOrderRows, eraseOrderRowsOf, eraseOrders } from './erasure-orders.js';
import { eraseExamples, eraseImportRecords, eraseTaskErrors, ERASED } from './erasure-records.js';
import type { Trail } from './erasure-trail.js';
import { textHash } from './hashes.js';
import { inChunks, inPages, withDetails } from './rows.js';
import type { Database, Tables } from './tables.js';

type Place = (database: Database, trail: Trail) => Promise<void>;

/**
 * Every table: how an erasure deals with it, or why it need not. A new table does not compile until it is here.
 * They are dealt with in this order.
 */
export const TABLES: Record<keyof Tables, Place | string> = {
  dropped_rows: eraseDroppedRows,
  segments: eraseSegments,
  learned_sources: 'goes with its segments',
  terms: eraseTerms,
  order_rows: eraseOrderRows,
  orders: eraseOrders,
  corpora: eraseCorpora,
  versions: eraseExamples,
  translations: eraseTranslations,
  imports: eraseImportRecords,
  tasks: eraseTaskErrors,
  staged_rows: 'exists only while an import runs, and no erasure runs then',
  store_format: 'holds no text',
  domains: 'holds no text',
  directions: 'holds no text',
  trainings: 'holds no text',
  ledger: 'holds no text',
  outbox: 'holds no text',
  erasures: 'holds no text',
  barred_versions: 'holds no text',
  domain_settings: 'holds only prices and limits',
  automatic_rounds: 'holds no text',
  measurements: 'holds no text; goes when its order is cancelled, and its blobs with the sweep',
  studies: 'belongs to no domain, and holds no row of its files',
  study_runs: 'holds no text',
  study_uncertainties: 'holds no text',
};

type RowTable = 'segments' | 'terms' | 'dropped_rows';
type StoredRow = Pair & { position: number; details: string | null };

/** The rows of a table in which to look: those of the corpora, or all of the direction. */
function candidates(database: Database, table: RowTable, trail: Trail) {
  const rows = database.selectFrom(table).where('direction_id', '=', trail.directionId);
  return trail.search ? rows : rows.where('corpus_id', 'in', trail.corpusIds);
}

/** Gives the hits in chunks that fit one statement. */
async function* hits<Found extends StoredRow & { detail?: string }>(
  { search }: Trail,
  page: (after: number, limit: number) => Promise<Found[]>,
): AsyncIterable<Found[]> {
  for await (const rows of inPages(page)) {
    yield* inChunks(
      rows.filter((row) => !search || search.isInRow(withDetails(row)) || search.isIn(row.detail ?? '')),
    );
    await giveWay();
  }
}

function pageOf(database: Database, table: RowTable, trail: Trail, after: number, limit: number) {
  return candidates(database, table, trail)
    .select(['position', 'source', 'target', 'details'])
    .where('position', '>', after)
    .orderBy('position')
    .limit(limit);
}

async function remove(
  trail: Trail,
  place: RowPlace,
  query: { executeTakeFirstOrThrow(): Promise<{ numDeletedRows: bigint }> },
): Promise<void> {
  trail.count(place, Number((await query.executeTakeFirstOrThrow()).numDeletedRows));
}

const positionsOf = (rows: StoredRow[]): number[] => rows.map(({ position }) => position);

async function eraseDroppedRows(database: Database, trail: Trail): Promise<void> {
  const dropped = database.deleteFrom('dropped_rows').where('direction_id', '=', trail.directionId);
  if (!trail.search) {
    await remove(trail, 'droppedRows', dropped.where('corpus_id', 'in', trail.corpusIds));
    // Other files list their copies of these rows as already imported.
    for (const table of ['segments', 'terms'] as const) {
      const erased = candidates(database, table, trail)
        .select(['source', 'target'])
        .$asTuple('source', 'target');
      await remove(
        trail,
        'droppedRows',
        dropped.where((row) => row(row.refTuple('source', 'target'), 'in', erased)),
      );
    }
    return;
  }
  const all = database.selectFrom('dropped_rows').where('direction_id', '=', trail.directionId);
  for (const { import_id, file } of await all.select(['import_id', 'file']).distinct().execute()) {
    const page = (after: number, limit: number) =>
      all
        .select(['position', 'source', 'target', 'details', 'detail'])
        .where((row) => row.and({ import_id, file }).and('position', '>', after))
        .orderBy('position')
        .limit(limit)
        .execute();
    for await (const rows of hits(trail, page)) {
      await remove(
        trail,
        'droppedRows',
        dropped.where('import_id', '=', import_id).where('position', 'in', positionsOf(rows)),
      );
    }
    if (!trail.search.isIn(file)) continue;
    await database
      .updateTable('dropped_rows')
      .set({ file: ERASED })
      .where((row) => row.and({ import_id, file }))
      .execute();
  }
}

async function eraseSegments(database: Database, trail: Trail): Promise<void> {
  const { directionId } = trail;
  const page = (after: number, limit: number) =>
    pageOf(database, 'segments', trail, after, limit)
      .select(['split', 'source_hash', 'memory_rank'])
      .execute();
  const stored = database.selectFrom('segments').where('direction_id', '=', directionId);
  const learned = database.selectFrom('learned_sources').where('direction_id', '=', directionId);
  for await (const rows of hits(trail, page)) {
    const hashes = rows.map((row) => row.source_hash);
    const known = await learned.select('source_hash').where('source_hash', 'in', hashes).execute();
    const learnedHashes = new Set(known.map((row) => row.source_hash));
    for (const row of rows) trail.addSegment(row, learnedHashes.has(row.source_hash));
    const segments = database.deleteFrom('segments').where('direction_id', '=', directionId);
    await remove(trail, 'segments', segments.where('position', 'in', positionsOf(rows)));
    await eraseOrderRowsOf(database, trail, rows);

    // A hash keeps what a clean version learned out of tests, so it stays while any other text has it.
    const unused = database
      .deleteFrom('learned_sources')
      .where('direction_id', '=', directionId)
      .where(
        'source_hash',
        'in',
        [...learnedHashes].filter((hash) => !trail.shippedHashes.has(hash)),
      )
      .where('source_hash', 'not in', stored.select('source_hash').where('source_hash', 'in', hashes));
    await remove(trail, 'learnedHashes', unused);
  }
}

async function eraseTerms(database: Database, trail: Trail): Promise<void> {
  const terms = database.deleteFrom('terms').where('direction_id', '=', trail.directionId);
  for await (const rows of hits(trail, (after, limit) =>
    pageOf(database, 'terms', trail, after, limit).execute(),
  )) {
    await remove(trail, 'terms', terms.where('position', 'in', positionsOf(rows)));
  }
}

/** A search leaves the corpora, and takes only a name that holds the text. */
async function eraseCorpora(database: Database, trail: Trail): Promise<void> {
  const { search, directionId } = trail;
  if (!search)
    return remove(trail, 'corpora', database.deleteFrom('corpora').where('id', 'in', trail.corpusIds));
  const corpora = await database
    .selectFrom('corpora')
    .select(['id', 'name'])
    .where('direction_id', '=', directionId)
    .execute();
  for (const { id } of corpora.filter(({ name }) => name !== ERASED && search.isIn(name))) {
    await database.updateTable('corpora').set({ name: ERASED }).where('id', '=', id).execute();
    trail.count('corpora', 1);
  }
}

/** Those of erased sources, those that hold the text, and all that a barred version made. */
async function eraseTranslations(database: Database, trail: Trail): Promise<void> {
  const { search, directionId } = trail;
  const translations = database.deleteFrom('translations').where('direction_id', '=', directionId);
  const hashes = new Set([...trail.testSources].map(textHash));
  const stored = database.selectFrom('translations').where('direction_id', '=', directionId);
  for (const { version } of await stored.select('version').distinct().execute()) {
    if (trail.barred.includes(version)) {
      await remove(trail, 'testTranslations', translations.where('version', '=', version));
    } else if (search) {
      const rows = await stored.select(['text_hash', 'translation']).where('version', '=', version).execute();
      for (const row of rows) if (search.isIn(row.translation)) hashes.add(row.text_hash);
    }
  }
  for (const chunk of inChunks([...hashes])) {
    await remove(trail, 'testTranslations', translations.where('text_hash', 'in', chunk));
  }
}

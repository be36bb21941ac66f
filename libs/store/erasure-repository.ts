import { sql } from 'kysely';
import type { DirectionErasure, Receipt, Retraining } from '../contracts/erasures.js';
import { InputError } from '../foundation/errors.js';
import { awaitedUploads } from './awaited-uploads.js';
import type { Direction } from './direction-repository.js';
import { TABLES } from './erasure-places.js';
import { eraseImportRecords, eraseTaskErrors, type RecordTrail } from './erasure-records.js';
import type { Trail } from './erasure-trail.js';
import { inChunks } from './rows.js';
import { MEMORY_RANK } from './segment-repository.js';
import { compactSqlite } from './sqlite-dialect.js';
import type { Database, Tables } from './tables.js';

export interface DirectionRecord extends DirectionErasure {
  directionId: string;
  /** The training that replaces the barred versions, or why there is none. */
  retraining: Retraining | { state: 'queued'; trainingId: string };
}

/** What is stored of a receipt. */
export interface ErasureRecord extends Pick<Receipt, 'by' | 'corpora' | 'found' | 'erased'> {
  directions: DirectionRecord[];
}

export interface Erasure {
  id: string;
  domain: string;
  requestKey: string;
  record: ErasureRecord;
  /** The process that is to remove the files; null once they are gone. */
  sweeper: string | null;
  createdAt: string;
}

/** Call what changes a direction in a transaction that has locked it. */
export class ErasureRepository {
  constructor(private readonly database: Database) {}

  /** The ids of those that an erasure leaves alone. */
  awaitedUploads(): Promise<string[]> {
    return awaitedUploads(this.database);
  }

  async eraseRows(trail: Trail): Promise<void> {
    for (const place of Object.values(TABLES))
      if (typeof place !== 'string') await place(this.database, trail);
  }

  async eraseRecords(trail: RecordTrail): Promise<void> {
    await eraseImportRecords(this.database, trail);
    await eraseTaskErrors(this.database, trail);
  }

  /** Takes versions out of service and out of the way of rollbacks. Returns the one that is live then. */
  async bar(locked: Direction, numbers: readonly number[], erasureId: string): Promise<number> {
    for (const chunk of inChunks(numbers)) {
      const rows = chunk.map((number) => ({ direction_id: locked.id, number, erasure_id: erasureId }));
      await this.database.insertInto('barred_versions').values(rows).execute();
    }
    const history = [...locked.earlierLive, locked.liveVersion]
      .filter((number) => !numbers.includes(number))
      .filter((number, index, clean) => number !== clean[index - 1]);
    const live = history.pop() ?? 0;
    await this.database
      .updateTable('directions')
      .set({ live_version: live, earlier_live: JSON.stringify(history) })
      .where('id', '=', locked.id)
      .execute();
    return live;
  }

  /** The source hashes of imported training pairs past `after` that have no near-copy; as if in random order. */
  async lonePairs(directionId: string, after: number, limit: number): Promise<string[]> {
    const rows = await this.database
      .selectFrom('segments')
      .select('source_hash')
      .where('direction_id', '=', directionId)
      .groupBy('source_hash')
      .having(({ fn }) => fn.countAll(), '=', 1)
      .having(({ fn }) => fn.min('position'), '>', after)
      .having(({ fn }) => fn.min('split'), '=', 'pairs')
      .having(({ fn }) => fn.min('memory_rank'), '=', MEMORY_RANK.imported)
      .orderBy('source_hash')
      .limit(limit)
      .execute();
    return rows.map((row) => row.source_hash);
  }

  /** For sources that only barred versions have learned. */
  async holdOut(directionId: string, hashes: readonly string[], split: 'test' | 'validation'): Promise<void> {
    for (const chunk of inChunks(hashes)) {
      await this.database
        .updateTable('segments')
        .set({ split })
        .where('direction_id', '=', directionId)
        .where('source_hash', 'in', chunk)
        .execute();
      await this.database
        .deleteFrom('learned_sources')
        .where('direction_id', '=', directionId)
        .where('source_hash', 'in', chunk)
        .execute();
    }
  }

  /** Leaves nothing of deleted rows in the database's files. Call it outside any transaction. */
  async compact(): Promise<void> {
    const { file } = await this.database
      .selectFrom(sql<{ name: string; file: string }>`pragma_database_list`.as('files'))
      .select('file')
      .where('name', '=', 'main')
      .executeTakeFirstOrThrow();
    await compactSqlite(file);
  }

  async add({ id, domain, requestKey, record, sweeper, createdAt }: Erasure): Promise<void> {
    await this.database
      .insertInto('erasures')
      .values({
        id,
        domain,
        request_key: requestKey,
        record: JSON.stringify(record),
        sweeper,
        created_at: createdAt,
      })
      .execute();
  }

  async setSweeper(id: string, sweeper: string | null): Promise<void> {
    await this.database.updateTable('erasures').set({ sweeper }).where('id', '=', id).execute();
  }

  async get(id: string): Promise<Erasure> {
    const row = await this.select()
      .where('id', '=', id)
      .executeTakeFirstOrThrow(() => new InputError(`There is no erasure with the id ${id}.`));
    return toErasure(row);
  }

  /** Oldest first. */
  async list(domain: string): Promise<Erasure[]> {
    return (await this.select().where('domain', '=', domain).execute()).map(toErasure);
  }

  async unswept(): Promise<Erasure[]> {
    return (await this.select().where('sweeper', 'is not', null).execute()).map(toErasure);
  }

  private select() {
    return this.database.selectFrom('erasures').selectAll().orderBy('created_at');
  }
}

function toErasure({ request_key, record, created_at, ...row }: Tables['erasures']): Erasure {
  return {
    ...row,
    requestKey: request_key,
    record: JSON.parse(record) as ErasureRecord,
    createdAt: created_at,
  };
}

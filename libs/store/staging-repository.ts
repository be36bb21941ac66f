import { sql, type ExpressionBuilder, type ExpressionOrFactory, type SqlBool } from 'kysely';
import type { DropReason } from '../contracts/corpora.js';
import type { Role } from '../contracts/roles.js';
import type { Pair } from '../foundation/pairs.js';
import { pairHash, sourceHash } from './hashes.js';
import { inChunks, newId, now } from './rows.js';
import { HELD_OUT_SPLITS, TEST_SPLITS } from './segment-repository.js';
import type { Database, Split, Tables } from './tables.js';

export interface StagedRow extends Pair {
  /** Counted from 1 across all files of the import. */
  position: number;
  /** The index of the row's file in the import. */
  file: number;
  role: Role;
  dropped: DropReason | null;
}

/** The staged pairs that share one normalised source. */
export interface SourceGroup {
  sourceHash: string;
  size: number;
}

/** The rows of one file that share a fate. */
export interface Tally {
  file: number;
  dropped: DropReason | null;
  rows: number;
  /** Positions. */
  first: number;
  last: number;
}

/** Larger groups are held out last: many near-copies of one sentence make a poor test. */
const SMALL_GROUP = 3;

type Staged = ExpressionBuilder<Tables, 'staged_rows'>;

/** The rows of one import, on their way to becoming segments. Use it through `Store.withStaging`. */
export class StagingRepository {
  constructor(private readonly database: Database) {}

  async create(): Promise<void> {
    await this.drop();
    let table = this.database.schema
      .createTable('staged_rows')
      .temporary()
      .addColumn('position', 'integer', (column) => column.primaryKey())
      .addColumn('file', 'integer');
    for (const name of ['role', 'split', 'dropped', 'source', 'target', 'source_hash', 'pair_hash']) {
      table = table.addColumn(name, 'text');
    }
    await table.execute();
  }

  async drop(): Promise<void> {
    await this.database.schema.dropTable('staged_rows').ifExists().execute();
  }

  async add(rows: readonly StagedRow[]): Promise<void> {
    for (const chunk of inChunks(rows)) {
      const values = chunk.map((row) => ({
        ...row,
        split: row.role as Split,
        source_hash: sourceHash(row.source),
        pair_hash: pairHash(row),
      }));
      await this.database.insertInto('staged_rows').values(values).execute();
    }
  }

  /** Keeps the first of each set of equal rows. */
  dropDuplicates(role: Role): Promise<void> {
    const numbered = this.kept(role)
      .select(({ fn }) => [
        'position',
        fn
          .agg<number>('row_number')
          .over((window) => window.partitionBy('pair_hash').orderBy('position'))
          .as('copy'),
      ])
      .as('numbered');
    const copies = this.database.selectFrom(numbered).select('position').where('copy', '>', 1);
    return this.dropWhere(role, 'duplicate', (row) => row('position', 'in', copies));
  }

  /** Drops rows that an earlier import in this role brought, or that are in this role's split already. */
  dropImported(directionId: string, role: Role): Promise<void> {
    return this.dropWhere(role, 'alreadyImported', (row) =>
      row.exists(
        sameSource(row, directionId)
          .whereRef('segments.pair_hash', '=', 'staged_rows.pair_hash')
          .innerJoin('corpora', 'corpora.id', 'segments.corpus_id')
          .where((eb) => eb.or([eb('corpora.role', '=', role), eb('segments.split', '=', role)])),
      ),
    );
  }

  dropHeldOut(directionId: string, role: Role): Promise<void> {
    const heldOut = this.database
      .selectFrom('segments')
      .select('source_hash')
      .where('direction_id', '=', directionId)
      .where('split', 'in', HELD_OUT_SPLITS);
    return this.dropWhere(role, 'heldOut', (row) => row('source_hash', 'in', heldOut));
  }

  dropLearned(directionId: string, role: Role): Promise<void> {
    return this.dropWhere(role, 'alreadyTrainedOn', (row) => isLearned(row, directionId));
  }

  /** Takes stored near-copies of the staged test rows out of training, and returns how many there were. */
  async withholdNearCopies(directionId: string, role: Role): Promise<number> {
    const { numUpdatedRows } = await this.database
      .updateTable('segments')
      .set({ split: 'withheld' })
      .where('direction_id', '=', directionId)
      .where('split', 'not in', [...TEST_SPLITS, 'withheld'])
      .where('source_hash', 'in', this.kept(role).select('source_hash'))
      .executeTakeFirstOrThrow();
    return Number(numUpdatedRows);
  }

  /** Groups of staged pairs whose source is new to the direction: small ones first, otherwise as if at random. */
  async freshGroups(directionId: string, limit: number): Promise<SourceGroup[]> {
    const rows = await this.kept('pairs')
      .select(({ fn }) => ['source_hash', fn.countAll().as('size')])
      .where((row) =>
        row.not(row.or([row.exists(sameSource(row, directionId)), isLearned(row, directionId)])),
      )
      .groupBy('source_hash')
      .orderBy(({ eb, fn }) => eb(fn.countAll(), '>', SMALL_GROUP))
      .orderBy('source_hash')
      .limit(limit)
      .execute();
    return rows.map((row) => ({ sourceHash: row.source_hash, size: Number(row.size) }));
  }

  async holdOut(groups: readonly SourceGroup[], split: Split): Promise<void> {
    for (const chunk of inChunks(groups.map((group) => group.sourceHash))) {
      await this.database
        .updateTable('staged_rows')
        .set({ split })
        .where('role', '=', 'pairs')
        .where('source_hash', 'in', chunk)
        .execute();
    }
  }

  async tally(role: Role): Promise<Tally[]> {
    const rows = await this.database
      .selectFrom('staged_rows')
      .select(({ fn }) => [
        'file',
        'dropped',
        fn.countAll().as('rows'),
        fn.min('position').as('first'),
        fn.max('position').as('last'),
      ])
      .where('role', '=', role)
      .groupBy(['file', 'dropped'])
      .execute();
    return rows.map((row) => ({ ...row, rows: Number(row.rows) }));
  }

  /** Stores the kept rows from `first` to `last` as one corpus, at their staged positions plus `offset`. */
  async publish(
    corpus: { directionId: string; name: string; role: Role; digest: string },
    { first, last, offset }: { first: number; last: number; offset: number },
  ): Promise<void> {
    const { directionId, name, role, digest } = corpus;
    const id = newId();
    await this.database
      .insertInto('corpora')
      .values({ id, direction_id: directionId, name, role, digest, created_at: now() })
      .execute();
    const copied = ['split', 'source', 'target', 'source_hash', 'pair_hash'] as const;
    await this.database
      .insertInto('segments')
      .columns(['direction_id', 'corpus_id', 'position', 'memory_rank', 'changed_at', ...copied])
      .expression(
        this.kept(role)
          .select(({ eb }) => [
            sql.val(directionId).as('direction_id'),
            sql.val(id).as('corpus_id'),
            eb('position', '+', offset).as('position'),
            sql.val(role === 'pairs' ? 1 : 0).as('memory_rank'),
            sql.val(now()).as('changed_at'),
            ...copied,
          ])
          .where((row) => row.between('position', first, last)),
      )
      .execute();
  }

  private kept(role: Role) {
    return this.database.selectFrom('staged_rows').where('role', '=', role).where('dropped', 'is', null);
  }

  private async dropWhere(
    role: Role,
    reason: DropReason,
    condition: ExpressionOrFactory<Tables, 'staged_rows', SqlBool>,
  ): Promise<void> {
    await this.database
      .updateTable('staged_rows')
      .set({ dropped: reason })
      .where('role', '=', role)
      .where('dropped', 'is', null)
      .where(condition)
      .execute();
  }
}

function sameSource(row: Staged, directionId: string) {
  return row
    .selectFrom('segments')
    .select('segments.source_hash')
    .where('segments.direction_id', '=', directionId)
    .whereRef('segments.source_hash', '=', 'staged_rows.source_hash');
}

function isLearned(row: Staged, directionId: string) {
  return row.exists(
    row
      .selectFrom('learned_sources')
      .select('learned_sources.source_hash')
      .where('learned_sources.direction_id', '=', directionId)
      .whereRef('learned_sources.source_hash', '=', 'staged_rows.source_hash'),
  );
}

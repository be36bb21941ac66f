import type { CompiledQuery } from 'kysely';
import type { DropReason } from '../contracts/import-counts.js';
import { isTermRole, type Role } from '../contracts/roles.js';
import type { FoundRow } from '../formats/units.js';
import { detailsOf, inChunks } from './rows.js';
import { StagedLot, type Lot } from './staging-lot.js';
import { StagedSegments } from './staging-segments.js';
import { StagedTerms } from './staging-terms.js';
import type { Database, Tables } from './tables.js';

/** Why a row is dropped, or else the hashes that it is compared by. */
export type Verdict = { reason: DropReason; detail: string } | { sourceHash: string; pairHash: string };

export interface StagedRow {
  /** Counted from 1 across all files of the import. */
  position: number;
  lot: number;
  part: number;
  row: FoundRow;
  verdict: Verdict;
}

const NUMBER_COLUMNS = ['lot', 'part', 'line'] as const;
const TEXT_COLUMNS = [
  'dropped',
  'split',
  'source_hash',
  'pair_hash',
  'changed_at',
  'status',
  'detail',
  'details',
  'source',
  'target',
] as const;
const COLUMNS = ['position', ...NUMBER_COLUMNS, ...TEXT_COLUMNS] as const;
const ROWS_PER_INSERT = 250;

/** The rows of one import, on their way to becoming segments and terms. Use it through `Store.withStaging`. */
export class StagingRepository {
  /** For a full chunk. Building a statement anew takes longer than running it. */
  #insert: CompiledQuery | undefined;

  constructor(private readonly database: Database) {}

  async create(): Promise<void> {
    await this.drop();
    let table = this.database.schema
      .createTable('staged_rows')
      .temporary()
      .addColumn('position', 'integer', (column) => column.primaryKey());
    for (const name of NUMBER_COLUMNS) table = table.addColumn(name, 'integer');
    for (const name of TEXT_COLUMNS) table = table.addColumn(name, 'text');
    await table.execute();
    await this.database.schema.createIndex('staged_rows_by_lot').on('staged_rows').column('lot').execute();
  }

  async drop(): Promise<void> {
    await this.database.schema.dropTable('staged_rows').ifExists().execute();
  }

  async add(rows: readonly StagedRow[]): Promise<void> {
    for (const chunk of inChunks(rows, ROWS_PER_INSERT)) {
      const records = chunk.map(toRecord);
      const compile = () => this.database.insertInto('staged_rows').values(records).compile();
      const insert = records.length === ROWS_PER_INSERT ? (this.#insert ??= compile()) : compile();
      const parameters = [];
      for (const record of records) for (const column of COLUMNS) parameters.push(record[column]);
      await this.database.executeQuery({ ...insert, parameters });
    }
  }

  /** Moves the rows of one lot into another, once both turn out to be for the same direction. */
  async merge(lot: number, into: number): Promise<void> {
    await this.database.updateTable('staged_rows').set({ lot: into }).where('lot', '=', lot).execute();
  }

  /** For what needs no stored direction, and so can be done before the transaction. */
  lot(number: number, role: Role): StagedLot {
    return new StagedLot(this.database, number, role);
  }

  /** Drops the segments on which an earlier import has decided: those that it stored, or found misaligned. */
  async dropKnown(lot: Lot): Promise<void> {
    const staged = new StagedSegments(this.database, lot);
    await staged.dropImported();
    await staged.dropKnownMisaligned();
  }

  /** For the transaction that has locked the lot's direction. */
  boundFor(lot: Lot): StagedSegments | StagedTerms {
    return isTermRole(lot.role)
      ? new StagedTerms(this.database, lot)
      : new StagedSegments(this.database, lot);
  }
}

/** The fields are in the order of `COLUMNS`. */
function toRecord({ position, lot, part, row, verdict }: StagedRow): Tables['staged_rows'] {
  const isDropped = 'reason' in verdict;
  return {
    position,
    lot,
    part,
    line: row.line,
    dropped: isDropped ? verdict.reason : null,
    split: null,
    source_hash: isDropped ? '' : verdict.sourceHash,
    pair_hash: isDropped ? '' : verdict.pairHash,
    changed_at: row.changedAt ?? null,
    status: row.status ?? null,
    detail: isDropped ? verdict.detail : null,
    details: detailsOf(row),
    source: row.source,
    target: row.target,
  };
}

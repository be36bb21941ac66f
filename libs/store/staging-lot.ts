import { sql, type ExpressionOrFactory, type SqlBool } from 'kysely';
import type { DropReason } from '../contracts/import-counts.js';
import { isTermRole, type Role } from '../contracts/roles.js';
import type { Pair } from '../foundation/pairs.js';
import { inChunks, inPages } from './rows.js';
import type { Database, Tables } from './tables.js';

/** The staged rows of one role, and the direction that they are for. */
export interface Lot {
  number: number;
  role: Role;
  directionId: string;
}

/** The rows of one part that share a fate. */
export interface Tally {
  part: number;
  dropped: DropReason | null;
  rows: number;
}

/** The rows that one file gave to a lot, which lie from position `first` to `last`. */
export interface StoredPart {
  number: number;
  file: string;
  first: number;
  last: number;
  corpusId: string;
}

export type Condition = ExpressionOrFactory<Tables, 'staged_rows', SqlBool>;

/** Sorts after every date. */
const UNDATED = '9999';

/** What is done alike to the staged rows of any role. */
export class StagedLot {
  constructor(
    protected readonly database: Database,
    protected readonly number: number,
    protected readonly role: Role,
  ) {}

  /**
   * Keeps the newest of each set of equal rows, so that its date is the one that the memory goes by. Of those with one
   * date it keeps the first, or the last where later rows amend earlier ones.
   */
  async dropDuplicates(): Promise<void> {
    const amends = isTermRole(this.role) || this.role === 'corrections';
    const repeated = this.kept()
      .select('pair_hash')
      .groupBy('pair_hash')
      .having(({ fn }) => fn.countAll(), '>', 1);
    const best = (column: 'position' | 'part' | 'line') =>
      sql<number>`first_value(${sql.ref(column)}) over (partition by pair_hash
        order by coalesce(changed_at, ${sql.lit(UNDATED)}) desc, position ${sql.raw(amends ? 'desc' : 'asc')})`;
    const copies = this.kept()
      .where('pair_hash', 'in', repeated)
      .select([
        'position',
        best('position').as('kept_position'),
        best('part').as('kept_part'),
        best('line').as('kept_line'),
      ])
      .as('copies');
    await this.database
      .updateTable('staged_rows')
      .from(copies)
      .set({
        dropped: 'duplicate',
        detail: sql`'The same as line ' || kept_line || case when kept_part = part then '.' else ' of another file.' end`,
      })
      .whereRef('staged_rows.position', '=', 'copies.position')
      .whereRef('copies.position', '!=', 'copies.kept_position')
      .execute();
  }

  /** The kept rows, in their files' order. */
  pages(): AsyncIterable<(Pair & { position: number })[]> {
    return inPages((after, limit) =>
      this.kept()
        .select(['position', 'source', 'target'])
        .where('position', '>', after)
        .orderBy('position')
        .limit(limit)
        .execute(),
    );
  }

  async dropAt(reason: DropReason, rows: readonly { position: number; detail: string }[]): Promise<void> {
    const byDetail = new Map<string, number[]>();
    for (const { position, detail } of rows) {
      if (!byDetail.has(detail)) byDetail.set(detail, []);
      byDetail.get(detail)!.push(position);
    }
    for (const [detail, positions] of byDetail) {
      for (const chunk of inChunks(positions)) {
        await this.dropWhere(reason, detail, (row) => row('position', 'in', chunk));
      }
    }
  }

  async count(): Promise<number> {
    const query = this.kept().select(({ fn }) => fn.countAll().as('rows'));
    return Number((await query.executeTakeFirstOrThrow()).rows);
  }

  async tally(): Promise<Tally[]> {
    const rows = await this.all()
      .select(({ fn }) => ['part', 'dropped', fn.countAll().as('rows')])
      .groupBy(['part', 'dropped'])
      .execute();
    return rows.map((row) => ({ ...row, rows: Number(row.rows) }));
  }

  /** The first row that was dropped for `reason`. */
  firstDropped(reason: DropReason): Promise<{ part: number; line: number; detail: string | null }> {
    return this.all()
      .select(['part', 'line', 'detail'])
      .where('dropped', '=', reason)
      .orderBy('position')
      .limit(1)
      .executeTakeFirstOrThrow();
  }

  /** Lists the part's dropped rows under its corpus, but for those dropped for a reason in `except`. */
  async storeDropped(
    part: StoredPart,
    { directionId, importId, except }: { directionId: string; importId: string; except?: DropReason },
  ): Promise<void> {
    const copied = ['position', 'line', 'source', 'target', 'details', 'detail', 'dropped'] as const;
    await this.database
      .insertInto('dropped_rows')
      .columns([
        'direction_id',
        'corpus_id',
        'import_id',
        'file',
        'position',
        'line',
        'source',
        'target',
        'details',
        'detail',
        'reason',
      ])
      .expression(
        this.rowsOf(part)
          .where('dropped', 'is not', null)
          .$if(except !== undefined, (query) => query.where('dropped', '!=', except!))
          .select([
            sql.val(directionId).as('direction_id'),
            sql.val(part.corpusId).as('corpus_id'),
            sql.val(importId).as('import_id'),
            sql.val(part.file).as('file'),
            ...copied,
          ]),
      )
      .execute();
  }

  protected all() {
    return this.database.selectFrom('staged_rows').where('lot', '=', this.number);
  }

  protected kept() {
    return this.all().where('dropped', 'is', null);
  }

  /** The rows that the direction will hold, from this import or an earlier one. */
  protected keptOrHeld() {
    return this.all().where((row) =>
      row.or([row('dropped', 'is', null), row('dropped', '=', 'alreadyImported')]),
    );
  }

  protected rowsOf({ number, first, last }: StoredPart) {
    return this.all()
      .where((row) => row.between('position', first, last))
      .where('part', '=', number);
  }

  protected async dropWhere(reason: DropReason, detail: string, condition: Condition): Promise<void> {
    await this.database
      .updateTable('staged_rows')
      .set({ dropped: reason, detail })
      .where('lot', '=', this.number)
      .where('dropped', 'is', null)
      .where(condition)
      .execute();
  }
}

import { sql, type ExpressionBuilder } from 'kysely';
import type { Role } from '../contracts/roles.js';
import { sourceHash } from './hashes.js';
import { orderedHashes } from './order-repository.js';
import { inChunks } from './rows.js';
import { HELD_OUT_SPLITS, MEMORY_RANK, TEST_SPLITS } from './segment-repository.js';
import { StagedLot, type Lot, type StoredPart } from './staging-lot.js';
import type { Database, Split, Tables } from './tables.js';

/** The staged pairs that share one normalised source. */
export interface SourceGroup {
  sourceHash: string;
  size: number;
}

/** Larger groups are held out last: many near-copies of one sentence make a poor test. */
const SMALL_GROUP = 3;
const ONE_SIDED: readonly Split[] = ['pool', 'target-text'];
const RANKS: Partial<Record<Role, number>> = {
  pairs: MEMORY_RANK.imported,
  corrections: MEMORY_RANK.correction,
};

type Staged = ExpressionBuilder<Tables, 'staged_rows'>;

/** Whether the rows of a role reach the memory, and so are stored even where they cannot be trained on. */
export function feedsMemory(role: Role): boolean {
  return role in RANKS;
}

/** A staged lot of segments, beside those that its direction has. */
export class StagedSegments extends StagedLot {
  readonly #directionId: string;
  readonly #split: Split;

  constructor(database: Database, { number, role, directionId }: Lot) {
    super(database, number, role);
    this.#directionId = directionId;
    this.#split = role === 'corrections' ? 'pairs' : (role as Split);
  }

  /** Drops rows that an earlier import in this role brought, or that are in this role's set already. */
  dropImported(): Promise<void> {
    // A correction that repeats a pair still outranks the pair's rivals.
    const set = this.role === 'corrections' ? [] : [this.#split];
    return this.dropWhere('alreadyImported', 'An earlier import brought it.', (row) =>
      row.exists(
        this.#sameSource(row)
          .whereRef('segments.pair_hash', '=', 'staged_rows.pair_hash')
          .innerJoin('corpora', 'corpora.id', 'segments.corpus_id')
          .where((eb) =>
            eb.or([
              eb('corpora.role', '=', this.role),
              ...set.map((split) => eb('segments.split', '=', split)),
            ]),
          ),
      ),
    );
  }

  /** Drops rows that an earlier import found misaligned. Asked about them alone, the model might answer otherwise. */
  dropKnownMisaligned(): Promise<void> {
    const known = this.database
      .selectFrom('dropped_rows')
      .select(['source', 'target'])
      .where('direction_id', '=', this.#directionId)
      .where('reason', '=', 'misaligned')
      .$asTuple('source', 'target');
    return this.dropWhere('misaligned', 'An earlier import found it misaligned.', (row) =>
      row(row.refTuple('source', 'target'), 'in', known),
    );
  }

  /** Moves the dates of stored pairs on to those of the part's copies of them. Returns how many changed. */
  async renewDates(part: StoredPart, importedAt: string): Promise<number> {
    const copies = this.rowsOf(part)
      .where('dropped', '=', 'alreadyImported')
      .select(({ fn }) => [
        'source_hash',
        'pair_hash',
        fn.coalesce('changed_at', sql.val(importedAt)).as('date'),
      ])
      .as('copies');
    const { numUpdatedRows } = await this.database
      .updateTable('segments')
      .from(copies)
      .set((row) => ({ changed_at: row.ref('copies.date') }))
      .where('direction_id', '=', this.#directionId)
      .whereRef('segments.source_hash', '=', 'copies.source_hash')
      .whereRef('segments.pair_hash', '=', 'copies.pair_hash')
      .whereRef('segments.changed_at', '<', 'copies.date')
      .where('memory_rank', '=', RANKS[this.role]!)
      .executeTakeFirstOrThrow();
    return Number(numUpdatedRows);
  }

  async dropHeldOut(): Promise<void> {
    const detail = 'It is a near-copy of a test or validation segment.';
    const heldOut = this.#stored().where('split', 'in', HELD_OUT_SPLITS);
    if (!ONE_SIDED.includes(this.#split)) {
      await this.dropWhere('heldOut', 'It is a near-copy of a test or validation row of an order.', (row) =>
        row.and([
          row('split', 'is', null).or('split', '=', 'pairs'),
          row('source_hash', 'in', orderedHashes(this.database, this.#directionId, 'held out')),
        ]),
      );
    }
    if (this.role !== 'target-text') {
      return this.dropWhere('heldOut', detail, (row) =>
        row('source_hash', 'in', heldOut.select('source_hash')),
      );
    }
    for (const hashes of targetHashes(await heldOut.select('target').execute())) {
      await this.dropWhere('heldOut', detail, (row) => row('source_hash', 'in', hashes));
    }
  }

  dropLearned(): Promise<void> {
    const detail = 'A version was trained on a near-copy of it.';
    return this.dropWhere('alreadyTrainedOn', detail, (row) => this.#isLearned(row));
  }

  /** Sets aside the stored near-copies of the rows that the lot holds out, and returns how many there were. */
  async withholdNearCopies(): Promise<number> {
    const isTest = TEST_SPLITS.includes(this.#split);
    const heldOut = isTest ? this.kept() : this.kept().where('split', 'in', HELD_OUT_SPLITS);
    const withhold = this.database
      .updateTable('segments')
      .set({ split: 'withheld' })
      .where('direction_id', '=', this.#directionId);
    const results = await withhold
      .where('split', 'not in', [...TEST_SPLITS, 'withheld', 'target-text'])
      .where('source_hash', 'in', heldOut.select('source_hash'))
      .execute();
    for (const hashes of targetHashes(await heldOut.select('target').execute())) {
      results.push(
        ...(await withhold.where('split', '=', 'target-text').where('source_hash', 'in', hashes).execute()),
      );
    }
    return results.reduce((sum, { numUpdatedRows }) => sum + Number(numUpdatedRows), 0);
  }

  /** Takes near-copies of the lot's rows out of the memory, corrections aside. Returns how many there were. */
  async removeFromMemory(): Promise<number> {
    const { numUpdatedRows } = await this.database
      .updateTable('segments')
      .set({ memory_rank: MEMORY_RANK.none })
      .where('direction_id', '=', this.#directionId)
      .where('memory_rank', '=', MEMORY_RANK.imported)
      .where('source_hash', 'in', this.keptOrHeld().select('source_hash'))
      .executeTakeFirstOrThrow();
    return Number(numUpdatedRows);
  }

  /** The kept rows by the set that an order has given them; `free` for those that none has. */
  async countBySet(): Promise<Partial<Record<Split | 'free', number>>> {
    const rows = await this.kept()
      .select(({ fn }) => ['split', fn.countAll().as('rows')])
      .groupBy('split')
      .execute();
    return Object.fromEntries(rows.map((row) => [row.split ?? 'free', Number(row.rows)]));
  }

  /** Groups of staged pairs whose source is in no stored pair or order: small ones first, otherwise as if at random. */
  async freshGroups(limit: number): Promise<SourceGroup[]> {
    const rows = await this.kept()
      .select(({ fn }) => ['source_hash', fn.countAll().as('size')])
      .where((row) => {
        const isPaired = row.exists(this.#sameSource(row).where('segments.split', 'not in', ONE_SIDED));
        return row.not(row.or([isPaired, this.#isLearned(row)]));
      })
      .where('source_hash', 'not in', orderedHashes(this.database, this.#directionId, 'any'))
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
        .where('lot', '=', this.number)
        .where('source_hash', 'in', chunk)
        .execute();
    }
  }

  /** Stores the part's rows at their staged positions plus `offset`. */
  async store(part: StoredPart, offset: number, importedAt: string): Promise<void> {
    const copied = ['source', 'target', 'source_hash', 'pair_hash', 'details'] as const;
    await this.database
      .insertInto('segments')
      .columns(['direction_id', 'corpus_id', 'position', 'split', 'memory_rank', 'changed_at', ...copied])
      .expression(
        this.rowsOf(part)
          .where((row) =>
            row.or([
              row('dropped', 'is', null),
              ...(feedsMemory(this.role) ? [row('dropped', '=', 'heldOut')] : []),
            ]),
          )
          .select(({ eb, fn }) => [
            sql.val(this.#directionId).as('direction_id'),
            sql.val(part.corpusId).as('corpus_id'),
            eb('position', '+', offset).as('position'),
            sql`case when dropped is null then coalesce(split, ${this.#split}) else 'withheld' end`.as(
              'split',
            ),
            this.#rank().as('memory_rank'),
            fn.coalesce('changed_at', sql.val(importedAt)).as('changed_at'),
            ...copied,
          ]),
      )
      .execute();
  }

  #rank() {
    if (this.role !== 'pairs') return sql.lit(RANKS[this.role] ?? MEMORY_RANK.none);
    const ownTest = this.database
      .selectFrom('segments')
      .innerJoin('corpora', 'corpora.id', 'segments.corpus_id')
      .select('segments.source_hash')
      .where('segments.direction_id', '=', this.#directionId)
      .where('segments.split', '=', 'test')
      .where('corpora.role', '=', 'test');
    return sql`case when dropped is not null and source_hash in ${ownTest}
      then ${sql.lit(MEMORY_RANK.none)} else ${sql.lit(MEMORY_RANK.imported)} end`;
  }

  #stored() {
    return this.database.selectFrom('segments').where('direction_id', '=', this.#directionId);
  }

  #sameSource(row: Staged) {
    return row
      .selectFrom('segments')
      .select('segments.source_hash')
      .where('segments.direction_id', '=', this.#directionId)
      .whereRef('segments.source_hash', '=', 'staged_rows.source_hash');
  }

  #isLearned(row: Staged) {
    return row.exists(
      row
        .selectFrom('learned_sources')
        .select('learned_sources.source_hash')
        .where('learned_sources.direction_id', '=', this.#directionId)
        .whereRef('learned_sources.source_hash', '=', 'staged_rows.source_hash'),
    );
  }
}

/** In groups that fit one statement. A row of target text has the hash of its target as its `source_hash`. */
function targetHashes(rows: readonly { target: string }[]): Iterable<string[]> {
  return inChunks(
    rows.map(({ target }) => sourceHash(target)),
    10_000,
  );
}

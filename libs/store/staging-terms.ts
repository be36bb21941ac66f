import { sql } from 'kysely';
import { StagedLot, type Lot, type StoredPart } from './staging-lot.js';
import type { Database } from './tables.js';

/** A staged glossary or do-not-translate list, beside the terms that its direction has. */
export class StagedTerms extends StagedLot {
  readonly #directionId: string;

  constructor(database: Database, { number, role, directionId }: Lot) {
    super(database, number, role);
    this.#directionId = directionId;
  }

  /**
   * Where the lot gives a source a preferred target, takes away that source's preferred targets that the lot does not
   * list, and returns how many. They are listed as dropped, at the import's positions after `offset`. A file that
   * `isRepeated` speaks only for the sources to which it still adds something.
   */
  async retireReplaced(options: { importId: string; offset: number; isRepeated: boolean }): Promise<number> {
    const { importId, offset, isRepeated } = options;
    const listed = this.keptOrHeld();
    const deciding = (isRepeated ? this.kept() : listed).where('status', '=', 'preferred');
    const replaced = this.#stored()
      .where('status', '=', 'preferred')
      .where('source', 'in', deciding.select('source'))
      .where((term) =>
        term(
          term.refTuple('source', 'target'),
          'not in',
          listed.select(['source', 'target']).$asTuple('source', 'target'),
        ),
      );
    await this.database
      .insertInto('dropped_rows')
      .columns([
        'direction_id',
        'corpus_id',
        'source',
        'target',
        'details',
        'import_id',
        'position',
        'file',
        'reason',
        'detail',
      ])
      .expression(
        replaced.select((term) => [
          'direction_id',
          'corpus_id',
          'source',
          'target',
          'details',
          sql.val(importId).as('import_id'),
          sql`${offset} + row_number() over (order by position)`.as('position'),
          term.selectFrom('corpora').select('name').whereRef('corpora.id', '=', 'terms.corpus_id').as('file'),
          sql.val('retired').as('reason'),
          sql.val('A later glossary prefers another target.').as('detail'),
        ]),
      )
      .execute();
    const { numDeletedRows } = await this.database
      .deleteFrom('terms')
      .where('direction_id', '=', this.#directionId)
      .where('position', 'in', replaced.select('position'))
      .executeTakeFirstOrThrow();
    return Number(numDeletedRows);
  }

  /** Drops the rows that the direction has already, and makes way for those that bring a term a new status. */
  async dropImported(): Promise<void> {
    const stored = this.#stored()
      .select(['source', 'target', 'status'])
      .$asTuple('source', 'target', 'status');
    await this.dropWhere('alreadyImported', 'The direction has this term already.', (row) =>
      row(row.refTuple('source', 'target', 'status'), 'in', stored),
    );
    await this.database
      .deleteFrom('terms')
      .where('direction_id', '=', this.#directionId)
      .where((term) =>
        term(
          term.refTuple('source', 'target'),
          'in',
          this.kept().select(['source', 'target']).$asTuple('source', 'target'),
        ),
      )
      .execute();
  }

  async store(part: StoredPart): Promise<void> {
    const { last } = await this.#stored()
      .select(({ fn }) => fn.max<number | null>('position').as('last'))
      .executeTakeFirstOrThrow();
    const copied = ['source', 'target', 'status', 'details'] as const;
    await this.database
      .insertInto('terms')
      .columns(['direction_id', 'corpus_id', 'position', ...copied])
      .expression(
        this.rowsOf(part)
          .where('dropped', 'is', null)
          .select(({ eb }) => [
            sql.val(this.#directionId).as('direction_id'),
            sql.val(part.corpusId).as('corpus_id'),
            eb('position', '+', (last ?? 0) + 1 - part.first).as('position'),
            ...copied,
          ]),
      )
      .execute();
  }

  #stored() {
    return this.database.selectFrom('terms').where('direction_id', '=', this.#directionId);
  }
}

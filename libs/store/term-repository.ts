import type { Term } from '../foundation/terms.js';
import { inChunks } from './rows.js';
import type { Database } from './tables.js';

export interface StoredTerm extends Term {
  position: number;
}

export class TermRepository {
  constructor(private readonly database: Database) {}

  /** In the order in which they came. */
  list(directionId: string): Promise<Term[]> {
    return this.of(directionId).select(['source', 'target', 'status']).execute();
  }

  listStored(directionId: string): Promise<StoredTerm[]> {
    return this.of(directionId).select(['position', 'source', 'target', 'status']).execute();
  }

  /** Call it in a transaction that has locked the direction and raises its revision. */
  async add(directionId: string, corpusId: string, terms: readonly Term[]): Promise<void> {
    const { last } = await this.database
      .selectFrom('terms')
      .select(({ fn }) => fn.max<number | null>('position').as('last'))
      .where('direction_id', '=', directionId)
      .executeTakeFirstOrThrow();
    const rows = terms.map(({ source, target, status }, index) => ({
      direction_id: directionId,
      position: (last ?? 0) + index + 1,
      corpus_id: corpusId,
      source,
      target,
      status,
    }));
    for (const chunk of inChunks(rows)) await this.database.insertInto('terms').values(chunk).execute();
  }

  async remove(directionId: string, terms: readonly StoredTerm[]): Promise<void> {
    for (const chunk of inChunks(terms.map(({ position }) => position))) {
      await this.database
        .deleteFrom('terms')
        .where('direction_id', '=', directionId)
        .where('position', 'in', chunk)
        .execute();
    }
  }

  private of(directionId: string) {
    return this.database.selectFrom('terms').where('direction_id', '=', directionId).orderBy('position');
  }
}

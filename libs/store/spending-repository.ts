import type { Database } from './tables.js';

export interface LedgerEntry {
  kind: 'compute' | 'words';
  quantity: number;
  micros: number;
  /** The first version that the entry went into; null while none has been made since. */
  version: number | null;
}

export interface OrderTotals {
  onOrder: { words: number; micros: number };
  /** Those of the words on order that will be trained on. */
  pairWordsOnOrder: number;
  postEdit: { edits: number; words: number } | null;
}

/** What a report reads of the ledger and the orders. It writes nothing. */
export class SpendingRepository {
  constructor(private readonly database: Database) {}

  /** An entry belongs to the version that it trained or scored, or else to the first one begun after it. */
  async entries(directionId: string): Promise<LedgerEntry[]> {
    const rows = await this.database
      .selectFrom('ledger')
      .leftJoin('trainings as own', 'own.id', 'ledger.operation_id')
      .select(['ledger.kind', 'ledger.quantity', 'ledger.micros', 'own.version'])
      .select((row) =>
        row
          .selectFrom('versions')
          .innerJoin('trainings as later', 'later.id', 'versions.training_id')
          .select(({ fn }) => fn.min<number | null>('versions.number').as('first'))
          .where('versions.direction_id', '=', directionId)
          .whereRef('later.created_at', '>=', 'ledger.created_at')
          .as('next'),
      )
      .where('ledger.direction_id', '=', directionId)
      .execute();
    return rows.map(({ kind, quantity, micros, version, next }) => ({
      kind,
      quantity,
      micros: Number(micros),
      version: version ?? next,
    }));
  }

  async orderTotals(directionId: string): Promise<OrderTotals> {
    const groups = await this.rowsOf(directionId)
      .select(({ fn }) => [
        'state',
        'split',
        fn.sum('words').as('words'),
        fn.sum('micros').as('micros'),
        fn.sum('edits').as('edits'),
        fn.sum('edited_words').as('editedWords'),
      ])
      .groupBy(['state', 'split'])
      .execute();
    const sum = (some: typeof groups, column: 'words' | 'micros' | 'edits' | 'editedWords') =>
      some.reduce((total, group) => total + Number(group[column]), 0);
    const open = groups.filter(({ state }) => state === 'ordered');
    const openPairs = open.filter(({ split }) => split === 'pairs');
    const editedWords = sum(groups, 'editedWords');
    return {
      onOrder: { words: sum(open, 'words'), micros: sum(open, 'micros') },
      pairWordsOnOrder: sum(openPairs, 'words'),
      postEdit: editedWords > 0 ? { edits: sum(groups, 'edits'), words: editedWords } : null,
    };
  }

  /** At most `limit` of the sources that a strategy picked, in the order of their hashes: as good as random. */
  async samplePicked(directionId: string, limit: number): Promise<string[]> {
    const rows = await this.rowsOf(directionId)
      .select('source')
      .where('split', '=', 'pairs')
      .orderBy('source_hash')
      .limit(limit)
      .execute();
    return rows.map(({ source }) => source);
  }

  private rowsOf(directionId: string) {
    return this.database
      .selectFrom('order_rows')
      .where('direction_id', '=', directionId)
      .where('state', '!=', 'cancelled');
  }
}

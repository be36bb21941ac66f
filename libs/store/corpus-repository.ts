import type { CorpusView, DroppedPlace } from '../contracts/corpora.js';
import type { DropReason } from '../contracts/import-counts.js';
import { isTermRole, type ExportRole, type Role } from '../contracts/roles.js';
import type { DroppedRow } from '../formats/dropped-rows.js';
import type { Row } from '../formats/units.js';
import { inPages, newId, now, withDetails } from './rows.js';
import { MEMORY_RANK } from './segment-repository.js';
import type { Database } from './tables.js';
import { REPLACED_RANK } from './withholding-repository.js';

export interface NewCorpus {
  directionId: string;
  name: string;
  role: Role;
  digest: string;
}

/** The dropped rows of one import, or of all imports into one direction. */
export type DroppedScope = { import_id: string } | { direction_id: string };

type RowSet = Exclude<ExportRole, 'dropped'>;

/** The corpora of a direction, and their rows as they came. */
export class CorpusRepository {
  constructor(private readonly database: Database) {}

  /** A file that is imported again in the same role goes to the corpus that it has. */
  async open({ directionId, name, role, digest }: NewCorpus): Promise<{ id: string; isNew: boolean }> {
    const corpus = { direction_id: directionId, role, digest };
    const found = await this.database
      .selectFrom('corpora')
      .select('id')
      .where((row) => row.and(corpus))
      .executeTakeFirst();
    if (found) return { id: found.id, isNew: false };
    const id = newId();
    await this.database
      .insertInto('corpora')
      .values({ ...corpus, id, name, created_at: now() })
      .execute();
    return { id, isNew: true };
  }

  /** Oldest first. */
  async list(directionId: string): Promise<Omit<CorpusView, 'domain' | 'from' | 'to'>[]> {
    const countIn = async (table: 'segments' | 'terms' | 'dropped_rows') => {
      const counts = await this.database
        .selectFrom(table)
        .select(({ fn }) => ['corpus_id', fn.countAll().as('rows')])
        .where('direction_id', '=', directionId)
        .groupBy('corpus_id')
        .execute();
      return new Map(counts.map(({ corpus_id, rows }) => [corpus_id, Number(rows)]));
    };
    const [segments, terms, dropped] = [
      await countIn('segments'),
      await countIn('terms'),
      await countIn('dropped_rows'),
    ];
    const corpora = await this.database
      .selectFrom('corpora')
      .select(['id', 'name', 'role', 'created_at as createdAt'])
      .where('direction_id', '=', directionId)
      .orderBy('created_at')
      .orderBy('name')
      .execute();
    return corpora.map((corpus) => ({
      ...corpus,
      rows: segments.get(corpus.id) ?? terms.get(corpus.id) ?? 0,
      dropped: dropped.get(corpus.id) ?? 0,
    }));
  }

  async count(directionId: string, set: RowSet): Promise<number> {
    const { rows } = isTermRole(set)
      ? await this.terms(directionId, set)
          .select(({ fn }) => fn.countAll().as('rows'))
          .executeTakeFirstOrThrow()
      : await this.segments(directionId, set)
          .select(({ fn }) => fn.countAll().as('rows'))
          .executeTakeFirstOrThrow();
    return Number(rows);
  }

  /** In the order of import, a page at a time. Segments that come after `lastPosition` are left out. */
  rows(directionId: string, set: RowSet, lastPosition: number): AsyncIterable<Row[]> {
    return inPages(async (after, limit): Promise<(Row & { position: number })[]> => {
      if (isTermRole(set)) {
        const page = await this.terms(directionId, set)
          .select(['position', 'source', 'target', 'status', 'details'])
          .where('position', '>', after)
          .orderBy('position')
          .limit(limit)
          .execute();
        return page.map(withDetails);
      }
      const page = await this.segments(directionId, set)
        .select(['position', 'source', 'target', 'changed_at as changedAt', 'details'])
        .where((row) => row.between('position', after + 1, lastPosition))
        .orderBy('position')
        .limit(limit)
        .execute();
      return page.map(withDetails);
    });
  }

  async countDropped(scope: DroppedScope): Promise<number> {
    const query = this.dropped(scope).select(({ fn }) => fn.countAll().as('rows'));
    return Number((await query.executeTakeFirstOrThrow()).rows);
  }

  /** Import by import, in their files' order. */
  async *droppedRows(scope: DroppedScope): AsyncIterable<DroppedRow[]> {
    const imports = await this.database
      .selectFrom('imports')
      .select('id')
      .where('id', 'in', this.dropped(scope).select('import_id'))
      .orderBy('created_at')
      .execute();
    for (const { id } of imports) {
      yield* inPages(async (after, limit) => {
        const page = await this.dropped(scope)
          .innerJoin('directions', 'directions.id', 'direction_id')
          .select(['position', 'file', 'line', 'reason', 'detail', 'source', 'target', 'details'])
          .select(['source_language as from', 'target_language as to'])
          .where('import_id', '=', id)
          .where('position', '>', after)
          .orderBy('position')
          .limit(limit)
          .execute();
        return page.map(withDetails);
      });
    }
  }

  /** The first few places at which an import dropped a unit for `reason`. */
  firstDropped(importId: string, reason: DropReason, limit: number): Promise<DroppedPlace[]> {
    const place = ['file', 'line', 'reason', 'detail'] as const;
    return this.dropped({ import_id: importId })
      .select(place)
      .where('reason', '=', reason)
      .groupBy(place)
      .orderBy(({ fn }) => fn.min('position'))
      .limit(limit)
      .execute();
  }

  /** Makes way for the list of a new import of the same file. */
  async clearDropped(corpusId: string, except: readonly DroppedPlace['reason'][]): Promise<void> {
    await this.database
      .deleteFrom('dropped_rows')
      .where('corpus_id', '=', corpusId)
      .where('reason', 'not in', except)
      .execute();
  }

  /** A memory that is exported anew each month would otherwise be listed, nearly whole, once for each month. */
  async clearAlreadyImported(directionId: string, role: Role): Promise<void> {
    const corpora = this.database
      .selectFrom('corpora')
      .select('id')
      .where('direction_id', '=', directionId)
      .where('role', '=', role);
    await this.database
      .deleteFrom('dropped_rows')
      .where('corpus_id', 'in', corpora)
      .where('reason', '=', 'alreadyImported')
      .execute();
  }

  private dropped(scope: DroppedScope) {
    return this.database.selectFrom('dropped_rows').where((row) => row.and(scope));
  }

  private terms(directionId: string, role: 'glossary' | 'do-not-translate') {
    return this.database
      .selectFrom('terms')
      .where('direction_id', '=', directionId)
      .where('status', role === 'glossary' ? '!=' : '=', 'keep');
  }

  private segments(directionId: string, set: Exclude<RowSet, 'glossary' | 'do-not-translate'>) {
    const pairCorpora = this.database.selectFrom('corpora').select('id').where('role', '=', 'pairs');
    return this.database
      .selectFrom('segments')
      .where('direction_id', '=', directionId)
      .where((row) => {
        const isCorrection = row('memory_rank', '=', MEMORY_RANK.correction);
        if (set === 'corrections') return isCorrection;
        return set === 'memory'
          ? row.or([
              isCorrection,
              row('corpus_id', 'in', pairCorpora).and('memory_rank', '!=', REPLACED_RANK),
            ])
          : row('split', '=', set);
      });
  }
}

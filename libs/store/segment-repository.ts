import { createHash } from 'node:crypto';
import type { ExportRole, Role } from '../contracts/roles.js';
import type { Pair } from '../foundation/pairs.js';
import { sourceHash } from './hashes.js';
import { inChunks } from './rows.js';
import type { Database, Split } from './tables.js';

const PAGE_ROWS = 5000;

export const TEST_SPLITS: readonly Split[] = ['test', 'general-test'];
export const HELD_OUT_SPLITS: readonly Split[] = [...TEST_SPLITS, 'validation'];

export interface Segment extends Pair {
  position: number;
}

export class SegmentRepository {
  constructor(private readonly database: Database) {}

  async totals(directionId: string): Promise<Record<ExportRole, number>> {
    const rows = await this.of(directionId)
      .select(({ fn }) => ['split', fn.countAll().as('count')])
      .groupBy('split')
      .execute();
    const totals = { pairs: 0, validation: 0, test: 0, general: 0, 'general-test': 0 };
    for (const { split, count } of rows) if (split !== 'withheld') totals[split] = Number(count);
    return totals;
  }

  async hasCorpus(directionId: string, role: Role): Promise<boolean> {
    const corpora = this.database.selectFrom('corpora').select('id').where('direction_id', '=', directionId);
    return (await corpora.where('role', '=', role).limit(1).executeTakeFirst()) !== undefined;
  }

  /** 0 for a direction with no segments. Every later segment gets a higher position. */
  async lastPosition(directionId: string, split?: Split): Promise<number> {
    const query = this.of(directionId).select(({ fn }) => fn.max<number | null>('position').as('last'));
    const { last } = await (split ? query.where('split', '=', split) : query).executeTakeFirstOrThrow();
    return last ?? 0;
  }

  /** In the order of import, a page at a time. */
  async *pages(directionId: string, split: Split, lastPosition: number): AsyncIterable<Segment[]> {
    for (let after = 0; ;) {
      const page = await this.of(directionId)
        .select(['position', 'source', 'target'])
        .where('split', '=', split)
        .where('position', '>', after)
        .where('position', '<=', lastPosition)
        .orderBy('position')
        .limit(PAGE_ROWS)
        .execute();
      if (page.length === 0) return;
      yield page;
      after = page.at(-1)!.position;
    }
  }

  async list(directionId: string, split: Split, lastPosition: number): Promise<Segment[]> {
    const segments = [];
    for await (const page of this.pages(directionId, split, lastPosition)) segments.push(...page);
    return segments;
  }

  /** At most `limit` segments in the order of their hashes: as good as random, and the same every time. */
  sample(directionId: string, split: Split, lastPosition: number, limit: number): Promise<Pair[]> {
    return this.of(directionId)
      .select(['source', 'target'])
      .where('split', '=', split)
      .where('position', '<=', lastPosition)
      .orderBy('pair_hash')
      .limit(limit)
      .execute();
  }

  /** Equal for equal text in equal order. */
  async fingerprint(directionId: string, splits: readonly Split[], lastPosition: number): Promise<string> {
    const digest = createHash('sha256');
    for (const split of splits) {
      for await (const page of this.pages(directionId, split, lastPosition)) {
        for (const { source, target } of page) digest.update(JSON.stringify([split, source, target]));
      }
    }
    return digest.digest('hex');
  }

  /** Those of `pairs` whose source has no near-copy in a test or validation set. */
  async withoutHeldOut(directionId: string, pairs: readonly Pair[]): Promise<Pair[]> {
    const rows = await this.of(directionId)
      .select('source_hash')
      .where('split', 'in', HELD_OUT_SPLITS)
      .execute();
    const heldOut = new Set(rows.map((row) => row.source_hash));
    return pairs.filter((pair) => !heldOut.has(sourceHash(pair.source)));
  }

  /** Those of `pairs` whose source no version was trained on. */
  async withoutLearned(directionId: string, pairs: readonly Pair[]): Promise<Pair[]> {
    const unseen = [];
    for (const chunk of inChunks(pairs)) {
      const hashes = chunk.map((pair) => sourceHash(pair.source));
      const rows = await this.learned(directionId).where('source_hash', 'in', hashes).execute();
      const learned = new Set(rows.map((row) => row.source_hash));
      unseen.push(...chunk.filter((_, index) => !learned.has(hashes[index]!)));
    }
    return unseen;
  }

  /** Bars the sources of `pairs` from every test, including one that was imported while they were trained on. */
  async markLearned(directionId: string, pairs: readonly Pair[]): Promise<void> {
    for (const chunk of inChunks(pairs)) {
      await this.database
        .insertInto('learned_sources')
        .values(chunk.map((pair) => ({ direction_id: directionId, source_hash: sourceHash(pair.source) })))
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
    await this.database
      .updateTable('segments')
      .set({ split: 'withheld' })
      .where('direction_id', '=', directionId)
      .where('split', 'in', TEST_SPLITS)
      .where('source_hash', 'in', this.learned(directionId))
      .execute();
  }

  private of(directionId: string) {
    return this.database.selectFrom('segments').where('direction_id', '=', directionId);
  }

  private learned(directionId: string) {
    return this.database
      .selectFrom('learned_sources')
      .select('source_hash')
      .where('direction_id', '=', directionId);
  }
}

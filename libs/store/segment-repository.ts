import { createHash } from 'node:crypto';
import { SEGMENT_SETS, type Role, type SegmentSet } from '../contracts/roles.js';
import type { Pair } from '../foundation/pairs.js';
import { pairHash, sourceHash } from './hashes.js';
import { orderedHashes } from './order-repository.js';
import { inChunks, inPages, newId, now } from './rows.js';
import type { Database, Split } from './tables.js';

export const TEST_SPLITS: readonly Split[] = ['test', 'general-test'];
export const HELD_OUT_SPLITS: readonly Split[] = [...TEST_SPLITS, 'validation'];
export const TRANSLATED_SPLITS: readonly Split[] = ['pairs', ...HELD_OUT_SPLITS];

/** Where two of the memory's pairs match alike, the higher rank wins. */
export const MEMORY_RANK = { none: 0, imported: 1, correction: 2 } as const;

export interface Segment extends Pair {
  position: number;
}

export interface HashedSource {
  position: number;
  source: string;
  hash: string;
}

export class SegmentRepository {
  constructor(private readonly database: Database) {}

  async totals(directionId: string): Promise<Record<SegmentSet, number>> {
    const rows = await this.of(directionId)
      .select(({ fn }) => ['split', fn.countAll().as('count')])
      .groupBy('split')
      .execute();
    const totals = Object.fromEntries(SEGMENT_SETS.map((set) => [set, 0])) as Record<SegmentSet, number>;
    for (const { split, count } of rows) if (split !== 'withheld') totals[split] = Number(count);
    return totals;
  }

  async hasCorpus(directionId: string, role: Role): Promise<boolean> {
    const corpora = this.database.selectFrom('corpora').select('id').where('direction_id', '=', directionId);
    return (await corpora.where('role', '=', role).limit(1).executeTakeFirst()) !== undefined;
  }

  /**
   * The id of the corpus that collects the rows of `role` that come one by one, not in a file. Call it in a
   * transaction that has locked the direction.
   */
  async runningCorpus(directionId: string, role: Role): Promise<string> {
    const corpus = { direction_id: directionId, role, digest: '' };
    const found = await this.database
      .selectFrom('corpora')
      .select('id')
      .where((row) => row.and(corpus))
      .executeTakeFirst();
    if (found) return found.id;
    const id = newId();
    await this.database
      .insertInto('corpora')
      .values({ ...corpus, id, name: role, created_at: now() })
      .execute();
    return id;
  }

  /**
   * Files a correction as the newest for its source. It is `trained` on unless that source is a near-copy of a
   * held-out one, stored or on order. Call it in a transaction that has locked the direction and raises its revision.
   */
  async addCorrection(directionId: string, { source, target }: Pair): Promise<{ trained: boolean }> {
    const hashes = { source_hash: sourceHash(source), pair_hash: pairHash({ source, target }) };
    const alike = await this.of(directionId)
      .select(['memory_rank', 'changed_at'])
      .where('source_hash', '=', hashes.source_hash)
      .execute();
    const corrections = alike.filter((row) => row.memory_rank === MEMORY_RANK.correction);
    // Later than each rival, even one of the same millisecond or with a date in the future.
    const time = corrections.reduce(
      (last, row) => Math.max(last, Date.parse(row.changed_at) + 1),
      Date.now(),
    );
    const changed_at = new Date(time).toISOString();
    const heldOut = this.heldOut(directionId).where('source_hash', '=', hashes.source_hash);
    const trained = (await heldOut.executeTakeFirst()) === undefined;
    await this.database
      .insertInto('segments')
      .values({
        direction_id: directionId,
        position: (await this.reservePositions(directionId, 1)) + 1,
        corpus_id: await this.runningCorpus(directionId, 'corrections'),
        split: trained ? 'pairs' : 'withheld',
        source,
        target,
        ...hashes,
        memory_rank: MEMORY_RANK.correction,
        changed_at,
      })
      .execute();
    return { trained };
  }

  /** Sets `count` new positions aside, and returns the one before the first. */
  async reservePositions(directionId: string, count: number): Promise<number> {
    const { last_position } = await this.database
      .updateTable('directions')
      .set((row) => ({ last_position: row('last_position', '+', count) }))
      .where('id', '=', directionId)
      .returning('last_position')
      .executeTakeFirstOrThrow();
    return last_position - count;
  }

  /** 0 for a direction with no segments. Every later segment gets a higher position. */
  async lastPosition(directionId: string, split?: Split): Promise<number> {
    const query = this.of(directionId).select(({ fn }) => fn.max<number | null>('position').as('last'));
    const { last } = await (split ? query.where('split', '=', split) : query).executeTakeFirstOrThrow();
    return last ?? 0;
  }

  /** In the order of import, a page at a time. */
  pages(directionId: string, split: Split, lastPosition: number): AsyncIterable<Segment[]> {
    return inPages((after, limit) =>
      this.of(directionId)
        .select(['position', 'source', 'target'])
        .where('split', '=', split)
        .where('position', '>', after)
        .where('position', '<=', lastPosition)
        .orderBy('position')
        .limit(limit)
        .execute(),
    );
  }

  async list(directionId: string, split: Split, lastPosition: number): Promise<Segment[]> {
    const segments = [];
    for await (const page of this.pages(directionId, split, lastPosition)) segments.push(...page);
    return segments;
  }

  /** Sources alone, with the hash that their near-copies share. In the order of import, a page at a time. */
  sources(directionId: string, split: Split): AsyncIterable<HashedSource[]> {
    return inPages((after, limit) =>
      this.of(directionId)
        .select(['position', 'source', 'source_hash as hash'])
        .where('split', '=', split)
        .where('position', '>', after)
        .orderBy('position')
        .limit(limit)
        .execute(),
    );
  }

  async count(directionId: string, splits: readonly Split[]): Promise<number> {
    const query = this.of(directionId).select(({ fn }) => fn.countAll().as('count'));
    return Number((await query.where('split', 'in', splits).executeTakeFirstOrThrow()).count);
  }

  /** Whether each is still in the pool, with no near-copy among the pairs or held out. */
  async areUntranslated(directionId: string, positions: readonly number[]): Promise<boolean> {
    for (const chunk of inChunks(positions)) {
      const own = await this.of(directionId)
        .select(['source_hash', 'split'])
        .where('position', 'in', chunk)
        .execute();
      const hashes = own.filter(({ split }) => split === 'pool').map((row) => row.source_hash);
      if (hashes.length < chunk.length) return false;
      const alike = await this.of(directionId).select('split').where('source_hash', 'in', hashes).execute();
      if (alike.some(({ split }) => TRANSLATED_SPLITS.includes(split))) return false;
    }
    return true;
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

  /** Those of `pairs` whose source has no near-copy in a test or validation set, or on order for one. */
  async withoutHeldOut(directionId: string, pairs: readonly Pair[]): Promise<Pair[]> {
    const rows = await this.heldOut(directionId).execute();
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

  private heldOut(directionId: string) {
    const stored = this.of(directionId).select('source_hash').where('split', 'in', HELD_OUT_SPLITS);
    const all = stored.unionAll(orderedHashes(this.database, directionId, 'held out'));
    return this.database.selectFrom(all.as('held_out')).select('source_hash');
  }

  private learned(directionId: string) {
    return this.database
      .selectFrom('learned_sources')
      .select('source_hash')
      .where('direction_id', '=', directionId);
  }
}

import { sql } from 'kysely';
import type { Pair } from '../foundation/pairs.js';
import type { MemoryEntry } from '../memory/shard.js';
import { memoryKey } from '../text/matching.js';
import { sourceHash, textHash } from './hashes.js';
import { inChunks, inPages } from './rows.js';
import { MEMORY_RANK } from './segment-repository.js';
import type { Database } from './tables.js';

/** The positions above `after`, up to and including `last`. */
export interface PositionRange {
  after: number;
  last: number;
}

/** A pair of the memory that has the same source as a correction. */
export interface Rival extends Pair {
  position: number;
  isCorrection: boolean;
  isTrained: boolean;
}

/** The segments that a direction's memory offers. */
export class MemoryRepository {
  constructor(private readonly database: Database) {}

  entries(directionId: string, range: PositionRange): Promise<MemoryEntry[]> {
    return this.within(directionId, range)
      .select(['position', 'source', 'memory_rank as rank', 'changed_at as changedAt'])
      .execute();
  }

  /** Changes when an entry of the range comes, goes or changes its standing; null where there are none. */
  async digest(directionId: string, range: PositionRange): Promise<string | null> {
    const row = sql`concat_ws(' ', position, memory_rank, changed_at, pair_hash)`;
    const { rows } = await this.within(directionId, range)
      .select(sql<string | null>`string_agg(${row}, ' ' order by position)`.as('rows'))
      .executeTakeFirstOrThrow();
    return rows && textHash(rows);
  }

  /** By position. One that has left the memory is absent. */
  async pairsAt(directionId: string, positions: readonly number[]): Promise<Map<number, Pair>> {
    const pairs = new Map<number, Pair>();
    for (const chunk of inChunks(positions)) {
      const rows = await this.of(directionId)
        .select(['position', 'source', 'target'])
        .where('position', 'in', chunk)
        .execute();
      for (const { position, source, target } of rows) pairs.set(position, { source, target });
    }
    return pairs;
  }

  /** About `share` of the training and validation pairs, spread over all positions and the same every time. */
  async *sample(directionId: string, share: number): AsyncIterable<Pair[]> {
    // Steps of about the golden ratio round a circle, so that no period in the order of the rows is met.
    const isSampled = sql<boolean>`(cast(position as bigint) * 40507) % 65536 < ${Math.ceil(Math.min(share, 1) * 65536)}`;
    for (const split of ['pairs', 'validation'] as const) {
      yield* inPages((after, limit) =>
        this.database
          .selectFrom('segments')
          .select(['position', 'source', 'target'])
          .where((row) => row.and({ direction_id: directionId, split }))
          .where('position', '>', after)
          .where(isSampled)
          .orderBy('position')
          .limit(limit)
          .execute(),
      );
    }
  }

  /** The exact matches of `source`, the winner first. */
  async rivals(directionId: string, source: string): Promise<Rival[]> {
    const key = memoryKey(source);
    const nearCopies = await this.of(directionId)
      .select(['position', 'source', 'target', 'split', 'memory_rank'])
      .where('source_hash', '=', sourceHash(source))
      .orderBy('memory_rank', 'desc')
      .orderBy('changed_at', 'desc')
      .orderBy('position', 'desc')
      .execute();
    return nearCopies
      .filter((row) => memoryKey(row.source) === key)
      .map(({ split, memory_rank, ...row }) => ({
        ...row,
        isCorrection: memory_rank === MEMORY_RANK.correction,
        isTrained: split === 'pairs',
      }));
  }

  /**
   * Takes the rivals of a correction out of training, before it is filed. Where it goes back to an earlier
   * correction, that one leaves the memory too, so that the wording is filed anew and the next training sees it.
   */
  async supersede(directionId: string, rivals: readonly Rival[], { source, target }: Pair): Promise<void> {
    const trained = rivals.filter(({ isTrained }) => isTrained);
    const repeated = rivals.filter(
      (one) => one.isCorrection && one.source === source && one.target === target,
    );
    const changes = [
      [trained, { split: 'withheld' }],
      [repeated, { memory_rank: MEMORY_RANK.none }],
    ] as const;
    for (const [rows, change] of changes) {
      for (const chunk of inChunks(rows.map(({ position }) => position))) {
        await this.database
          .updateTable('segments')
          .set(change)
          .where('direction_id', '=', directionId)
          .where('position', 'in', chunk)
          .execute();
      }
    }
  }

  private within(directionId: string, { after, last }: PositionRange) {
    return this.of(directionId).where('position', '>', after).where('position', '<=', last);
  }

  private of(directionId: string) {
    return this.database
      .selectFrom('segments')
      .where('direction_id', '=', directionId)
      .where('memory_rank', '>', MEMORY_RANK.none);
  }
}

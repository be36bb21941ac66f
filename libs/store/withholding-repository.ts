import type { Role } from '../contracts/roles.js';
import { memoryKey } from '../text/matching.js';
import { sourceHash } from './hashes.js';
import { orderedHashes } from './order-repository.js';
import { inChunks } from './rows.js';
import { HELD_OUT_SPLITS, MEMORY_RANK } from './segment-repository.js';
import type { Database, Split, Tables } from './tables.js';

type Change = Pick<Tables['segments'], 'position' | 'split' | 'memory_rank'>;
type NearCopy = Change & { source: string; role: Role };

/** Of a delivered translation that a later one has replaced. It is kept only so that an erasure can trace it. */
export const REPLACED_RANK = -1;

/** Where the rows of a role go while nothing stands in their way. A test row that was withheld stays so. */
const OWN_SPLITS: Partial<Record<Role, Split>> = {
  pairs: 'pairs',
  corrections: 'pairs',
  general: 'general',
  pool: 'pool',
};

/**
 * Sets a segment aside while a correction overrules it or a near-copy is held out or on order to be, and brings it
 * back once neither holds. Call it in a transaction that has locked the direction.
 */
export class WithholdingRepository {
  constructor(private readonly database: Database) {}

  /** For each source that has a correction. */
  async settleCorrected(directionId: string): Promise<void> {
    const corpora = await this.database
      .selectFrom('corpora')
      .select('id')
      .where((row) => row.and({ direction_id: directionId, role: 'corrections' }))
      .limit(1)
      .execute();
    if (corpora.length === 0) return;
    const corrected = this.#of(directionId).where('memory_rank', '=', MEMORY_RANK.correction);
    const rows = await corrected.select('source_hash').distinct().execute();
    await this.settle(
      directionId,
      rows.map((row) => row.source_hash),
    );
  }

  async settle(directionId: string, sourceHashes: readonly string[]): Promise<void> {
    for (const chunk of inChunks(sourceHashes)) {
      const rows = await this.#of(directionId)
        .innerJoin('corpora', 'corpora.id', 'corpus_id')
        .select(['position', 'source', 'source_hash', 'split', 'memory_rank', 'changed_at', 'role'])
        .where('source_hash', 'in', chunk)
        .orderBy('changed_at', 'desc')
        .orderBy('position', 'desc')
        .execute();
      const groups = new Map(chunk.map((hash) => [hash, [] as NearCopy[]]));
      for (const row of rows) groups.get(row.source_hash)!.push(row);
      const ordered = orderedHashes(this.database, directionId, 'held out').where('source_hash', 'in', chunk);
      const awaited = new Set((await ordered.execute()).map((row) => row.source_hash));
      await this.#change(
        directionId,
        [...groups].flatMap(([hash, group]) => changesIn(group, awaited.has(hash))),
      );
    }
  }

  /** Takes earlier deliveries out of their sets and out of the memory, for good. */
  replace(directionId: string, positions: readonly number[]): Promise<void> {
    return this.#withhold(directionId, positions, REPLACED_RANK);
  }

  /** For the pool's segments whose translations have come back to be held out. */
  leavePool(directionId: string, positions: readonly number[]): Promise<void> {
    return this.#withhold(directionId, positions, MEMORY_RANK.none);
  }

  /** Target text is compared by its own words, so it is given the targets of pairs that are held out no more. */
  async releaseTargetText(directionId: string, targets: Iterable<string>): Promise<void> {
    const hashes = new Set([...targets].map(sourceHash));
    if (hashes.size === 0) return;
    const heldOut = await this.#of(directionId)
      .select('target')
      .where('split', 'in', HELD_OUT_SPLITS)
      .execute();
    for (const { target } of heldOut) hashes.delete(sourceHash(target));
    const corpora = this.database.selectFrom('corpora').select('id').where('role', '=', 'target-text');
    for (const chunk of inChunks([...hashes])) {
      await this.#update(directionId)
        .set({ split: 'target-text' })
        .where('source_hash', 'in', chunk)
        .where('corpus_id', 'in', corpora)
        .execute();
    }
  }

  #withhold(directionId: string, positions: readonly number[], memory_rank: number): Promise<void> {
    return this.#change(
      directionId,
      positions.map((position) => ({ position, split: 'withheld', memory_rank })),
    );
  }

  async #change(directionId: string, changes: readonly Change[]): Promise<void> {
    const kindOf = ({ split, memory_rank }: Change) => `${split} ${memory_rank}`;
    for (const [kind, { split, memory_rank }] of new Map(changes.map((one) => [kindOf(one), one]))) {
      const positions = changes.filter((one) => kindOf(one) === kind).map(({ position }) => position);
      for (const chunk of inChunks(positions))
        await this.#update(directionId).set({ split, memory_rank }).where('position', 'in', chunk).execute();
    }
  }

  #of(directionId: string) {
    return this.database.selectFrom('segments').where('segments.direction_id', '=', directionId);
  }

  #update(directionId: string) {
    return this.database.updateTable('segments').where('direction_id', '=', directionId);
  }
}

/** Among near-copies, which come newest first. `isAwaited`: one is on order to be held out. */
function changesIn(group: readonly NearCopy[], isAwaited: boolean): Change[] {
  const isHeldOut = group.some(({ split }) => HELD_OUT_SPLITS.includes(split));
  const isInOwnTest = group.some(({ role, split }) => role === 'test' && split === 'test');
  const corrections = group.filter((row) => row.memory_rank === MEMORY_RANK.correction);
  const winners = new Map(corrections.toReversed().map((row) => [memoryKey(row.source), row]));
  return group.flatMap((row) => {
    const own = OWN_SPLITS[row.role];
    // A correction that has left the memory was filed again later.
    const isRefiled = row.role === 'corrections' && row.memory_rank === MEMORY_RANK.none;
    if (!own || isRefiled || row.memory_rank === REPLACED_RANK) return [];
    const isOverruled = own === 'pairs' && (winners.get(memoryKey(row.source)) ?? row) !== row;
    const split = HELD_OUT_SPLITS.includes(row.split)
      ? row.split
      : isHeldOut || isOverruled || (isAwaited && own !== 'pool')
        ? 'withheld'
        : own;
    const memory_rank = row.role === 'pairs' && !isInOwnTest ? MEMORY_RANK.imported : row.memory_rank;
    const isRight = split === row.split && memory_rank === row.memory_rank;
    return isRight ? [] : { position: row.position, split, memory_rank };
  });
}

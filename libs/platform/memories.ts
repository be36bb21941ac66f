import { Injectable } from '@nestjs/common';
import type { Supervision } from '../foundation/progress.js';
import { MemoryIndex } from '../memory/memory-index.js';
import { Pacer } from '../memory/pacer.js';
import { RevisionCache } from '../memory/revision-cache.js';
import { shardBytes } from '../memory/shard-file.js';
import { MAX_SHARD_ROWS, ShardBuilder, type Shard } from '../memory/shard.js';
import type { Direction } from '../store/direction-repository.js';
import type { PositionRange } from '../store/memory-repository.js';
import { Store } from '../store/store.js';
import { Blobs } from './blobs.js';
import { MemoryFiles, type Catalogue } from './memory-files.js';

/** Of all directions together; enough for about four million pairs. */
const MAX_CACHED_BYTES = 512 * 2 ** 20;
/** Up to this many of the latest positions are indexed afresh on each load, so a correction rewrites no shard. */
const MAX_UNSTORED_POSITIONS = 500;
const PAGE_POSITIONS = 500;

interface Loaded {
  /** By digest, in the order of their positions. */
  stored: Map<string, Shard>;
  latest: Shard;
}

/** The index of each direction's memory, as of the revision that the caller has read. */
@Injectable()
export class Memories {
  readonly #cache = new RevisionCache<Loaded>(MAX_CACHED_BYTES, (loaded) =>
    shardsOf(loaded).reduce((sum, shard) => sum + shardBytes(shard), 0),
  );

  constructor(
    private readonly store: Store,
    private readonly blobs: Blobs,
  ) {}

  async of(direction: Direction, supervision: Supervision = {}): Promise<MemoryIndex> {
    const loaded = await this.#cache.get(direction, (earlier) => this.#load(direction, earlier, supervision));
    return new MemoryIndex(shardsOf(loaded));
  }

  /**
   * Call it after raising the revision of `before` by one, for a change that leaves the stored index right: terms,
   * or a correction. It spares the next request a check of the whole memory.
   */
  async carryOver(before: Direction): Promise<void> {
    const files = new MemoryFiles(this.blobs, before.id);
    const catalogue = await files.readCatalogue();
    if (catalogue?.revision !== before.revision) return;
    await files.writeCatalogue({ ...catalogue, revision: before.revision + 1 });
  }

  async #load(direction: Direction, earlier: Loaded | undefined, supervision: Supervision): Promise<Loaded> {
    const files = new MemoryFiles(this.blobs, direction.id);
    const pacer = new Pacer(supervision.signal);
    const last = await this.store.segments.lastPosition(direction.id);
    const catalogue = await this.#catalogue(direction, last, files, pacer);

    const stored = new Map<string, Shard>();
    let hasWritten = false;
    for (const { digest, ...range } of catalogue.parts) {
      let shard = earlier?.stored.get(digest) ?? (await files.readShard(digest));
      if (!shard) {
        supervision.onProgress?.({
          stage: 'Indexing the memory',
          done: range.after,
          total: last,
          unit: 'segments',
        });
        shard = await this.#build(direction.id, range, pacer);
        await files.writeShard(digest, shard);
        hasWritten = true;
      }
      stored.set(digest, shard);
    }
    const loaded = {
      stored,
      latest: await this.#build(direction.id, { after: catalogue.last, last }, pacer),
    };

    // An erasure may have ended meanwhile. Loading again removes any shard that was made from the erased rows.
    const now = hasWritten ? await this.store.directions.get(direction.id) : direction;
    return now.revision === direction.revision ? loaded : this.#load(now, loaded, supervision);
  }

  /** The stored catalogue while it holds; else a new one, in which a part that has not changed keeps its digest. */
  async #catalogue({ id, revision }: Direction, last: number, files: MemoryFiles, pacer: Pacer) {
    const stored = await files.readCatalogue();
    if (stored?.revision === revision && last - stored.last <= MAX_UNSTORED_POSITIONS) return stored;
    const catalogue: Catalogue = { revision, last: last > MAX_UNSTORED_POSITIONS ? last : 0, parts: [] };
    for (const range of divide({ after: 0, last: catalogue.last }, MAX_SHARD_ROWS)) {
      const digest = await this.store.memory.digest(id, range);
      if (digest !== null) catalogue.parts.push({ ...range, digest });
      await pacer.giveWay();
    }
    if (stored || catalogue.last > 0) await files.writeCatalogue(catalogue);
    await files.removeUnlisted(catalogue);
    return catalogue;
  }

  async #build(directionId: string, range: PositionRange, pacer: Pacer): Promise<Shard> {
    const builder = new ShardBuilder();
    for (const page of divide(range, PAGE_POSITIONS)) {
      for (const entry of await this.store.memory.entries(directionId, page)) builder.add(entry);
      await pacer.giveWay();
    }
    return builder.build();
  }
}

function shardsOf({ stored, latest }: Loaded): Shard[] {
  return [...stored.values(), latest];
}

function* divide({ after, last }: PositionRange, size: number): Iterable<PositionRange> {
  for (; after < last; after += size) yield { after, last: Math.min(after + size, last) };
}

import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Logger } from '@nestjs/common';
import { Kysely } from 'kysely';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { madeUpPairs } from '../../test/support/fake-compute.js';
import { filesIn, scratchFolder } from '../../test/support/scratch.js';
import type { Pair } from '../foundation/pairs.js';
import { MAX_SHARD_ROWS } from '../memory/shard.js';
import { sqliteDialect } from '../store/sqlite-dialect.js';
import { pairHash, sourceHash } from '../store/hashes.js';
import { migrate } from '../store/migrate.js';
import { Store } from '../store/store.js';
import type { Tables } from '../store/tables.js';
import { Blobs } from './blobs.js';
import { Memories } from './memories.js';

const PAIRS = madeUpPairs(40, 1);
/** Spreads the pairs over two shards. */
const STEP = Math.ceil(MAX_SHARD_ROWS / 20);

async function openMemory() {
  const home = scratchFolder();
  const path = join(home, 'attune.db');
  const database = new Kysely<Tables>({ dialect: sqliteDialect(path) });
  onTestFinished(() => database.destroy());
  await migrate(database, path);
  const store = new Store(database);
  const { id } = await store.directions.create({ domain: 'pumps', from: 'en', to: 'de', model: null });
  const shared = {
    direction_id: id,
    corpus_id: await store.segments.runningCorpus(id, 'pairs'),
    split: 'pairs',
    memory_rank: 1,
    changed_at: '2020-01-01T00:00:00.000Z',
  } as const;
  const rows = PAIRS.map((pair, index) => ({
    ...shared,
    ...pair,
    position: 1 + index * STEP,
    source_hash: sourceHash(pair.source),
    pair_hash: pairHash(pair),
  }));
  await database.insertInto('segments').values(rows).execute();
  await store.segments.reservePositions(id, rows.at(-1)!.position);

  const start = () => new Memories(store, new Blobs(home));
  return {
    id,
    database,
    store,
    start,
    shardFiles: () => filesIn(home).flatMap((name) => (name.endsWith('.shard') ? join(home, name) : [])),
    find: async (memories: Memories, { source }: Pair) =>
      (await memories.of(await store.directions.get(id))).find(source).map(({ position }) => position),
  };
}

/** Counts the rows that are read for indexing from now on. */
function countRowsRead({ memory }: Store): () => Promise<number> {
  const { mock } = vi.spyOn(memory, 'entries');
  return async () => (await Promise.all(mock.results.map(({ value }) => value))).flat().length;
}

describe('Memories', () => {
  it('builds its index once, for callers that overlap and for later processes', async () => {
    const { store, start, find, shardFiles } = await openMemory();
    const rowsRead = countRowsRead(store);
    const first = start();
    expect(await Promise.all([find(first, PAIRS[0]!), find(first, PAIRS[30]!)])).toEqual([
      [1],
      [1 + 30 * STEP],
    ]);
    expect(await find(start(), PAIRS[39]!)).toEqual([1 + 39 * STEP]);
    expect(await rowsRead()).toBe(PAIRS.length);
    expect(shardFiles()).toHaveLength(2);
  });

  it('takes in a correction without checking or rebuilding the rest', async () => {
    const { id, store, start, find } = await openMemory();
    await find(start(), PAIRS[0]!);
    const before = await store.directions.get(id);
    await store.segments.addCorrection(id, { source: PAIRS[0]!.source, target: 'Neu' });
    await store.directions.raiseRevision(id);
    await start().carryOver(before);

    const [rowsRead, digest] = [countRowsRead(store), vi.spyOn(store.memory, 'digest')];
    expect(await find(start(), PAIRS[0]!)).toEqual([2 + 39 * STEP]);
    expect(await rowsRead()).toBe(1);
    expect(digest).not.toHaveBeenCalled();
  });

  it.each(['erased', 'demoted'])('rebuilds only the shard of a row that was %s', async (fate) => {
    const { id, database, store, start, find, shardFiles } = await openMemory();
    const running = start();
    await find(running, PAIRS[0]!);
    const oldFiles = shardFiles();
    if (fate === 'erased') await database.deleteFrom('segments').where('position', '=', 1).execute();
    else await database.updateTable('segments').set({ memory_rank: 0 }).where('position', '=', 1).execute();
    await store.directions.raiseRevision(id);
    // A later edit must not vouch for an index that the first has outdated.
    const before = await store.directions.get(id);
    await store.directions.raiseRevision(id);
    await running.carryOver(before);

    const rowsRead = countRowsRead(store);
    for (const memories of [running, start()]) expect(await find(memories, PAIRS[0]!)).toEqual([]);
    expect(await rowsRead()).toBe(19);
    expect(shardFiles().filter((file) => oldFiles.includes(file))).toHaveLength(1);
    expect(shardFiles()).toHaveLength(2);
  });

  it('keeps no shard of rows that were erased while it was being built', async () => {
    const { id, database, store, start, find, shardFiles } = await openMemory();
    const entries = store.memory.entries.bind(store.memory);
    vi.spyOn(store.memory, 'entries').mockImplementationOnce(async (...range) => {
      const rows = await entries(...range);
      await database.deleteFrom('segments').execute();
      await store.directions.raiseRevision(id);
      return rows;
    });
    expect(await find(start(), PAIRS[0]!)).toEqual([]);
    expect(shardFiles()).toEqual([]);
  });

  it('mends files that are damaged or missing, and works where it can write none', async () => {
    const { start, find, shardFiles } = await openMemory();
    await find(start(), PAIRS[0]!);
    const files = shardFiles();
    const contents = files.map((file) => readFileSync(file));
    writeFileSync(files[0]!, contents[0]!.subarray(0, 100));
    rmSync(files[1]!);
    writeFileSync(join(files[0]!, '../catalogue.json'), '{"revision": 0');
    expect(await find(start(), PAIRS[0]!)).toEqual([1]);
    expect(files.map((file) => readFileSync(file))).toEqual(contents);

    Logger.overrideLogger(false);
    const folder = join(files[0]!, '..');
    rmSync(folder, { recursive: true });
    writeFileSync(folder, '');
    expect(await find(start(), PAIRS[0]!)).toEqual([1]);
  });
});

describe('the sample that a glossary is checked on', () => {
  it('has about the share that is asked for', async () => {
    const { id, store } = await openMemory();
    const count = async (share: number) => {
      let rows = 0;
      for await (const page of store.memory.sample(id, share)) rows += page.length;
      return rows;
    };
    expect(await count(3)).toBe(PAIRS.length);
    expect(Math.abs((await count(0.5)) - PAIRS.length / 2)).toBeLessThan(8);
  });
});

import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import { throwError, timer } from 'rxjs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { FakeCompute, untilAborted } from '../../test/support/fake-compute.js';
import { scratchFolder } from '../../test/support/scratch.js';
import { InputError } from '../foundation/errors.js';
import { Store } from '../store/store.js';
import { recipeSchema } from '../training/recipe.js';
import { leaseEnd, type Attempt } from './attempt.js';
import { THIS_PROCESS } from './holder.js';
import { Operations } from './operations.js';
import { OutboxTransport } from './outbox-transport.js';
import { Settings } from './settings.js';
import { TaskWorker } from './task-worker.js';

Logger.overrideLogger(false);

/** A queued training task, paid for by version 1, and a worker that has not been told of it yet. */
async function setUp(
  run: (attempt: Attempt) => Promise<void> = (attempt) => attempt.complete(async () => {}),
) {
  const home = scratchFolder();
  const store = await Store.openSqlite(join(home, 'attune.db'));
  const model = { id: 'm', revision: 'r' };
  const { id: directionId } = await store.directions.create({ domain: 'd', from: 'en', to: 'de', model });
  const recipe = recipeSchema.parse({});
  const plan = { directionId, recipe, dataFingerprint: '', lastPosition: 0, parentVersion: 0, version: 1 };
  const id = await store.trainings.create(plan);
  await store.trainings.recordTask(id, 'train');

  const operations = new Operations(store);
  const worker = new TaskWorker(store, operations, new Settings(home, {}), new FakeCompute());
  worker.register('train', { maxFailures: 3, run });
  worker.onApplicationBootstrap();
  onTestFinished(async () => {
    await worker.onModuleDestroy();
    await store.close();
  });
  const task = async () => (await store.tasks.list({ limit: 1 }))[0]!;
  const claimAs = async (holder: string, until = leaseEnd()) =>
    (await store.tasks.claim(await task(), { holder, until, microsPerHour: 3_600_000 }))!;
  return {
    store,
    operations,
    worker,
    id,
    task,
    claimAs,
    cost: () => store.ledger.costOfVersion(directionId, 1),
  };
}

function localHolder(pid: number): string {
  return `${THIS_PROCESS.split('-')[0]}-${pid}-00000000`;
}

describe('claiming', () => {
  it('leaves alone a task that this process was not asked for', async () => {
    const { operations, id, task } = await setUp();
    operations.follow('another');
    await sleep(300);
    expect((await task()).state).toBe('queued');
    operations.follow(id);
    await expect.poll(task).toMatchObject({ state: 'succeeded', attempt: 1 });
  });

  it('records a task once, however often its event arrives', async () => {
    const { store, id } = await setUp();
    await store.trainings.recordTask(id, 'train');
    expect(await store.tasks.list({ limit: 9 })).toHaveLength(1);
  });

  it('gives a task to only one of two that saw it free', async () => {
    const { store, task } = await setUp();
    const seen = await task();
    const claim = (holder: string) =>
      store.transaction(({ tasks }) => tasks.claim(seen, { holder, until: leaseEnd(), microsPerHour: 0 }));
    expect((await Promise.all([claim('a'), claim('b')])).filter(Boolean)).toHaveLength(1);
  });

  it('takes over from a dead local process at once, and books its time up to its last heartbeat', async () => {
    const { store, operations, id, task, claimAs, cost } = await setUp();
    const dead = await claimAs(localHolder(spawnSync(process.execPath, ['-e', '']).pid));
    await store.tasks.heartbeat(dead, { leaseUntil: leaseEnd(), seconds: 100, progress: null });
    operations.follow(id);
    await expect.poll(task).toMatchObject({ state: 'succeeded', attempt: 2 });
    const { trainSeconds, micros } = await cost();
    expect(trainSeconds).toBeCloseTo(100, -1);
    expect(micros).toBeCloseTo(100_000, -3);
  });

  it.each([
    ['a living local process', localHolder(process.ppid)],
    ['another machine', 'ffffffff-1-00000000'],
  ])('waits for the lease of %s to run out', async (_, holder) => {
    const { store, operations, id, task, claimAs } = await setUp();
    const held = await claimAs(holder);
    operations.follow(id);
    await sleep(300);
    expect(await task()).toMatchObject({ state: 'running', holder });
    await store.tasks.heartbeat(held, { leaseUntil: new Date(0).toISOString(), seconds: 1, progress: null });
    await expect.poll(task, { timeout: 5000 }).toMatchObject({ state: 'succeeded', attempt: 2 });
  });
});

describe('an attempt', () => {
  it('is aborted, and can commit nothing, once its task is taken over', async () => {
    let refusal: unknown;
    const { store, operations, id, task, claimAs } = await setUp(async (attempt) => {
      await untilAborted(attempt.signal).catch(() => undefined);
      refusal = await attempt.complete(({ trainings }) => trainings.close(id, 'finished')).catch(String);
    });
    operations.follow(id);
    await expect.poll(task).toMatchObject({ state: 'running' });
    await claimAs('ffffffff-1-00000000');
    await expect.poll(() => refusal, { timeout: 5000 }).toMatch(/taken over/);
    expect((await store.trainings.get(id)).state).toBe('open');
    expect(await task()).toMatchObject({ state: 'running', attempt: 2 });
  });

  it('shows its progress to other processes', async () => {
    const progress = { stage: 'Training', done: 1, total: 2, unit: 'steps' } as const;
    const { store, operations, id } = await setUp((attempt) => {
      attempt.onProgress(progress);
      return untilAborted(attempt.signal);
    });
    operations.follow(id);
    await expect
      .poll(() => new Operations(store).status(id, null), { timeout: 5000 })
      .toMatchObject({ progress });
  });

  it('is left interrupted, and booked, when the process stops', async () => {
    const { operations, worker, id, task, cost } = await setUp(({ signal }) => untilAborted(signal));
    operations.follow(id);
    await expect.poll(task).toMatchObject({ state: 'running' });
    await sleep(100);
    await worker.onModuleDestroy();
    expect(await task()).toMatchObject({ state: 'interrupted', failures: 0, holder: null });
    expect((await cost()).trainSeconds).toBeGreaterThanOrEqual(0.09);
  });

  it.each([
    [new Error('crashed'), 'failure', 3],
    [new InputError('bad rows'), 'input', 1],
  ])('fails for good on %s', async (error, kind, attempts) => {
    const { operations, id, task } = await setUp(() => Promise.reject(error));
    operations.follow(id);
    await expect
      .poll(() => operations.status(id, null))
      .toEqual({ id, state: 'failed', error: { kind, message: error.message } });
    expect((await task()).attempt).toBe(attempts);
  });
});

describe('the outbox transport', () => {
  async function listening(handler: (payload: unknown) => Promise<unknown>) {
    const { store, operations } = await setUp();
    const transport = new OutboxTransport(store, operations);
    transport.addHandler('corpus.uploaded', handler, true);
    transport.listen(() => undefined);
    onTestFinished(() => transport.close());
    return { store, operations };
  }

  it('delivers committed events of followed operations, and keeps each until its handler has finished', async () => {
    const seen: unknown[] = [];
    const { store, operations } = await listening(async (payload) => {
      seen.push(payload);
      return timer(400);
    });
    await store.outbox.add('mine', 'corpus.uploaded', { importId: 'mine' });
    await store.outbox.add('theirs', 'corpus.uploaded', { importId: 'theirs' });
    const rolledBack = store.transaction(async ({ outbox }) => {
      await outbox.add('mine', 'corpus.uploaded', { importId: 'never' });
      throw new Error('refused');
    });
    await expect(rolledBack).rejects.toThrow('refused');

    operations.follow('mine');
    await expect.poll(() => seen, { interval: 5 }).toHaveLength(1);
    expect(await store.outbox.pending('mine')).toHaveLength(1);
    await expect.poll(() => store.outbox.pending('mine'), { timeout: 5000 }).toEqual([]);
    expect(seen).toEqual([{ importId: 'mine' }]);
    expect(await store.outbox.pending('theirs')).toHaveLength(1);
  });

  it('keeps the event of a handler that fails, and tells whoever waits', async () => {
    const { store, operations } = await listening(async () => throwError(() => new Error('no room')));
    await store.outbox.add('mine', 'corpus.uploaded', { importId: 'mine' });
    operations.follow('mine');
    await expect.poll(() => operations.status('mine', null)).toMatchObject({ error: { message: 'no room' } });
    expect(await store.outbox.pending('mine')).toHaveLength(1);
  });
});

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { EncoderRequest } from '../../libs/contracts/embedding.js';
import { SHARD_SIZES } from '../../libs/embedding/shards.js';
import { Blobs } from '../../libs/platform/blobs.js';
import { Distances } from '../../libs/platform/distances.js';
import { generalSources } from '../../libs/platform/general-text.js';
import { Measurements, type Wanted } from '../../libs/platform/measurements.js';
import { Operations } from '../../libs/platform/operations.js';
import { Settings } from '../../libs/platform/settings.js';
import { TaskWorker } from '../../libs/platform/task-worker.js';
import type { ModelSource } from '../../libs/platform/tokens.js';
import { Uploads } from '../../libs/platform/uploads.js';
import { VectorWork } from '../../libs/platform/vector-work.js';
import { VersionFiles } from '../../libs/platform/version-files.js';
import { Store } from '../../libs/store/store.js';
import { FakeCompute, untilAborted } from '../../test/support/fake-compute.js';
import { scratchFolder } from '../../test/support/scratch.js';
import { EmbeddingService } from './embedding.service.js';

Logger.overrideLogger(false);

const ID = 'operation';
const model = { id: 'm', revision: 'r', directory: '' };
const SIZE = SHARD_SIZES.uncertainty;
/** Four shards, whose texts each say how surprised the model is. */
const numbered = Array.from({ length: 3 * SIZE + 7 }, (_, index) => String(index / SIZE));
const surprises = Float32Array.from(numbered, Number);
const SLOW = { timeout: 10_000 };

class NumberedCompute extends FakeCompute {
  override async translate(...[job, supervision]: Parameters<FakeCompute['translate']>) {
    const outputs = await super.translate(job, supervision);
    return outputs.map((output, at) => ({ ...output, confidence: Math.exp(-Number(job.texts[at])) }));
  }
}

/** The service as one process has it. Several may share a home. */
async function start(home = scratchFolder()) {
  const store = await Store.openSqlite(join(home, 'attune.db'));
  const direction = await store.directions.create({ domain: 'd', from: 'en', to: 'de', model });
  const [blobs, compute] = [new Blobs(join(home, 'blobs')), new NumberedCompute()];
  const [uploads, operations, work] = [
    new Uploads(blobs),
    new Operations(store),
    new VectorWork(blobs, compute),
  ];
  const versionFiles = new VersionFiles(store, blobs, {
    reopenModel: async () => model,
  } as unknown as ModelSource);
  const measurements = new Measurements(store, blobs, uploads, work);
  const worker = new TaskWorker(store, operations, new Settings(home, {}), compute);
  const service = new EmbeddingService(store, blobs, uploads, measurements, work, versionFiles, worker);
  service.onModuleInit();
  worker.onApplicationBootstrap();
  onTestFinished(async () => {
    await worker.onModuleDestroy();
    await store.close();
  });

  const readyEvents = async () =>
    (await store.outbox.pending(ID)).filter(({ name }) => name === 'vectors.ready');
  const folder = join(home, 'blobs', 'vectors', direction.id);
  return {
    home,
    store,
    direction,
    compute,
    uploads,
    operations,
    measurements,
    worker,
    distances: new Distances(store, versionFiles, compute),
    async request(wanted: Partial<Wanted> = {}, operationId = ID) {
      const needs = { vectors: [], uncertainty: numbered };
      const whole = { encoder: { kind: 'model' } as const, needs, general: [], ...wanted };
      await store.transaction((transaction) =>
        measurements.request(transaction, { operationId, direction, ...whole }),
      );
      // Delivery is at least once.
      await Promise.all([service.queue(operationId), service.queue(operationId)]);
    },
    async finish() {
      operations.follow(ID);
      await expect.poll(readyEvents, SLOW).toHaveLength(1);
      return measurements.read(ID);
    },
    async words(content: string): Promise<EncoderRequest> {
      const upload = await uploads.receive(Readable.from([Buffer.from(content)]));
      return { kind: 'words', vectors: { name: 'mine.vec', upload } };
    },
    status: () => operations.status(ID, null),
    stored: () => (existsSync(folder) ? readdirSync(folder) : []),
  };
}

describe('a measurement', () => {
  it('gives what one without tasks gives, in the order asked for, and leaves nothing once discarded', async () => {
    const app = await start();
    const vectors = Array.from({ length: SHARD_SIZES.model + 3 }, (_, index) => 'ab'.repeat(1 + (index % 9)));
    const wanted = {
      encoder: { kind: 'model' } as const,
      needs: { vectors, uncertainty: numbered },
      general: ['a'],
    };
    await app.request(wanted);
    const signals = await app.finish();
    const whole = await app.compute.embed({ ...app.compute.embeddings[0]!, texts: vectors });
    expect(Buffer.from(signals.vectors!.data.buffer).equals(Buffer.from(whole.data.buffer))).toBe(true);
    expect(signals.uncertainty).toEqual(surprises);
    const direct = await app.measurements.measure({ ...wanted, model, languages: app.direction });
    expect(Buffer.from(direct.vectors!.data.buffer).equals(Buffer.from(whole.data.buffer))).toBe(true);
    expect(direct.uncertainty).toEqual(surprises);

    await app.measurements.discard(ID);
    expect(app.stored()).toEqual([]);
  });

  it('fits every shard on the same corpus: the texts themselves, where there is no general text', async () => {
    const app = await start();
    const vectors = Array.from({ length: 2 * SHARD_SIZES.model }, (_, index) => `t${index}`);
    await app.request({ needs: { vectors, uncertainty: [] } });
    await app.finish();
    const encoder = { kind: 'model', corpus: vectors.filter((_, index) => index % 2 === 0) };
    expect(app.compute.embeddings.map((job) => job.encoder)).toEqual([encoder, encoder]);
  });

  it("books each shard's time at the domain's price", async () => {
    const app = await start();
    await app.store.domains.replaceSettings(app.direction.domainId, { prices: { cpuHour: 1800 } });
    app.compute.midTranslating = () => sleep(30);
    await app.request();
    await app.finish();
    // A dollar a second, on two cores.
    expect(await app.store.ledger.spentMicros(app.direction.domainId)).toBeGreaterThan(4 * 25_000);
  });

  it('goes on from the finished shards after a stop, and counts them in its progress', async () => {
    const first = await start();
    first.compute.midTranslating = async (_, signal) =>
      first.compute.translations.length < 2 || untilAborted(signal);
    await first.request();
    first.operations.follow(ID);
    await expect
      .poll(first.status, SLOW)
      .toMatchObject({ progress: { done: 2 * SIZE, total: numbered.length } });
    await first.worker.onModuleDestroy();

    const second = await start(first.home);
    expect((await second.finish()).uncertainty).toEqual(surprises);
    expect(second.compute.translations.map(({ texts }) => texts[0])).toEqual(['2', '3']);
  });

  it('spreads over the workers that follow it, each shard once', async () => {
    const first = await start();
    const apps = [first, await start(first.home)];
    const busy = new Set();
    for (const { compute } of apps) {
      compute.midTranslating = async () => {
        busy.add(compute);
        while (busy.size < 2) await sleep(5);
      };
    }
    await first.request();
    const [signals] = await Promise.all(apps.map((app) => app.finish()));
    expect(signals!.uncertainty).toEqual(surprises);
    const done = apps.flatMap(({ compute }) => compute.translations.map(({ texts }) => texts[0]!));
    expect(done.sort()).toEqual(['0', '1', '2', '3']);
  });

  it('stops at a shard that keeps failing, and goes on from there when queued again', async () => {
    const app = await start();
    app.compute.midTranslating = async ({ texts }) =>
      texts[0] === '1' && Promise.reject(new Error('No memory.'));
    await app.request();
    app.operations.follow(ID);
    await expect.poll(app.status, SLOW).toMatchObject({ state: 'failed', error: { message: 'No memory.' } });
    expect(await app.store.tasks.unfinished('embed')).toEqual([]);

    app.compute.midTranslating = async () => undefined;
    await app.store.tasks.requeue((await app.store.tasks.current(ID))!);
    expect((await app.finish()).uncertainty).toEqual(surprises);
    expect(app.compute.translations).toHaveLength(4);
  });

  it('is swept away by the next once it is cancelled', async () => {
    const app = await start();
    await app.request({}, 'waiting');
    await app.request({}, 'cancelled');
    await app.store.tasks.cancel((await app.store.tasks.current('cancelled'))!);
    await app.request();
    expect(app.stored()).toEqual([ID, 'waiting']);
  });
});

describe('word vectors', () => {
  const needs = { vectors: ['cold water'], uncertainty: [] };

  it('outlast the process that uploaded them', async () => {
    const app = await start();
    const encoder = await app.words('water 1 2\n');
    await app.request({ encoder, needs });
    await app.uploads.removeOwn();
    const signals = await app.finish();
    const again = { encoder, needs, general: [], model, languages: app.direction, operationId: ID };
    expect(await app.measurements.measure(again)).toEqual(signals);
  });

  it('that are cut off fail the operation at once, and leave nothing', async () => {
    const app = await start();
    await app.request({ encoder: await app.words('2 2\nwater 1 2\n'), needs });
    app.operations.follow(ID);
    const error = { kind: 'input', message: expect.stringContaining('mine.vec is cut off') };
    await expect.poll(app.status, SLOW).toMatchObject({ state: 'failed', error });
    expect(app.stored()).toEqual([]);
  });
});

it('gives cosines to the mean of general text, and refuses where there is none', async () => {
  const { distances, direction } = await start();
  const general = await generalSources(undefined, direction);
  const cosines = await distances.of(direction, { pool: [general[3]!, '123'], none: [] });
  expect(cosines.general).toHaveLength(general.length);
  expect(cosines.general![3]).toBeGreaterThan(0);
  expect(cosines).toMatchObject({ pool: [cosines.general![3], 0], none: [] });
  await expect(distances.of({ ...direction, from: 'fi' }, {})).rejects.toThrow('no general text in fi');
});

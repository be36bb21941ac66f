import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { EncoderFile } from '../../libs/contracts/embedding.js';
import { countTexts } from '../../libs/embedding/shards.js';
import { InputError } from '../../libs/foundation/errors.js';
import type { Attempt } from '../../libs/platform/attempt.js';
import { Blobs } from '../../libs/platform/blobs.js';
import { Measurements } from '../../libs/platform/measurements.js';
import { TaskWorker, type TaskHandler } from '../../libs/platform/task-worker.js';
import { Uploads } from '../../libs/platform/uploads.js';
import { VectorFiles, type MeasurementPlan } from '../../libs/platform/vector-files.js';
import { VectorWork } from '../../libs/platform/vector-work.js';
import { VersionFiles } from '../../libs/platform/version-files.js';
import { Store } from '../../libs/store/store.js';

interface Work {
  plan: MeasurementPlan;
  files: VectorFiles;
}

/** Measures texts for another service. Task 0 prepares the encoder and records a task for each shard. */
@Injectable()
export class EmbeddingService implements TaskHandler, OnModuleInit {
  readonly maxFailures = 3;

  constructor(
    private readonly store: Store,
    private readonly blobs: Blobs,
    private readonly uploads: Uploads,
    private readonly measurements: Measurements,
    private readonly vectorWork: VectorWork,
    private readonly versionFiles: VersionFiles,
    private readonly worker: TaskWorker,
  ) {}

  onModuleInit(): void {
    this.worker.register('embed', this);
  }

  async queue(operationId: string): Promise<void> {
    const directionId = await this.store.vectors.directionOf(operationId);
    if (directionId === undefined) return;
    const { domain } = await this.store.directions.get(directionId);
    await this.store.tasks.record({ operationId, kind: 'embed', domain, directionId });
  }

  async run(attempt: Attempt): Promise<void> {
    const { operationId, directionId, shard } = attempt.task;
    const files = VectorFiles.of(this.blobs, directionId!, operationId);
    try {
      const work = { files, plan: await files.read('plan') };
      await (shard === 0 ? this.#prepare(attempt, work) : this.#measure(attempt, work));
    } catch (error) {
      // After any other error, the next attempt goes on from the finished shards.
      const isCancelled = (await this.store.tasks.current(operationId))?.state === 'cancelled';
      if (isCancelled || (error instanceof InputError && !attempt.signal.aborted)) {
        await this.measurements.discard(operationId);
        await files.remove();
      }
      throw error;
    }
  }

  async #prepare(attempt: Attempt, work: Work): Promise<void> {
    const { plan, files } = work;
    const inputs = {
      texts: (shard: number) => files.read(`texts-${shard}`),
      open: ({ upload, name }: EncoderFile, role: 'vectors' | 'counts') =>
        this.uploads.open(upload, name, files.key(role)),
    };
    await this.vectorWork.prepare(work, inputs, attempt);
    await attempt.complete(async (transaction) => {
      for (let shard = 1; shard <= plan.shards.length; shard++) {
        await transaction.tasks.record({ ...attempt.task, shard });
      }
      await countOff(transaction, attempt);
    });
  }

  async #measure(attempt: Attempt, work: Work): Promise<void> {
    const { plan, files } = work;
    const { operationId, directionId, shard } = attempt.task;
    const { signal } = plan.shards[shard - 1]!;
    const direction = await this.store.directions.get(directionId!);
    const version = await this.versionFiles.open(direction, signal === 'vectors' ? 0 : plan.version, attempt);
    const remaining = new Set((await this.store.tasks.remaining(operationId)).map((task) => task.shard));
    const finished = plan.shards.filter((_, index) => !remaining.has(index + 1));
    const progress = { done: countTexts(finished), total: countTexts(plan.shards) };

    const job = { ...version, signal, texts: await files.read(`texts-${shard}`) };
    const supervision = { signal: attempt.signal, onProgress: attempt.onProgress, progress };
    // Any attempt gives the same rows, so one that has lost its task does no harm by writing them.
    await files.write(`result-${shard}`, await this.vectorWork.measure(work, job, supervision));
    await attempt.complete((transaction) => countOff(transaction, attempt));
  }
}

async function countOff({ vectors, outbox }: Store, { task: { operationId } }: Attempt): Promise<void> {
  if (await vectors.countOff(operationId)) await outbox.add(operationId, 'vectors.ready', { operationId });
}

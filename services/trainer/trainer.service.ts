import { join } from 'node:path';
import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import type { Compute, TrainingJob } from '../../libs/compute/jobs.js';
import type { Provenance } from '../../libs/contracts/versions.js';
import { InputError } from '../../libs/foundation/errors.js';
import type { Pair } from '../../libs/foundation/pairs.js';
import type { Attempt } from '../../libs/platform/attempt.js';
import { Blobs } from '../../libs/platform/blobs.js';
import { Settings } from '../../libs/platform/settings.js';
import { TaskWorker, type TaskHandler } from '../../libs/platform/task-worker.js';
import { Checkpoints } from '../../libs/platform/training-checkpoints.js';
import { COMPUTE } from '../../libs/platform/tokens.js';
import { VersionFiles } from '../../libs/platform/version-files.js';
import { baseModelOf, type Direction } from '../../libs/store/direction-repository.js';
import type { Segment } from '../../libs/store/segment-repository.js';
import { Store } from '../../libs/store/store.js';
import type { Training } from '../../libs/store/training-repository.js';
import { ReplayText } from './replay-text.js';

/** Trains a version, which the evaluator then judges. */
@Injectable()
export class TrainerService implements TaskHandler, OnModuleInit {
  /** A crashed child process costs little: the next attempt goes on from the checkpoint. */
  readonly maxFailures = 2;

  constructor(
    private readonly store: Store,
    private readonly blobs: Blobs,
    private readonly settings: Settings,
    private readonly versionFiles: VersionFiles,
    private readonly replayText: ReplayText,
    private readonly worker: TaskWorker,
    @Inject(COMPUTE) private readonly compute: Compute,
  ) {}

  onModuleInit(): void {
    this.worker.register('train', this);
  }

  queue(trainingId: string): Promise<void> {
    return this.store.transaction(({ trainings }) => trainings.recordTask(trainingId, 'train'));
  }

  async run(attempt: Attempt): Promise<void> {
    const training = await this.store.trainings.get(attempt.task.operationId);
    const direction = await this.store.directions.get(training.directionId);
    const checkpoints = new Checkpoints(this.settings.home, direction.id);
    const folder = checkpoints.folderOf(training.id);
    const removeFolder = () => checkpoints.remove([training.id]);
    await checkpoints.remove(await checkpoints.abandoned(this.store));
    try {
      await this.#train(attempt, { training, direction, folder });
    } catch (error) {
      // Otherwise, running the command again goes on from the checkpoint.
      const isOver =
        error instanceof InputError || (await this.store.trainings.get(training.id)).state === 'cancelled';
      if (isOver) await removeFolder();
      throw error;
    }
    await removeFolder();
  }

  async #train(
    attempt: Attempt,
    run: { training: Training; direction: Direction; folder: string },
  ): Promise<void> {
    const { training, direction, folder } = run;
    const { recipe, lastPosition, parentVersion, dataFingerprint } = training;
    const { adapterPath, ...base } = await this.versionFiles.open(direction, parentVersion, attempt);
    const parent = parentVersion === 0 ? undefined : await this.store.versions.get(direction, parentVersion);
    const isNew = ({ position }: Segment) => position > (parent?.lastPosition ?? 0);
    const all = await this.store.segments.list(direction.id, 'pairs', lastPosition);
    const replay = await this.replayText.load(direction, { lastPosition, domainPairs: all.length }, attempt);
    const job: TrainingJob = {
      ...base,
      pairs: all.filter(isNew).map(toPair),
      earlierPairs: all.filter((segment) => !isNew(segment)).map(toPair),
      validation: (await this.store.segments.list(direction.id, 'validation', lastPosition)).map(toPair),
      general: replay.pairs,
      startFromPath: adapterPath,
      recipe,
      checkpointPath: join(folder, 'checkpoint.safetensors'),
      outputPath: join(folder, `adapter-${attempt.task.id}-${attempt.task.attempt}.safetensors`),
    };

    const outcome = await this.compute.train(job, attempt);
    await this.#addVersion(attempt, training, job, {
      ...outcome,
      parent: parentVersion,
      pairs: all.length,
      newPairs: job.pairs.length,
      replay: replay.origin,
      recipe,
      dataFingerprint,
      modelRevision: baseModelOf(direction).revision,
    });
  }

  async #addVersion(
    attempt: Attempt,
    training: Training,
    job: TrainingJob,
    provenance: Provenance,
  ): Promise<void> {
    const { id: trainingId, directionId, lastPosition } = training;
    await attempt.complete(async ({ directions, versions, segments, trainings, outbox }) => {
      await directions.lock(directionId);
      const number = (await versions.newestNumber(directionId)) + 1;
      const adapterKey = `adapters/${directionId}/${number}.safetensors`;
      await versions.add({ directionId, number, trainingId, adapterKey, lastPosition, provenance });
      await segments.markLearned(directionId, [...job.pairs, ...job.validation, ...job.general]);
      await trainings.setVersion(trainingId, number);
      await outbox.add(trainingId, 'version.trained', { trainingId });
      // Last, and behind the fence. Should the commit not follow, the next version takes this number and this key.
      await this.blobs.moveIn(adapterKey, job.outputPath);
    });
  }
}

function toPair({ source, target }: Segment): Pair {
  return { source, target };
}

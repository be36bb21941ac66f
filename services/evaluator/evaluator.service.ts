import { Injectable, type OnModuleInit } from '@nestjs/common';
import { checkTrainable } from '../../libs/contracts/trainable.js';
import type { Attempt } from '../../libs/platform/attempt.js';
import { StoredTranslations } from '../../libs/platform/stored-translations.js';
import { TaskWorker, type TaskHandler } from '../../libs/platform/task-worker.js';
import type { Direction } from '../../libs/store/direction-repository.js';
import { Store } from '../../libs/store/store.js';
import { judge } from './gate.js';
import { measure, type Output, type Outputs } from './measure.js';
import { loadTestSets, type TestSets } from './test-sets.js';

/** Scores a version beside the base model and the live version, and puts it live if it passes the gate. */
@Injectable()
export class EvaluatorService implements TaskHandler, OnModuleInit {
  /** Translations are stored as they are made, so another try repeats little. */
  readonly maxFailures = 3;

  constructor(
    private readonly store: Store,
    private readonly translations: StoredTranslations,
    private readonly worker: TaskWorker,
  ) {}

  onModuleInit(): void {
    this.worker.register('evaluate', this);
  }

  queue(trainingId: string): Promise<void> {
    return this.store.transaction(({ trainings }) => trainings.recordTask(trainingId, 'evaluate'));
  }

  async run(attempt: Attempt): Promise<void> {
    const training = await this.store.trainings.get(attempt.task.operationId);
    const direction = await this.store.directions.get(training.directionId);
    const version = await this.store.versions.get(direction, training.version!);
    // An erasure may have taken the test set away since the training was planned.
    checkTrainable(await this.store.segments.totals(direction.id));
    const tests = await loadTestSets(this.store, direction);
    const measurements = measure(
      direction.to,
      tests,
      await this.#translate(attempt, direction, version.number, tests),
    );
    const gate = judge(measurements);

    await attempt.complete(async ({ directions, versions, trainings }) => {
      const locked = await directions.lock(direction.id);
      if (locked.liveVersion !== direction.liveVersion) {
        // The next attempt compares with the version that is live now.
        throw new Error(
          'The live version changed while the new one was being scored. Run the command again.',
        );
      }
      await versions.setEvaluation(version, { ...measurements, gate }, tests.fingerprint);
      if (gate.verdict === 'passed') await directions.promote(locked, version.number);
      await trainings.close(training.id, 'finished');
    });
  }

  async #translate(
    { signal, onProgress }: Attempt,
    direction: Direction,
    candidate: number,
    tests: TestSets,
  ): Promise<Outputs> {
    const translate = async (version: number, general = tests.general?.pairs ?? []): Promise<Output> => {
      const texts = [...tests.domain, ...general].map(({ source }) => source);
      const stage = version === 0 ? 'Testing the base model' : `Testing version ${version}`;
      const all = await this.translations.translate(
        { direction, version, texts },
        { stage, signal, onProgress },
      );
      return { domain: all.slice(0, tests.domain.length), general: all.slice(tests.domain.length) };
    };
    const base = await translate(0);
    const adapted = await translate(candidate);
    const version = direction.liveVersion;
    if (version === 0 || version === candidate) return { base, adapted, live: null };
    return { base, adapted, live: { version, domain: (await translate(version, [])).domain } };
  }
}

import { Injectable } from '@nestjs/common';
import type { Receipt, Retraining } from '../../libs/contracts/erasures.js';
import type { Operation } from '../../libs/contracts/tasks.js';
import type { Progress } from '../../libs/foundation/progress.js';
import type { DirectionRecord, Erasure } from '../../libs/store/erasure-repository.js';
import { Store } from '../../libs/store/store.js';
import { TrainingsService } from './trainings.service.js';

export function trainingsOf({ record }: Erasure): string[] {
  return record.directions.flatMap(({ retraining }) =>
    retraining.state === 'queued' ? retraining.trainingId : [],
  );
}

/** A stored erasure, together with what has become of its trainings. */
@Injectable()
export class Receipts {
  constructor(
    private readonly store: Store,
    private readonly trainings: TrainingsService,
  ) {}

  async list(domain: string): Promise<Receipt[]> {
    const erasures = await this.store.erasures.list(domain);
    // For its message, which names what there is.
    if (erasures.length === 0 && (await this.store.directions.list({ domain })).length === 0)
      await this.store.directions.require({ domain });
    return Promise.all(erasures.map((erasure) => this.#of(erasure)));
  }

  /** It runs while one of its trainings does. One that fails does not fail the erasure: the receipt tells of it. */
  async status(id: string): Promise<Operation<Receipt>> {
    const erasure = await this.store.erasures.get(id);
    const running: (Progress | null)[] = [];
    for (const trainingId of trainingsOf(erasure)) {
      const training = await this.trainings.status(trainingId);
      if (training.state === 'running') running.push(training.progress);
    }
    if (running.length > 0) return { id, state: 'running', progress: running.find(Boolean) ?? null };
    return { id, state: 'succeeded', result: await this.#of(erasure) };
  }

  /** For an erasure whose transaction is about to be undone. */
  async ofDryRun({ trainings }: Store, { domain, record, createdAt }: Erasure): Promise<Receipt> {
    const directions: Receipt['directions'] = [];
    for (const { directionId: _, retraining, ...direction } of record.directions) {
      directions.push({
        ...direction,
        liveVersion: direction.fallback,
        retraining:
          retraining.state === 'queued'
            ? { state: 'planned', parent: (await trainings.get(retraining.trainingId)).parentVersion }
            : retraining,
      });
    }
    return { id: null, domain, createdAt, dryRun: true, complete: false, ...record, directions };
  }

  async #of({ id, domain, record, sweeper, createdAt }: Erasure): Promise<Receipt> {
    const directions: Receipt['directions'] = [];
    for (const { directionId, retraining, ...direction } of record.directions) {
      const { liveVersion } = await this.store.directions.get(directionId);
      directions.push({ ...direction, liveVersion, retraining: await this.#outcome(retraining) });
    }
    return { id, domain, createdAt, dryRun: false, complete: sweeper === null, ...record, directions };
  }

  async #outcome(retraining: DirectionRecord['retraining']): Promise<Retraining> {
    if (retraining.state !== 'queued') return retraining;
    const { parentVersion: parent } = await this.store.trainings.get(retraining.trainingId);
    const training = await this.trainings.status(retraining.trainingId);
    if (training.state === 'running') return { state: 'unfinished', parent };
    if (training.state === 'failed') return { state: 'failed', reason: training.error.message };
    const { version, reused, gate, training: provenance } = training.result;
    return { state: 'finished', parent: provenance.parent, version, reused, verdict: gate.verdict };
  }
}

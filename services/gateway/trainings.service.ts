import { Injectable } from '@nestjs/common';
import type { DirectionSelector } from '../../libs/contracts/directions.js';
import type { Operation } from '../../libs/contracts/tasks.js';
import type { TrainingRequest, TrainingResult } from '../../libs/contracts/versions.js';
import { InputError } from '../../libs/foundation/errors.js';
import { queueAutomaticRound } from '../../libs/platform/automatic-rounds.js';
import { actualState } from '../../libs/platform/holder.js';
import { Operations } from '../../libs/platform/operations.js';
import { isSameWork, planTraining } from '../../libs/platform/training-plan.js';
import { cancelTraining, queueTraining } from '../../libs/platform/training-queue.js';
import { directionView, type Direction } from '../../libs/store/direction-repository.js';
import { newId } from '../../libs/store/rows.js';
import { Store } from '../../libs/store/store.js';
import type { Training, TrainingPlan } from '../../libs/store/training-repository.js';

const REPLACED =
  'The training was replaced by one on other data or with another recipe, or stopped because text was forgotten.';

@Injectable()
export class TrainingsService {
  constructor(
    private readonly store: Store,
    private readonly operations: Operations,
  ) {}

  /**
   * Safe to repeat: it joins an unfinished training of the same data, and reports a finished one. Given no recipe, it
   * takes that of an unfinished automatic round.
   */
  async start(request: TrainingRequest): Promise<Operation<TrainingResult>> {
    const trainingId = await this.store.transaction(async (transaction) => {
      const { id } = await transaction.directions.require(request);
      const direction = await transaction.directions.lock(id);
      const open = await transaction.trainings.findOpen(id);
      const isRound = open && (await transaction.trainings.isRound(open.id));
      const plan = await planTraining(
        transaction,
        direction,
        request.recipe ?? (isRound ? open.recipe : undefined),
      );
      if (open && (await resumeOrCancel(transaction, direction, open, plan))) return open.id;
      return queueTraining(transaction, direction, plan);
    });
    this.operations.follow(trainingId);
    return this.status(trainingId);
  }

  /** Starts, joins or resumes the automatic round that is due. With none, it succeeds at once with no result. */
  async joinRound(selector: DirectionSelector): Promise<Operation<TrainingResult | null>> {
    const id = await this.store.transaction(async (transaction) =>
      queueAutomaticRound(transaction, await transaction.directions.require(selector)),
    );
    if (id === null) return { id: newId(), state: 'succeeded', result: null };
    this.operations.follow(id);
    return this.status(id);
  }

  async status(id: string): Promise<Operation<TrainingResult>> {
    const training = await this.store.trainings.get(id);
    if (training.state === 'cancelled')
      return { id, state: 'failed', error: { kind: 'failure', message: REPLACED } };
    return this.operations.status(id, training.state === 'finished' ? await this.#result(training) : null);
  }

  async #result(training: Training): Promise<TrainingResult> {
    const direction = await this.store.directions.get(training.directionId);
    const { number, trainingId, provenance, evaluation } = await this.store.versions.get(
      direction,
      training.version!,
    );
    const cost = await this.store.ledger.costOfVersion(direction.id, number);
    return {
      ...directionView(direction),
      version: number,
      promoted: number === direction.liveVersion,
      liveVersion: direction.liveVersion,
      reused: trainingId !== training.id,
      pairs: provenance.pairs,
      trainSeconds: cost.trainSeconds,
      ...evaluation!,
      training: provenance,
      cost,
    };
  }
}

/** True when `open` is to go on; otherwise it has been cancelled to make way. */
async function resumeOrCancel(
  transaction: Store,
  direction: Direction,
  open: Training,
  plan: TrainingPlan,
): Promise<boolean> {
  const { tasks } = transaction;
  const task = await tasks.current(open.id);
  if (isSameWork(open, plan) && task?.error?.kind !== 'input') {
    if (task) await tasks.requeue(task);
    return true;
  }
  if (task && actualState(task) === 'running') {
    throw new InputError(
      `Another process is training ${direction.domain} on other data or with another recipe. ` +
        'Wait for it (attune tasks shows how far it is) or stop it, then run this command again.',
    );
  }
  await cancelTraining(transaction, open.id);
  return false;
}

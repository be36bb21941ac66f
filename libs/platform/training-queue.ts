import type { Direction } from '../store/direction-repository.js';
import { TEST_SPLITS } from '../store/segment-repository.js';
import type { Store } from '../store/store.js';
import type { TrainingPlan } from '../store/training-repository.js';

/** Returns the training's id. */
export async function queueTraining(
  { trainings, versions, segments, outbox }: Store,
  direction: Direction,
  plan: TrainingPlan,
): Promise<string> {
  const trainingId = await trainings.create(plan);
  if (plan.version === null) {
    await outbox.add(trainingId, 'training.requested', { trainingId });
    return trainingId;
  }
  const { testFingerprint } = await versions.get(direction, plan.version);
  if (testFingerprint === (await segments.fingerprint(direction.id, TEST_SPLITS, plan.lastPosition))) {
    await trainings.close(trainingId, 'finished');
  } else {
    await outbox.add(trainingId, 'evaluation.requested', { trainingId });
  }
  return trainingId;
}

/** An attempt that is running loses its task, and can commit nothing. */
export async function cancelTraining({ tasks, trainings, outbox }: Store, trainingId: string): Promise<void> {
  const task = await tasks.current(trainingId);
  if (task) await tasks.cancel(task);
  await outbox.removeAllOf(trainingId);
  await trainings.close(trainingId, 'cancelled');
}

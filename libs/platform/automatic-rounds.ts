import { checkTrainable } from '../contracts/trainable.js';
import { InputError } from '../foundation/errors.js';
import type { Direction } from '../store/direction-repository.js';
import type { Store } from '../store/store.js';
import { actualState, THIS_PROCESS } from './holder.js';
import { isSameWork, planTraining } from './training-plan.js';
import { cancelTraining, queueTraining } from './training-queue.js';

/**
 * Queues a training if the domain trains by itself and enough new pairs have come, or takes up one that is unfinished.
 * Returns its id, or null where nothing is due. Call it in the transaction that stored the pairs, unless a training
 * is about to be asked for anyway (an import `forTraining`). A process with a trainer then runs it unasked.
 */
export async function queueAutomaticRound(transaction: Store, direction: Direction): Promise<string | null> {
  const { autoTrainPairs } = await transaction.domains.settings(direction.domain);
  if (autoTrainPairs === null) return null;
  const id = await dueTraining(transaction, await transaction.directions.lock(direction.id), autoTrainPairs);
  if (id !== null) await transaction.trainings.holdRound(id, THIS_PROCESS);
  return id;
}

async function dueTraining(
  transaction: Store,
  direction: Direction,
  threshold: number,
): Promise<string | null> {
  const { trainings, tasks, versions } = transaction;
  const open = await trainings.findOpen(direction.id);
  const task = open && (await tasks.current(open.id));
  const hasFailed = task?.state === 'failed';
  if (open && !hasFailed && (await trainings.isRound(open.id))) return open.id;

  // Pairs that failed to train count as little as those that the gate turned down, or each new pair would try again.
  if ((await trainings.countNewPairs(direction.id, hasFailed ? open?.lastPosition : 0)) < threshold)
    return null;
  if (!(await isTrainable(transaction, direction))) return null;
  if (open && task && actualState(task) === 'running') return open.id;

  const live = direction.liveVersion === 0 ? undefined : await versions.get(direction, direction.liveVersion);
  const plan = await planTraining(transaction, direction, live?.provenance.recipe);
  if (plan.version !== null) return null;
  if (open && !hasFailed && isSameWork(open, plan)) return open.id;
  if (open) await cancelTraining(transaction, open.id);
  return queueTraining(transaction, direction, plan);
}

async function isTrainable({ segments }: Store, direction: Direction): Promise<boolean> {
  if (direction.model === null) return false;
  try {
    checkTrainable(await segments.totals(direction.id));
    return true;
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

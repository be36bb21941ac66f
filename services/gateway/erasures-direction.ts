import type { ErasureRequest } from '../../libs/contracts/erasures.js';
import { MIN_TEST_PAIRS, MIN_TRAINING_PAIRS } from '../../libs/contracts/trainable.js';
import { InputError } from '../../libs/foundation/errors.js';
import { actualState } from '../../libs/platform/holder.js';
import { readShippedText } from '../../libs/platform/shipped-text.js';
import { planTraining } from '../../libs/platform/training-plan.js';
import { cancelTraining, queueTraining } from '../../libs/platform/training-queue.js';
import { directionView, type Direction } from '../../libs/store/direction-repository.js';
import type { DirectionRecord } from '../../libs/store/erasure-repository.js';
import { Trail } from '../../libs/store/erasure-trail.js';
import { sourceHash } from '../../libs/store/hashes.js';
import type { Store } from '../../libs/store/store.js';
import type { Training } from '../../libs/store/training-repository.js';
import type { Selection } from './erasures-selection.js';

/** Of the pairs that are left, where an erasure has taken a whole held-out set away. */
const REFILLS = {
  validation: { least: 1, share: 0.05, most: 300 },
  test: { least: MIN_TEST_PAIRS, share: 0.2, most: 500 },
} as const;

/** Erases a direction's rows, bars what learned from them, and queues its replacement. No record if nothing was found. */
export async function eraseInDirection(
  transaction: Store,
  { direction, ...wanted }: Selection,
  { id, retrain }: Pick<ErasureRequest, 'retrain'> & { id: string },
): Promise<{ trail: Trail; record?: DirectionRecord }> {
  const { directions, erasures, trainings, versions, withholding } = transaction;
  const shipped = (await readShippedText(direction, 'general')).pairs.map(({ source }) => sourceHash(source));
  const trail = new Trail(direction, wanted, await versions.list(direction.id), new Set(shipped));
  await erasures.eraseRows(trail);
  if (trail.isEmpty) return { trail };

  await endPicking(transaction, direction);
  await withholding.settle(direction.id, [...trail.vacatedHashes]);
  await withholding.releaseTargetText(direction.id, trail.vacatedTargets);
  const { barred } = trail;
  await directions.raiseRevision(direction.id);
  const fallback = await erasures.bar(direction, barred, id);
  const open = await trainings.findOpen(direction.id);
  const stopped = open && (barred.length > 0 || trail.taints(open)) ? open : undefined;
  if (stopped) await cancelTraining(transaction, stopped.id);
  else if (open) await restartScoring(transaction, open);

  const needsVersion = barred.length > 0 || stopped !== undefined;
  const heldOut = needsVersion ? await refillHeldOut(transaction, trail) : 0;
  const record: DirectionRecord = {
    ...directionView(direction),
    directionId: direction.id,
    segments: trail.segmentsBySplit,
    barred,
    stoppedTraining: stopped !== undefined,
    previous: direction.liveVersion,
    fallback,
    heldOut,
    retraining:
      needsVersion && retrain
        ? await queueReplacement(transaction, direction, barred, stopped)
        : { state: needsVersion ? 'skipped' : 'not-needed' },
  };
  return { trail, record };
}

/** An order that is being picked has read the pool, and would write its texts to blobs after the sweep. */
async function endPicking(
  { orders, outbox, tasks, vectors }: Store,
  { id, domain }: Direction,
): Promise<void> {
  for (const order of await orders.picking(id)) {
    const remaining = await tasks.remaining(order.id);
    if (remaining.some((task) => actualState(task) === 'running')) {
      throw new InputError(
        `An order of ${domain} is being picked, and may hold the same text. ` +
          'Wait for it (attune tasks shows how far it is) or stop it, then run this command again.',
      );
    }
    if (remaining[0]) await tasks.cancel(remaining[0]);
    await outbox.removeAllOf(order.id);
    await orders.cancel(order.id);
    await vectors.remove(order.id);
  }
}

/** An evaluation that is running has read its test set already; the next attempt reads it again. */
async function restartScoring({ tasks }: Store, training: Training): Promise<void> {
  const task = await tasks.current(training.id);
  if (task?.kind === 'evaluate') await tasks.endAttempt(task, { state: 'interrupted' });
}

/** The first import gives most of the held-out pairs. With it gone, those that no clean version knows take over. */
async function refillHeldOut({ erasures, segments, versions }: Store, trail: Trail): Promise<number> {
  const { directionId, shippedHashes } = trail;
  const totals = await segments.totals(directionId);
  const clean = (await versions.list(directionId)).filter(({ barredBy }) => barredBy === null);
  const learnedUpTo = Math.max(0, ...clean.map(({ lastPosition }) => lastPosition));
  let moved = 0;
  for (const split of ['validation', 'test'] as const) {
    const { least, share, most } = REFILLS[split];
    const wanted = Math.max(least, Math.min(most, Math.round(share * totals.pairs))) - totals[split];
    if (totals[split] >= least || totals.pairs - moved - wanted < MIN_TRAINING_PAIRS) continue;
    const lone = await erasures.lonePairs(directionId, learnedUpTo, wanted + shippedHashes.size);
    const hashes = lone.filter((hash) => !shippedHashes.has(hash)).slice(0, wanted);
    await erasures.holdOut(directionId, hashes, split);
    moved += hashes.length;
  }
  return moved;
}

/** With the recipe of what it replaces, and from that one's nearest clean ancestor. */
async function queueReplacement(
  transaction: Store,
  before: Direction,
  barred: number[],
  stopped: Training | undefined,
): Promise<DirectionRecord['retraining']> {
  const versions = new Map((await transaction.versions.list(before.id)).map((one) => [one.number, one]));
  const lost = versions.get(barred.includes(before.liveVersion) ? before.liveVersion : (barred.at(-1) ?? 0));
  const recipe = stopped?.recipe ?? lost!.provenance.recipe;
  let ancestor = stopped?.parentVersion ?? lost!.provenance.parent;
  while (versions.get(ancestor)?.barredBy) ancestor = versions.get(ancestor)!.provenance.parent;
  try {
    const direction = await transaction.directions.get(before.id);
    const plan = await planTraining(transaction, direction, recipe, ancestor);
    return { state: 'queued', trainingId: await queueTraining(transaction, direction, plan) };
  } catch (error) {
    if (error instanceof InputError) return { state: 'impossible', reason: error.message };
    throw error;
  }
}

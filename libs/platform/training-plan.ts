import { isDeepStrictEqual } from 'node:util';
import { checkTrainable } from '../contracts/trainable.js';
import type { Direction } from '../store/direction-repository.js';
import type { Store } from '../store/store.js';
import type { TrainingPlan } from '../store/training-repository.js';
import { PIPELINE_REVISION } from '../text/revision.js';
import { recipeSchema, type Recipe } from '../training/recipe.js';

/** Decides whether there is anything new to train, and whether to go on from version `start` or from the base. */
export async function planTraining(
  { segments, versions }: Store,
  direction: Direction,
  givenRecipe: Recipe | undefined,
  start = direction.liveVersion,
): Promise<TrainingPlan> {
  checkTrainable(await segments.totals(direction.id));
  const recipe = givenRecipe ?? recipeSchema.parse({});
  const lastPosition = await segments.lastPosition(direction.id);
  const dataFingerprint = await segments.fingerprint(direction.id, ['pairs', 'general'], lastPosition);

  // A version of another text pipeline saw other tokens, so it is neither reported again nor built upon.
  const current = (await versions.list(direction.id)).filter(
    ({ provenance, barredBy }) => provenance.pipelineRevision === PIPELINE_REVISION && barredBy === null,
  );
  const live = current.find(({ number }) => number === direction.liveVersion);
  const sameData = current.filter(({ provenance }) => provenance.dataFingerprint === dataFingerprint);
  const existing =
    givenRecipe === undefined && live && sameData.includes(live)
      ? live
      : sameData.findLast(({ provenance }) => isDeepStrictEqual(provenance.recipe, recipe));
  const parent = current.find(({ number }) => number === start);
  const goesOn = parent && parent.lastPosition < (await segments.lastPosition(direction.id, 'pairs'));

  return {
    directionId: direction.id,
    recipe,
    dataFingerprint,
    lastPosition,
    parentVersion: goesOn ? parent.number : 0,
    version: existing?.number ?? null,
  };
}

/** Whether carrying `open` through gives what `plan` asks for. */
export function isSameWork(open: TrainingPlan, plan: TrainingPlan): boolean {
  if (open.version !== null || plan.version !== null) return open.version === plan.version;
  return (
    open.dataFingerprint === plan.dataFingerprint &&
    open.parentVersion === plan.parentVersion &&
    isDeepStrictEqual(open.recipe, plan.recipe)
  );
}

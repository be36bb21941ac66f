import { MOST_STUDY_POOL, MOST_STUDY_RUNS, type StudyRequest } from '../contracts/studies.js';
import { InputError } from '../foundation/errors.js';
import type { Strategy } from '../sampling/names.js';
import type { Budget } from '../sampling/selection.js';
import { recipeSchema, type Recipe } from '../training/recipe.js';
import { PRESETS } from './presets.js';

const DEFAULT_REPEATS = 3;

/** A study's grid, with nothing left open. */
export interface StudyPlan extends Pick<StudyRequest, 'percentiles' | 'beam' | 'testSize'> {
  unit: Budget['unit'];
  /** Rising. */
  budgets: number[];
  /** Random is the first. */
  strategies: Strategy[];
  epochs: (number | null)[];
  seeds: number[];
  incremental: boolean;
  poolSize: number;
  recipe: Recipe;
}

/** Budgets that are bought one after another, each run going on from the last one's model. */
export interface Chain {
  strategy: Strategy;
  epochs: number | null;
  seed: number;
  budgets: number[];
}

export function planStudy(request: StudyRequest): StudyPlan {
  const preset = request.preset ? PRESETS[request.preset] : {};
  const { words, segments } = (request.words ?? request.segments) ? request : preset;
  const budgets = words ?? segments;
  if (!budgets || (words && segments)) {
    throw new InputError('Give the budgets with either --words or --segments, as in --words 1500,4500.');
  }
  const recipe = request.recipe ?? recipeSchema.parse({});
  const epochs = request.epochs ?? preset.epochs;
  const firstSeed = request.seed ?? recipe.seed;
  const repeats = request.repeats ?? preset.repeats ?? DEFAULT_REPEATS;
  const plan: StudyPlan = {
    unit: words ? 'words' : 'segments',
    budgets: rising(budgets),
    strategies: [
      ...new Set<Strategy>(['random', ...(request.strategies ?? preset.strategies ?? ['default'])]),
    ],
    epochs: epochs ? rising(epochs) : [recipe.epochs ?? null],
    seeds: Array.from({ length: repeats }, (_, repeat) => firstSeed + repeat),
    incremental: request.incremental ?? preset.incremental ?? false,
    testSize: request.testSize ?? (request.test ? undefined : preset.testSize),
    poolSize: request.poolSize ?? preset.poolSize ?? MOST_STUDY_POOL,
    percentiles: request.percentiles,
    beam: request.beam,
    recipe,
  };
  checkSize(plan);
  checkUsed(request, plan.strategies);
  return plan;
}

export function countRuns({ strategies, budgets, epochs, seeds }: StudyPlan): number {
  return strategies.length * budgets.length * epochs.length * seeds.length;
}

/** From the base each time, every run is a chain of its own. */
export function chainsOf(plan: StudyPlan): Chain[] {
  const sequences = plan.incremental ? [plan.budgets] : plan.budgets.map((budget) => [budget]);
  return plan.strategies.flatMap((strategy) =>
    plan.epochs.flatMap((epochs) =>
      plan.seeds.flatMap((seed) => sequences.map((budgets) => ({ strategy, epochs, seed, budgets }))),
    ),
  );
}

function checkSize(plan: StudyPlan): void {
  const { strategies, budgets, epochs, seeds } = plan;
  if (countRuns(plan) <= MOST_STUDY_RUNS) return;
  throw new InputError(
    `${strategies.length} strategies (random included) x ${budgets.length} budgets x ${epochs.length} numbers of ` +
      `epochs x ${seeds.length} repeats make ${countRuns(plan)} runs, over the limit of ${MOST_STUDY_RUNS}. ` +
      'Split the study: finished runs are shared.',
  );
}

/** A study that passed over an option would seem to have tried it. */
function checkUsed({ encoder, percentiles }: StudyRequest, strategies: readonly Strategy[]): void {
  if (strategies.includes('sif-tail')) return;
  if (percentiles) {
    throw new InputError(
      '--percentiles is for the strategy sif-tail. Add it to --strategies, or leave them out.',
    );
  }
  if (encoder.kind !== 'model' && !strategies.includes('clusters')) {
    throw new InputError(
      `None of the strategies (${strategies.join(', ')}) uses an encoder. Add sif-tail or clusters to --strategies, or give no encoder.`,
    );
  }
}

function rising(values: readonly number[]): number[] {
  return [...new Set(values)].sort((first, second) => first - second);
}

import { createHash } from 'node:crypto';
import { InputError } from '../foundation/errors.js';
import type { Supervision } from '../foundation/progress.js';
import { Random } from '../foundation/random.js';
import type { Adapter } from '../models/adapter.js';
import type { Network } from '../models/network.js';
import type { Example } from '../models/whole-sentences.js';
import type { Backend } from '../tensor/operations.js';
import { applyAdam, rateShare, zeroMoments } from './adam.js';
import { packByLength, planBatches, targetTokens, type TrainingData } from './batches.js';
import { readCheckpoint, writeCheckpoint, type TrainingState } from './checkpoint.js';
import { Objective } from './objective.js';
import { haveSameShapes, initialAdapter, mapTensors, type Tensors } from './parameters.js';
import type { Recipe } from './recipe.js';

export interface TrainingRun {
  backend: Backend;
  network: Network;
  data: TrainingData;
  recipe: Recipe;
  /** The likeliest tokens of the target language, which the softmax covers beside those of the data. */
  commonTokens: Iterable<number>;
  startFrom?: Adapter | undefined;
  checkpointPath: string;
}

export interface TrainedAdapter {
  adapter: Adapter;
  steps: number;
  bestStep: number;
  resumedAtStep: number;
  validationLoss: { start: number; best: number };
}

const CHECKPOINT_MILLISECONDS = 5000;
const LEAST_VALIDATIONS = 3;
const MOST_STEPS_BETWEEN_VALIDATIONS = 400;
/**
 * In nats a token. Within this of the least validation loss, the later checkpoint wins: a few dozen pairs
 * cannot tell closer ones apart, and translations go on improving a little past the least loss.
 */
const LOSS_TIE = 0.03;
/** Of the recipe's rate, so that a few pairs added to many are still learned. */
const LEAST_RATE_SHARE = 0.2;

/** Trains LoRA on frozen weights, and keeps the checkpoint that does best on the validation set. */
export async function trainAdapter(run: TrainingRun, supervision: Supervision = {}): Promise<TrainedAdapter> {
  const { backend, network, recipe } = run;
  const random = new Random(recipe.seed);
  const { start, data } = startingPoint(run, initialAdapter(network, recipe, random));
  const batches = planBatches(data, recipe, random);

  const vocabulary = new Set(run.commonTokens);
  for (const { source, target } of [...batches.flat(), ...data.validation]) {
    for (const token of [...target, ...source]) vocabulary.add(token);
  }
  const settings = { parameterNames: [...start.keys()], vocabulary: [...vocabulary] };
  const [training, validation] = await Promise.all([
    Objective.compile(backend, network, { ...settings, withGradients: true }),
    Objective.compile(backend, network, { ...settings, withGradients: false }),
  ]);
  try {
    const validate = (parameters: Tensors) => meanLoss(validation, parameters, data.validation);
    const digest = runDigest(run, start, [...batches, data.validation]);
    const state = readCheckpoint(run.checkpointPath, digest) ?? {
      ...zeroMoments(start),
      parameters: mapTensors(start, (values) => values.slice()),
      best: new Map(),
      step: 0,
      bestStep: 0,
      startLoss: await validate(start),
      bestLoss: null,
      leastLoss: null,
    };
    const resumedAtStep = state.step;
    const save = () => writeCheckpoint(run.checkpointPath, digest, state);
    const peakRate = recipe.learningRate * continuingShare(data);
    await descend({ state, batches, recipe, peakRate, training, validate, save }, supervision);

    const domainTokens = [...data.fresh, ...data.earlier, ...data.validation].flatMap(({ target }) => target);
    return {
      adapter: { tensors: state.best, tokens: [...new Set(domainTokens)].sort((a, b) => a - b) },
      steps: batches.length,
      bestStep: state.bestStep,
      resumedAtStep,
      validationLoss: { start: state.startLoss, best: state.bestLoss! },
    };
  } finally {
    await Promise.all([training.release(), validation.release()]);
  }
}

interface Descent {
  state: TrainingState;
  batches: Example[][];
  recipe: Recipe;
  peakRate: number;
  training: Objective;
  validate: (parameters: Tensors) => Promise<number>;
  save: () => Promise<void>;
}

async function descend(descent: Descent, { signal, onProgress }: Supervision): Promise<void> {
  const { state, batches, recipe, peakRate, training, validate, save } = descent;
  const steps = batches.length;
  const validationInterval = Math.min(MOST_STEPS_BETWEEN_VALIDATIONS, Math.ceil(steps / LEAST_VALIDATIONS));
  let savedAt = performance.now();
  while (state.step < steps) {
    onProgress?.({ stage: 'Training', done: state.step, total: steps, unit: 'steps' });
    if (signal?.aborted || performance.now() - savedAt > CHECKPOINT_MILLISECONDS) {
      await save();
      savedAt = performance.now();
      signal?.throwIfAborted();
    }

    const batch = batches[state.step]!;
    const step = state.step + 1;
    const rate = peakRate * rateShare(step, steps);
    const { loss, gradients } = await training.measure(state.parameters, batch);
    const norm = applyAdam(state.parameters, state, {
      step,
      gradients,
      gradientScale: 1 / targetTokens(batch),
      rateOf: (name) => (name.endsWith('.up') ? rate * recipe.upRateFactor : rate),
    });
    if (!Number.isFinite(loss + norm)) throw divergence('the loss turned NaN', step, recipe);
    state.step = step;

    if ((steps - step) % validationInterval === 0) {
      const validationLoss = await validate(state.parameters);
      // int8 products turn NaN into numbers, so a wrecked adapter can also show as a huge finite loss.
      if (!(validationLoss < 2 * state.startLoss + 2)) {
        const rise = `${state.startLoss.toFixed(2)} to ${validationLoss.toFixed(2)}`;
        throw divergence(`the validation loss went from ${rise}`, step, recipe);
      }
      state.leastLoss = Math.min(state.leastLoss ?? Infinity, validationLoss);
      if (validationLoss <= state.leastLoss + LOSS_TIE) {
        state.best = mapTensors(state.parameters, (values) => values.slice());
        [state.bestStep, state.bestLoss] = [step, validationLoss];
      }
    }
  }
  onProgress?.({ stage: 'Training', done: steps, total: steps, unit: 'steps' });
}

/** An adapter of another shape than the recipe's cannot be gone on from, so then every pair counts as fresh. */
function startingPoint(
  { data, startFrom }: TrainingRun,
  initial: Tensors,
): { start: Tensors; data: TrainingData } {
  const start = startFrom && haveSameShapes(startFrom.tensors, initial) ? startFrom.tensors : initial;
  if (start !== initial && data.fresh.length > 0) return { start, data };
  return { start, data: { ...data, fresh: [...data.fresh, ...data.earlier], earlier: [] } };
}

/** At the full rate, each small round overwrites part of the last, and general text loses a little more each time. */
function continuingShare({ fresh, earlier }: TrainingData): number {
  const freshTokens = targetTokens(fresh);
  return Math.max(LEAST_RATE_SHARE, freshTokens / (freshTokens + targetTokens(earlier)));
}

async function meanLoss(
  objective: Objective,
  parameters: Tensors,
  examples: readonly Example[],
): Promise<number> {
  let sum = 0;
  for (const batch of packByLength(examples, 512)) sum += (await objective.measure(parameters, batch)).loss;
  return sum / targetTokens(examples);
}

function divergence(sign: string, step: number, { learningRate }: Recipe): InputError {
  return new InputError(
    `Training diverged: ${sign} at step ${step}, and nothing was kept. ` +
      `Train with a recipe whose "learningRate" is lower than ${learningRate}.`,
  );
}

/** Equal digests mean equal runs. */
function runDigest(
  { network, recipe }: TrainingRun,
  start: Tensors,
  batches: (readonly Example[])[],
): string {
  const hash = createHash('sha256').update(JSON.stringify([network.key, recipe]));
  for (const { data } of start.values()) hash.update(data);
  for (const batch of batches) hash.update(JSON.stringify(batch));
  return hash.digest('hex');
}

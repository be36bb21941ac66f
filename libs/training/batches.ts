import type { Random } from '../foundation/random.js';
import type { Example } from '../models/whole-sentences.js';
import type { Recipe } from './recipe.js';

export interface TrainingData {
  /** What this training is for. */
  fresh: readonly Example[];
  /** What the starting adapter has learned already. */
  earlier: readonly Example[];
  general: readonly Example[];
  validation: readonly Example[];
}

export function targetTokens(examples: readonly Example[]): number {
  return examples.reduce((sum, { target }) => sum + target.length, 0);
}

function defaultEpochs(freshTokens: number): number {
  return freshTokens < 500_000 ? 2 : 1;
}

/**
 * Every step's batch. An epoch holds all fresh examples, as many tokens again of earlier ones, and the
 * recipe's share of general text; the last two are drawn anew each epoch.
 */
export function planBatches(data: TrainingData, recipe: Recipe, random: Random): Example[][] {
  const freshTokens = targetTokens(data.fresh);
  const epochs = recipe.epochs ?? defaultEpochs(freshTokens);
  const plan: Example[][][] = [];
  for (let epoch = 0; epoch < epochs; epoch++) {
    const tokens = freshTokens * Math.min(1, epochs - epoch);
    const domain = [...sample(data.fresh, tokens, random), ...sample(data.earlier, tokens, random)];
    const general = sample(data.general, targetTokens(domain) * recipe.generalShare, random);
    plan.push(random.shuffled(packByLength([...domain, ...general], recipe.batchTokens, random)));
  }
  return plan.flat();
}

/** Batches of about `batchTokens` target tokens, of sentences whose lengths are alike enough to pad cheaply. */
export function packByLength(
  examples: readonly Example[],
  batchTokens: number,
  random?: Random,
): Example[][] {
  // Blurred lengths vary the batches between epochs, and mix general text with the domain's.
  const blur = () => (random ? 1 + 0.5 * random.next() : 1);
  const sorted = examples
    .map((example) => ({ example, size: Math.max(example.source.length, example.target.length) * blur() }))
    .sort((a, b) => a.size - b.size);
  const total = targetTokens(examples);
  const count = Math.max(1, Math.round(total / batchTokens));
  const batches = Array.from({ length: count }, (): Example[] => []);
  let tokens = 0;
  for (const { example } of sorted) {
    batches[Math.floor((tokens / total) * count)]!.push(example);
    tokens += example.target.length;
  }
  return batches.filter((batch) => batch.length > 0);
}

/** Random examples, each at most once, until they hold `tokens` target tokens. */
function sample(examples: readonly Example[], tokens: number, random: Random): Example[] {
  let left = tokens;
  return random.shuffled(examples).filter(({ target }) => (left -= target.length) + target.length > 0);
}

import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { ComputePool } from '../libs/compute/pool.js';
import type { Pair } from '../libs/foundation/pairs.js';
import { recipeSchema } from '../libs/training/recipe.js';
import type { Contest, Contestant, Timing } from './contest.js';
import { attunePids, withPeakMemory } from './memory.js';

export interface AttuneTraining extends Timing {
  adapterPath: string;
  steps: number;
  /** The part of `seconds` that went to starting the process, loading the model and preparing the pairs. */
  secondsBeforeFirstStep: number;
}

export function openAttune({ model, options: { from, to } }: Contest, adapterPath?: string): Contestant {
  const pool = new ComputePool();
  return {
    translate: (texts, mode, beam) =>
      withPeakMemory(attunePids, async () => {
        const translations: string[] = [];
        const start = performance.now();
        for (const request of mode === 'batch' ? [texts] : texts.map((text) => [text])) {
          const results = await pool.translate({ model, adapterPath, from, to, texts: request, beam });
          for (const { text } of results) translations.push(text);
        }
        return { seconds: (performance.now() - start) / 1000, translations };
      }),
    close: () => pool.close(),
  };
}

/** The default recipe. A pool gives each training a new process, so its start cannot be left out of the time. */
export async function trainAttune(contest: Contest, pairs: Pair[], seed: number): Promise<AttuneTraining> {
  const { model, data, options } = contest;
  const adapterPath = join(contest.scratch, randomUUID());
  const job = {
    model,
    from: options.from,
    to: options.to,
    pairs,
    earlierPairs: [],
    validation: data.validation,
    general: data.general,
    recipe: recipeSchema.parse({ seed }),
    checkpointPath: `${adapterPath}.checkpoint`,
    outputPath: adapterPath,
  };
  const pool = new ComputePool();
  try {
    return await withPeakMemory(attunePids, async () => {
      const start = performance.now();
      const elapsed = () => (performance.now() - start) / 1000;
      let secondsBeforeFirstStep = 0;
      const { steps } = await pool.train(job, {
        onProgress: ({ unit }) => unit === 'steps' && (secondsBeforeFirstStep ||= elapsed()),
      });
      return { seconds: elapsed(), secondsBeforeFirstStep, steps, adapterPath };
    });
  } finally {
    await pool.close();
  }
}

import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { TINY_VOCABULARY, tinyExamples, writeTinyT5 } from '../../test/tiny-network.js';
import { Random } from '../foundation/random.js';
import { readAdapter, writeAdapter } from '../models/adapter.js';
import { LoadedModel } from '../models/loaded-model.js';
import { openNetwork } from '../models/open-network.js';
import { readSafetensors, writeSafetensors } from '../models/safetensors.js';
import { OnnxBackend } from '../tensor/onnx/onnx-backend.js';
import { planBatches, targetTokens } from './batches.js';
import { recipeSchema } from './recipe.js';
import { trainAdapter, type TrainingRun } from './train-adapter.js';

const shifted = (tokens: number[]) => tokens.map((token) => token + 10);
const data = {
  fresh: tinyExamples(200, 1, shifted),
  earlier: [],
  general: [],
  validation: tinyExamples(20, 2, shifted),
};
const allTokens = Array.from({ length: TINY_VOCABULARY }, (_, token) => token);
let model: LoadedModel;
let directory: string;
let runs = 0;

beforeAll(async () => {
  const files = await writeTinyT5();
  directory = files.directory;
  model = new LoadedModel(new OnnxBackend({ threads: 1, precision: 'int8' }), openNetwork(files));
});
afterAll(async () => {
  await model.close();
  rmSync(directory, { recursive: true });
});

function runOf(recipe: object, changes: Partial<TrainingRun> = {}): TrainingRun {
  return {
    backend: model.backend,
    network: model.network,
    data,
    recipe: recipeSchema.parse({
      rank: 16,
      upRateFactor: 1,
      matrices: 'all',
      frozenEncoderShare: 0,
      batchTokens: 64,
      epochs: 2,
      ...recipe,
    }),
    commonTokens: allTokens,
    checkpointPath: join(directory, `checkpoint-${runs++}`),
    ...changes,
  };
}

async function interrupt(run: TrainingRun, atStep: number) {
  const controller = new AbortController();
  const onProgress = ({ done }: { done: number }) =>
    done === atStep && controller.abort(new Error('stopped'));
  await expect(trainAdapter(run, { signal: controller.signal, onProgress })).rejects.toThrow('stopped');
}

describe('trainAdapter', () => {
  it('teaches an untrained network a cipher, which search then writes for unseen sources', async () => {
    const fresh = tinyExamples(1500, 1, shifted);
    const { adapter } = await trainAdapter(
      runOf({ epochs: 8, learningRate: 4e-3 }, { data: { ...data, fresh } }),
    );
    const seen = new Set(fresh.map(({ source }) => source.join()));
    const unseen = tinyExamples(150, 3, shifted).filter(({ source }) => !seen.has(source.join()));
    const searcher = await model.openSearcher(adapter, [1]);
    const results = await Promise.all(unseen.map(({ source }) => searcher.search({ source, beam: 4 })));
    const right = results.filter(({ tokens }, at) => [...tokens, 1].join() === unseen[at]!.target.join());
    expect(right.length / unseen.length).toBeGreaterThan(0.6);
  });

  it('goes on from its checkpoint to exactly the adapter of an unbroken run', async () => {
    const unbroken = await trainAdapter(runOf({}));
    const run = runOf({});
    await interrupt(run, 15);
    const resumed = await trainAdapter(run);
    expect(resumed).toEqual({ ...unbroken, resumedAtStep: 15 });
  });

  it('starts over when the checkpoint is damaged or belongs to another run', async () => {
    const run = runOf({});
    await interrupt(run, 3);
    expect((await trainAdapter({ ...run, recipe: { ...run.recipe, seed: 2 } })).resumedAtStep).toBe(0);
    writeFileSync(run.checkpointPath, 'not a checkpoint');
    expect((await trainAdapter(run)).resumedAtStep).toBe(0);
  });

  it('keeps an earlier checkpoint when training harms the validation set', async () => {
    const validation = tinyExamples(20, 2, (tokens) => tokens.map(() => 23));
    const { bestStep, steps } = await trainAdapter(runOf({ epochs: 4 }, { data: { ...data, validation } }));
    expect(bestStep).toBeLessThan(steps);
  });

  it('goes on from an adapter, and starts afresh on all pairs when the rank has changed', async () => {
    const first = await trainAdapter(runOf({}));
    const more = {
      startFrom: first.adapter,
      data: { ...data, fresh: tinyExamples(20, 4, shifted), earlier: data.fresh },
    };
    const second = await trainAdapter(runOf({}, more));
    expect(second.validationLoss.start).toBeCloseTo(first.validationLoss.best, 5);
    expect(second.steps).toBeLessThan(first.steps);

    const afresh = await trainAdapter(runOf({ rank: 4 }, more));
    expect(afresh.validationLoss.start).toBeCloseTo(first.validationLoss.start, 5);
    expect(afresh.steps).toBeGreaterThan(first.steps);
  });

  it('moves an adapter less when the new pairs are a small share of all', async () => {
    const { adapter: startFrom } = await trainAdapter(runOf({ epochs: 0.5 }));
    const fresh = tinyExamples(20, 4, shifted);
    // In a single step, Adam moves the weights by its rate whatever the gradient.
    const largestMove = async (earlier) => {
      const run = runOf({ epochs: 1, batchTokens: 4096 }, { startFrom, data: { ...data, fresh, earlier } });
      const { tensors } = (await trainAdapter(run)).adapter;
      const [name, before] = [...startFrom.tensors][0];
      return Math.max(...tensors.get(name).data.map((value, at) => Math.abs(value - before.data[at])));
    };
    const alone = await largestMove([]);
    expect((await largestMove(fresh)) / alone).toBeCloseTo(0.5, 2);
    expect((await largestMove(data.fresh)) / alone).toBeCloseTo(0.2, 2);
  });

  it('names the learning rate when the loss turns NaN', async () => {
    await expect(trainAdapter(runOf({ learningRate: 1e30 }))).rejects.toThrow(
      /NaN at step \d+.*"learningRate"/,
    );
  });
});

describe('an adapter file', () => {
  it('comes back whole, and is refused on another base or in a newer format', async () => {
    const { adapter } = await trainAdapter(runOf({ epochs: 0.2 }));
    const path = join(directory, 'adapter');
    await writeAdapter(path, model.network, adapter);
    expect(readAdapter(path, model.network)).toEqual(adapter);

    const { tensors, metadata } = readSafetensors(path);
    await writeSafetensors(path, { tensors, metadata: { ...metadata, base: 'other' } });
    expect(() => readAdapter(path, model.network)).toThrow('revision other');
    await writeSafetensors(path, { tensors, metadata: { ...metadata, attune_adapter: '2' } });
    expect(() => readAdapter(path, model.network)).toThrow('format 2');
  });
});

describe('planBatches', () => {
  it('holds every fresh example once an epoch, with earlier and general ones in proportion', () => {
    const [earlier, general] = [tinyExamples(900, 5, shifted), tinyExamples(900, 6, shifted)];
    fc.assert(
      fc.property(fc.integer({ min: 1, max: 300 }), fc.integer({ min: 1, max: 3 }), (count, epochs) => {
        const fresh = tinyExamples(count, count, shifted);
        const recipe = recipeSchema.parse({ epochs, generalShare: 0.25, batchTokens: 64 });
        const all = planBatches(
          { fresh, earlier, general, validation: [] },
          recipe,
          new Random(count),
        ).flat();
        const tokensAnEpoch = (kind: typeof fresh) =>
          targetTokens(all.filter((one) => kind.includes(one))) / epochs;
        expect(fresh.map((example) => all.filter((one) => one === example).length)).toEqual(
          fresh.map(() => epochs),
        );
        expect(Math.abs(tokensAnEpoch(earlier) - targetTokens(fresh))).toBeLessThan(6);
        expect(Math.abs(tokensAnEpoch(general) - targetTokens(fresh) / 2)).toBeLessThan(8);
      }),
      { seed: 1, numRuns: 20 },
    );
  });
});

import { readFileSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { writeTinyT5 } from '../../test/tiny-network.js';
import { DerivedCache } from '../foundation/derived-cache.js';
import { demoExample } from '../foundation/examples.js';
import { Random } from '../foundation/random.js';
import { OnnxBackend } from '../tensor/onnx/onnx-backend.js';
import { Objective } from '../training/objective.js';
import { initialAdapter, mapTensors } from '../training/parameters.js';
import { recipeSchema } from '../training/recipe.js';
import { NO_ADAPTER, type Adapter } from './adapter.js';
import { assetsDirectory } from './hub/cache.js';
import { resolveModel } from './hub/resolve.js';
import { LoadedModel } from './loaded-model.js';
import type { ModelFiles } from './model-files.js';
import { openNetwork } from './open-network.js';
import { openTokenizer } from './tokenizer.js';

describe('int8 search on t5-small', () => {
  const shortlist = Array.from({ length: 12_000 }, (_, index) => index + 1);
  let files: ModelFiles;
  let sources: number[][];

  beforeAll(async () => {
    files = await resolveModel(demoExample.model);
    const lines = readFileSync(demoExample.pairsPath, 'utf8').split('\n', 12);
    const tokenizer = await openTokenizer(files, demoExample);
    sources = await tokenizer.encodeSources([
      'Open the lid.',
      'Yes',
      ...lines.map((line) => line.split('\t')[0]!),
    ]);
  });

  function load(threads: number) {
    const backend = new OnnxBackend({
      threads,
      precision: 'int8',
      cache: new DerivedCache(assetsDirectory()),
    });
    const model = new LoadedModel(backend, openNetwork(files));
    onTestFinished(() => model.close());
    return model;
  }

  function randomAdapter({ network }: LoadedModel): Adapter {
    const random = new Random(1);
    const tensors = initialAdapter(network, recipeSchema.parse({}), random);
    return {
      tensors: mapTensors(tensors, (values) => values.map(() => 0.2 * (random.next() - 0.5))),
      tokens: [],
    };
  }

  it.each([
    { name: 'the base, at beam 4', isAdapted: false, beam: 4 },
    { name: 'an adapter, at beam 4', isAdapted: true, beam: 4 },
    { name: 'an adapter, at beam 1', isAdapted: true, beam: 1 },
  ])(
    'gives a sentence the same result to the last bit, alone and in any batch: $name',
    async ({ isAdapted, beam }) => {
      const [single, batched] = [load(2), load(1)];
      const adapter = isAdapted ? randomAdapter(single) : NO_ADAPTER;
      const aloneSearcher = await single.openSearcher(adapter, shortlist);
      const alone = [];
      for (const source of sources) alone.push(await aloneSearcher.search({ source, beam }));

      for (const lanes of [5, 16]) {
        const searcher = await batched.openSearcher(adapter, shortlist, lanes);
        expect(await Promise.all(sources.map((source) => searcher.search({ source, beam })))).toEqual(alone);
      }
    },
  );

  it('scores its output as a whole-sentence pass does, though beams share their cache', async () => {
    const model = load(1);
    const adapter = randomAdapter(model);
    const source = sources[2]!;
    const searcher = await model.openSearcher(adapter, shortlist);
    const { tokens, meanLogProbability } = await searcher.search({ source, beam: 6 });
    const objective = await Objective.compile(model.backend, model.network, {
      parameterNames: [...adapter.tensors.keys()],
      vocabulary: [...new Set([...shortlist, ...source])],
      withGradients: false,
    });
    const { loss } = await objective.measure(adapter.tensors, [{ source, target: [...tokens, 1] }]);
    expect(tokens.length).toBeGreaterThan(10);
    expect(Math.abs(meanLogProbability + loss / (tokens.length + 1))).toBeLessThan(0.02);
  });
});

describe('a damaged model folder', () => {
  async function damaged(change: (weights: string, config: string) => void) {
    const files = await writeTinyT5();
    onTestFinished(() => rmSync(files.directory, { recursive: true }));
    change(join(files.directory, 'model.safetensors'), join(files.directory, 'config.json'));
    return () => openNetwork(files);
  }
  const configured = (fields: object) => (_weights: string, config: string) =>
    writeFileSync(config, JSON.stringify({ ...JSON.parse(readFileSync(config, 'utf8')), ...fields }));

  it.each([
    ['cut short', (weights: string) => truncateSync(weights, statSync(weights).size - 10)],
    [
      'no valid header',
      (weights: string) => writeFileSync(weights, 'version https://git-lfs.github.com/spec/v1'),
    ],
    ['has the shape', configured({ d_ff: 64 })],
    ['lacks the tensor', configured({ num_layers: 3 })],
    ['"num_heads" is 0', configured({ num_heads: 0 })],
    ['runs the T5 family', configured({ model_type: 'marian' })],
  ])('is refused with "%s"', async (message, change) => {
    expect(await damaged(change)).toThrow(message);
  });
});

import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { installedPath } from '../foundation/installation.js';
import { Layers } from '../tensor/layers.js';
import { OnnxBackend } from '../tensor/onnx/onnx-backend.js';
import { adaptedBuilder, NO_ADAPTER } from './adapter.js';
import { resolveModel } from './hub/resolve.js';
import { LoadedModel } from './loaded-model.js';
import { openNetwork } from './open-network.js';
import { exampleFeeds, forceTargets } from './whole-sentences.js';

const reference = JSON.parse(readFileSync(installedPath('test/fixtures/engine/t5.json'), 'utf8'));

describe.each(Object.keys(reference.models))('%s in float, against transformers', (id) => {
  const { forced, greedy } = reference.models[id];
  let model: LoadedModel;
  let allTokens: number[];

  beforeAll(async () => {
    const backend = new OnnxBackend({ threads: 1, precision: 'float' });
    model = new LoadedModel(backend, openNetwork(await resolveModel(id)));
    allTokens = Array.from({ length: model.network.outputTable.size }, (_, token) => token);
  });
  afterAll(() => model.close());

  it('gives logits within 1e-3, with sentences of different lengths in one batch', async () => {
    const { backend, network } = model;
    const program = await backend.compile((ops) => {
      const hidden = forceTargets(adaptedBuilder(new Layers(ops), []), network);
      return { logits: ops.dense(hidden, network.outputTable.matrix(allTokens)) };
    });
    const { data } = (await program.run(exampleFeeds(network, forced))).logits!;
    await program.release();

    const gaps = [];
    let firstRow = 0;
    for (const { target, positions, logits } of forced) {
      for (const [index, position] of positions.entries()) {
        const row = data.subarray((firstRow + position) * allTokens.length).subarray(0, allTokens.length);
        const ours = [...reference.columns.map((column: number) => row[column]), Math.max(...row)];
        gaps.push(...ours.map((logit, at) => Math.abs(logit - logits[index][at])));
      }
      firstRow += target.length;
    }
    expect(gaps.length).toBeGreaterThan(300);
    expect(Math.max(...gaps)).toBeLessThan(1e-3);
  });

  it('gives the same greedy output', async () => {
    const searcher = await model.openSearcher(NO_ADAPTER, allTokens);
    const results = await Promise.all(
      greedy.map(({ source }: { source: number[] }) => searcher.search({ source, beam: 1 })),
    );
    await searcher.release();
    expect(greedy.length).toBeGreaterThan(8);
    expect(results.map(({ tokens }) => tokens)).toEqual(
      greedy.map(({ tokens }: { tokens: number[] }) => tokens),
    );
  });
});

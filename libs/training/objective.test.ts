import { rmSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { TINY_VOCABULARY, tinyExamples, writeTinyT5 } from '../../test/tiny-network.js';
import { Random } from '../foundation/random.js';
import { openNetwork } from '../models/open-network.js';
import { OnnxBackend } from '../tensor/onnx/onnx-backend.js';
import type { Precision } from '../tensor/operations.js';
import { Objective } from './objective.js';
import { initialAdapter, mapTensors } from './parameters.js';
import { recipeSchema } from './recipe.js';

const batch = tinyExamples(5, 1, (tokens) => [...tokens.toReversed(), 12]);
const vocabulary = Array.from({ length: TINY_VOCABULARY }, (_, token) => token);

async function setUp(gated: boolean) {
  const files = await writeTinyT5({ gated });
  const network = openNetwork(files);
  onTestFinished(() => {
    network.close();
    rmSync(files.directory, { recursive: true });
  });
  const random = new Random(2);
  const recipe = recipeSchema.parse({ rank: 3, matrices: 'all', frozenEncoderShare: 0 });
  const parameters = mapTensors(initialAdapter(network, recipe, random), (values) =>
    values.map(() => 0.4 * (random.next() - 0.5)),
  );
  const compile = (precision: Precision) =>
    Objective.compile(new OnnxBackend({ threads: 1, precision }), network, {
      parameterNames: [...parameters.keys()],
      vocabulary,
      withGradients: true,
    });
  return { parameters, compile };
}

const dot = (a: Float32Array, b: Float32Array) => a.reduce((sum, value, at) => sum + value * b[at]!, 0);

describe.each([
  { name: 'ReLU', gated: false },
  { name: 'gated GELU', gated: true },
])('gradients of a T5 with $name', ({ gated }) => {
  it('match central differences, for every adapter matrix', async () => {
    const { parameters, compile } = await setUp(gated);
    const objective = await compile('float');
    const { gradients } = await objective.measure(parameters, batch);
    const random = new Random(3);
    const errors: Record<string, number> = {};
    for (const [name, { data, shape }] of parameters) {
      // Half along the gradient and half at random, so that the slope is large and a missing term still shows.
      const gradient = gradients[name]!.data;
      const norm = Math.sqrt(dot(gradient, gradient));
      const direction = gradient.map(
        (value) => value / norm + (3.5 * (random.next() - 0.5)) / Math.sqrt(data.length),
      );
      const lossAt = async (distance: number) => {
        const moved = data.map((value, at) => value + distance * direction[at]!);
        return (await objective.measure(new Map(parameters).set(name, { data: moved, shape }), batch)).loss;
      };
      const slope = ((await lossAt(1e-3)) - (await lossAt(-1e-3))) / 2e-3;
      errors[name] = Math.abs(slope - dot(gradient, direction)) / norm;
    }
    expect(Object.keys(errors)).toHaveLength(gated ? 72 : 64);
    expect(Object.entries(errors).filter(([, error]) => !(error < 0.02))).toEqual([]);
  });

  it('point the same way in int8 as in float', async () => {
    const { parameters, compile } = await setUp(gated);
    const exact = await (await compile('float')).measure(parameters, batch);
    const quantised = await (await compile('int8')).measure(parameters, batch);
    expect(quantised.loss / exact.loss).toBeCloseTo(1, 1);
    for (const name of parameters.keys()) {
      const [a, b] = [exact.gradients[name]!.data, quantised.gradients[name]!.data];
      expect(dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b))).toBeGreaterThan(0.95);
    }
  });

  it('of a batch are the sum of its sentences’, whatever the padding', async () => {
    const { parameters, compile } = await setUp(gated);
    const objective = await compile('float');
    const together = await objective.measure(parameters, batch);
    const apart = await Promise.all(batch.map((example) => objective.measure(parameters, [example])));
    for (const [name, { data }] of Object.entries(together.gradients)) {
      const gaps = data.map((value, at) =>
        apart.reduce((rest, one) => rest - one.gradients[name]!.data[at]!, value),
      );
      expect(Math.sqrt(dot(gaps, gaps) / dot(data, data))).toBeLessThan(1e-4);
    }
  });
});

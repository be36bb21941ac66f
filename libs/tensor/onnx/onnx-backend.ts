import { createRequire } from 'node:module';
import type * as Runtime from 'onnxruntime-common';
import type { DerivedCache } from '../../foundation/derived-cache.js';
import { installedPath } from '../../foundation/installation.js';
import type {
  Backend,
  Definition,
  Feeds,
  FrozenMatrix,
  HostTensor,
  Precision,
  Program,
} from '../operations.js';
import { Graph } from './graph.js';
import { OnnxOperations, type Quantiser } from './onnx-operations.js';
import { productShape, quantise, type WeightRange } from './quantise.js';

const runtime = createRequire(import.meta.url)(installedPath('runtime/dist/index.js')) as typeof Runtime;

/** Part of every cache key: raise it when `quantise` changes. */
const QUANTISER_REVISION = 1;

export interface OnnxSettings {
  threads: number;
  /** Of frozen matrices. Everything else is float. */
  precision: Precision;
  /** Keeps quantised matrices between starts. */
  cache?: DerivedCache;
}

/** Turns a definition into an ONNX graph in memory, and runs it on ONNX Runtime. */
export class OnnxBackend implements Backend {
  constructor(private readonly settings: OnnxSettings) {}

  async compile(definition: Definition, { isSmall = false } = {}): Promise<Program> {
    const range = await safeWeightRange();
    const threads = isSmall ? 1 : this.settings.threads;
    return compile(definition, { ...this.settings, threads }, (matrix, orientation) => {
      const { cache } = this.settings;
      if (!cache || !matrix.key) return quantise(matrix, orientation, range);
      const key = `int8 ${QUANTISER_REVISION} ${range} ${orientation} ${matrix.key}`;
      const [depth, columns] = productShape(matrix, orientation);
      const stored = cache.get(key);
      if (stored) {
        return {
          scales: new Float32Array(stored.buffer, stored.byteOffset, columns),
          values: new Int8Array(stored.buffer, stored.byteOffset + columns * 4, depth * columns),
        };
      }
      const quantised = quantise(matrix, orientation, range);
      cache.set(key, quantised.scales, quantised.values);
      return quantised;
    });
  }
}

async function compile(
  definition: Definition,
  settings: OnnxSettings,
  quantiser: Quantiser,
): Promise<Program> {
  const graph = new Graph();
  const outputs = definition(new OnnxOperations(graph, settings.precision, quantiser));
  const { model, externalData, inputNames } = graph.serialize(outputs);
  const session = await runtime.InferenceSession.create(model, {
    externalData,
    intraOpNumThreads: settings.threads,
    // The graph is written as it should run; the optimiser would only slow the start.
    graphOptimizationLevel: 'disabled',
    // A memory plan is kept for every combination of shapes, and ours rarely repeat.
    enableMemPattern: false,
    logSeverityLevel: 3,
    // One graph's idle threads must not spin while another runs; denormals are very slow on some processors.
    extra: { session: { force_spinning_stop: '1', set_denormal_as_zero: '1' } },
  });
  return new OnnxProgram(session, inputNames);
}

/** Adapters and caches are fed again at every step. */
const wrappers = new WeakMap<Feeds[string], Runtime.Tensor>();

function wrap(feed: Feeds[string]): Runtime.Tensor {
  let tensor = wrappers.get(feed);
  if (!tensor) {
    tensor = new runtime.Tensor(feed.data instanceof Int32Array ? 'int32' : 'float32', feed.data, feed.shape);
    wrappers.set(feed, tensor);
  }
  return tensor;
}

class OnnxProgram implements Program {
  constructor(
    private readonly session: Runtime.InferenceSession,
    private readonly inputNames: string[],
  ) {}

  async run(feeds: Feeds): Promise<Record<string, HostTensor>> {
    const inputs: Record<string, Runtime.Tensor> = {};
    for (const name of this.inputNames) {
      const feed = feeds[name];
      if (!feed) throw new Error(`The program's input "${name}" was not fed.`);
      inputs[name] = wrap(feed);
    }
    const outputs: Record<string, HostTensor> = {};
    for (const [name, tensor] of Object.entries(await this.session.run(inputs))) {
      outputs[name] = { data: tensor.data as Float32Array, shape: tensor.dims };
    }
    return outputs;
  }

  release(): Promise<void> {
    return this.session.release();
  }
}

let weightRange: Promise<WeightRange> | undefined;

function safeWeightRange(): Promise<WeightRange> {
  weightRange ??= (async () => {
    for (const range of ['full', 'paired'] as const) if (await multipliesExactly(range)) return range;
    throw new Error(
      'This processor gave a wrong int8 product in the start-up check, so Attune cannot run on it.',
    );
  })();
  return weightRange;
}

/** Multiplies the largest activations by the largest weights of `range`, and compares with the known sum. */
async function multipliesExactly(range: WeightRange): Promise<boolean> {
  const [rows, depth, columns] = [4, 64, 16];
  const weightAt = (row: number) => (range === 'full' || row % 4 === 1 || row % 4 === 2 ? 1 : 0);
  const weights = Float32Array.from({ length: columns * depth }, (_, at) => weightAt(at % depth));
  const matrix: FrozenMatrix = { outputs: columns, inputs: depth, read: () => weights };
  const program = await compile(
    (ops) => ({ product: ops.dense(ops.input('x'), matrix) }),
    { threads: 1, precision: 'int8' },
    (_, orientation) => quantise(matrix, orientation, range),
  );
  const { product } = await program.run({
    x: { data: new Float32Array(rows * depth).fill(1), shape: [rows, depth] },
  });
  await program.release();
  const expected = range === 'full' ? depth : depth / 2;
  return product!.data.every((value) => Math.abs(value - expected) < 0.01);
}

import { adaptedBuilder } from '../models/adapter.js';
import type { Network } from '../models/network.js';
import { exampleFeeds, forceTargets, type Example } from '../models/whole-sentences.js';
import { Layers } from '../tensor/layers.js';
import type { Backend, HostTensor, Program, Tensor } from '../tensor/operations.js';
import type { Tensors } from './parameters.js';

export interface Measurement {
  /** Nats, summed over the batch's target tokens. */
  loss: number;
  /** Of `loss`, by parameter name. Empty unless the objective was compiled with gradients. */
  gradients: Record<string, HostTensor>;
}

export interface ObjectiveSettings {
  parameterNames: readonly string[];
  /** The tokens that the softmax covers, which must include every label. */
  vocabulary: readonly number[];
  withGradients: boolean;
}

/** The least probability that counts: float32 underflows to zero, whose logarithm would read as divergence. */
const LEAST_PROBABILITY = 1e-30;

/** Cross-entropy of the targets under an adapted network. Shapes are dynamic: one program serves every batch. */
export class Objective {
  private constructor(
    private readonly network: Network,
    private readonly program: Program,
    private readonly columns: Map<number, number>,
  ) {}

  static async compile(backend: Backend, network: Network, settings: ObjectiveSettings): Promise<Objective> {
    const { parameterNames, vocabulary, withGradients } = settings;
    const outputLayer = network.outputTable.matrix(vocabulary);
    const program = await backend.compile((ops) => {
      const layers = new Layers(ops);
      const parameters = new Map<string, Tensor>();
      const builder = adaptedBuilder(layers, parameterNames, (name, tensor) => {
        parameters.set(name, layers.tape.watch(tensor));
      });
      const hidden = forceTargets(builder, network);
      const probabilities = ops.softmax(ops.dense(hidden, outputLayer));
      const outputs: Record<string, Tensor> = {
        likelihoods: ops.pick(probabilities, ops.input('labels', 'int')),
      };
      if (!withGradients) return outputs;

      // In int8 the many small probabilities would round to zero, and training would fail.
      const expectedRows = ops.denseTransposed(probabilities, outputLayer, 'float');
      const gradients = layers.tape.backward(hidden, ops.subtract(expectedRows, ops.input('labelRows')));
      for (const [name, tensor] of parameters) outputs[`gradient.${name}`] = gradients.get(tensor)!;
      return outputs;
    });
    return new Objective(network, program, new Map(vocabulary.map((token, column) => [token, column])));
  }

  async measure(parameters: Tensors, batch: readonly Example[]): Promise<Measurement> {
    const labels = batch.flatMap(({ target }) => target);
    const { likelihoods, ...outputs } = await this.program.run({
      ...Object.fromEntries(parameters),
      ...exampleFeeds(this.network, batch),
      labels: {
        data: Int32Array.from(labels, (token) => this.columns.get(token)!),
        shape: [labels.length, 1],
      },
      labelRows: this.network.outputTable.lookUp(labels),
    });
    const gradients = Object.entries(outputs).map(
      ([name, value]) => [name.slice('gradient.'.length), value] as const,
    );
    return {
      loss: likelihoods!.data.reduce(
        (sum, likelihood) => sum - Math.log(Math.max(likelihood, LEAST_PROBABILITY)),
        0,
      ),
      gradients: Object.fromEntries(gradients),
    };
  }

  release(): Promise<void> {
    return this.program.release();
  }
}

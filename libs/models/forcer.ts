import type { Forced } from '../decoding/hypothesis.js';
import { MASKED, paddedLength } from '../tensor/grid.js';
import { Layers } from '../tensor/layers.js';
import type { Backend, Feeds, HostTensor, Program, Tensor } from '../tensor/operations.js';
import { adaptedBuilder } from './adapter.js';
import { aligningLayer, meanAttention } from './alignment.js';
import type { Network } from './network.js';
import type { Shortlist } from './stepwise/output-layer.js';
import { type Example, exampleFeeds, forceTargets, sourceFeeds, sourceMask } from './whole-sentences.js';

/** Makes a model write given translations, all tokens at once. A pair's result is the same in any batch. */
export class Forcer {
  private constructor(
    private readonly network: Network,
    private readonly program: Program,
    private readonly columns: Map<number, number>,
  ) {}

  /** The softmax covers `vocabulary` and, in one more column, the label where that is not among them. */
  static async compile(
    backend: Backend,
    network: Network,
    vocabulary: Shortlist,
    adapted: readonly string[] = [],
  ): Promise<Forcer> {
    const program = await backend.compile((ops) => {
      const attentions: Tensor[] = [];
      const hidden = forceTargets(adaptedBuilder(new Layers(ops), adapted), network, (weights) =>
        attentions.push(weights),
      );
      const label = ops.add(ops.sum(ops.multiply(hidden, ops.input('labelRows'))), ops.input('labelMask'));
      const probabilities = ops.softmax(ops.concat(ops.dense(hidden, vocabulary.matrix), label));
      return {
        likelihoods: ops.pick(probabilities, ops.input('columns', 'int')),
        attention: aligningLayer(attentions),
      };
    });
    return new Forcer(
      network,
      program,
      new Map(Array.from(vocabulary.tokens, (token, column) => [token, column])),
    );
  }

  async force(batch: readonly Example[], adapterFeeds: Feeds = {}): Promise<Forced[]> {
    const { likelihoods, attention } = await this.#run(batch, adapterFeeds);
    let used = 0;
    return batch.map(({ source, target }, sentence) => ({
      likelihoods: likelihoods!.data.subarray(used, (used += target.length)),
      attention: (place) => meanAttention(attention!, { sentence, query: place, keys: source.length }),
    }));
  }

  release(): Promise<void> {
    return this.program.release();
  }

  /** Both grids are padded as the search pads them, so that rounding does not depend on the batch. */
  #run(batch: readonly Example[], adapterFeeds: Feeds): Promise<Record<string, HostTensor>> {
    const { network, columns } = this;
    const cells = (side: keyof Example): number =>
      paddedLength(Math.max(...batch.map((one) => one[side].length)));
    const last = batch.at(-1)!;
    const target = Array.from({ length: cells('target') }, (_, at) => last.target[at] ?? network.endToken);
    const padded = batch.with(-1, { ...last, target });
    const sources = batch.map(({ source }) => source);
    const labels = padded.flatMap((example) => example.target);
    const shape = [labels.length, 1];
    return this.program.run({
      ...adapterFeeds,
      ...exampleFeeds(network, padded),
      ...sourceFeeds(network, sources),
      'source.mask': sourceMask(
        sources.map(({ length }) => length),
        cells('source'),
      ),
      labelRows: network.outputTable.lookUp(labels),
      labelMask: { data: Float32Array.from(labels, (token) => (columns.has(token) ? MASKED : 0)), shape },
      columns: { data: Int32Array.from(labels, (token) => columns.get(token) ?? columns.size), shape },
    });
  }
}

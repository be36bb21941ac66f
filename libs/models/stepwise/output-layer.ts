import type { Logits } from '../../decoding/decoder.js';
import type { Backend, HostTensor, Program } from '../../tensor/operations.js';
import type { Network } from '../network.js';

/** Scores a fixed list of tokens with one product, and each sentence's own source tokens beside it. */
export class OutputLayer {
  readonly #listed: Set<number>;

  private constructor(
    private readonly network: Network,
    private readonly tokens: Int32Array,
    private readonly program: Program,
  ) {
    this.#listed = new Set(tokens);
  }

  /** Search is quickest when `tokens` has the common ones first. */
  static async compile(
    backend: Backend,
    network: Network,
    tokens: Int32Array,
    key?: string,
  ): Promise<OutputLayer> {
    const matrix = network.outputTable.matrix(tokens, key);
    const program = await backend.compile((ops) => ({ logits: ops.dense(ops.input('hidden'), matrix) }));
    return new OutputLayer(network, tokens, program);
  }

  /** The tokens that a sentence may copy from its source although they are not listed. */
  unlisted(source: readonly number[]): Int32Array {
    return Int32Array.from(new Set(source.filter((token) => !this.#listed.has(token))));
  }

  /** Takes the decoder's output, [row, width]. */
  async score(hidden: HostTensor): Promise<(row: number, unlisted: Int32Array) => Logits[]> {
    const { tokens } = this;
    const { outputTable } = this.network;
    const { data } = (await this.program.run({ hidden })).logits!;
    return (row, unlisted) => {
      const values = new Float32Array(unlisted.length);
      for (let index = 0; index < unlisted.length; index++) {
        values[index] = dot(outputTable.row(unlisted[index]!), hidden.data, row * outputTable.width);
      }
      return [
        { tokens, values: data.subarray(row * tokens.length, (row + 1) * tokens.length) },
        { tokens: unlisted, values },
      ];
    };
  }

  release(): Promise<void> {
    return this.program.release();
  }
}

function dot(weights: Float32Array, rows: Float32Array, offset: number): number {
  let sum = 0;
  for (let at = 0; at < weights.length; at++) sum += weights[at]! * rows[offset + at]!;
  return sum;
}

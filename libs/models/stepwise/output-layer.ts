import { createHash } from 'node:crypto';
import type { Logits } from '../../decoding/decoder.js';
import type { Backend, FrozenMatrix, HostTensor, Program } from '../../tensor/operations.js';
import type { Network } from '../network.js';

/** A list of tokens, and the output layer that scores just those. */
export interface Shortlist {
  /** Search is quickest when the common ones come first. */
  tokens: Int32Array;
  matrix: FrozenMatrix;
}

export function shortlistOf(network: Network, tokens: Int32Array): Shortlist {
  const key = `${network.key} output ${createHash('sha256').update(tokens).digest('hex')}`;
  return { tokens, matrix: network.outputTable.matrix(tokens, key) };
}

/**
 * A version's output vocabulary, in three parts: the language's shortlist, which the shared step program
 * scores; the domain's further tokens; and for each sentence, the tokens with which it may copy its words.
 */
export class OutputLayer {
  readonly #listed: Set<number>;

  private constructor(
    private readonly network: Network,
    private readonly shortlist: Int32Array,
    private readonly domain: { tokens: Int32Array; program: Program } | undefined,
  ) {
    this.#listed = new Set([...shortlist, ...(domain?.tokens ?? [])]);
  }

  static async compile(
    backend: Backend,
    network: Network,
    shortlist: Int32Array,
    domainTokens: readonly number[],
  ): Promise<OutputLayer> {
    const listed = new Set(shortlist);
    const tokens = Int32Array.from(domainTokens.filter((token) => !listed.has(token)));
    if (tokens.length === 0) return new OutputLayer(network, shortlist, undefined);
    const matrix = network.outputTable.matrix(tokens);
    // Too small a product to be worth waking other threads for.
    const program = await backend.compile((ops) => ({ logits: ops.dense(ops.input('hidden'), matrix) }), {
      isSmall: true,
    });
    return new OutputLayer(network, shortlist, { tokens, program });
  }

  unlisted(source: readonly number[]): Int32Array {
    return Int32Array.from(new Set(source.filter((token) => !this.#listed.has(token))));
  }

  /** Takes the decoder's output and the shortlist's logits, both with a row for each beam. */
  async score(
    hidden: HostTensor,
    logits: HostTensor,
  ): Promise<(row: number, unlisted: Int32Array) => Logits[]> {
    const { domain } = this;
    const parts = [{ tokens: this.shortlist, data: logits.data }];
    if (domain)
      parts.push({ tokens: domain.tokens, data: (await domain.program.run({ hidden })).logits!.data });
    return (row, unlisted) => {
      const values = new Float32Array(unlisted.length);
      for (let index = 0; index < unlisted.length; index++) {
        values[index] = this.logit(hidden.data, row, unlisted[index]!);
      }
      const listed = parts.map(({ tokens, data }) => ({
        tokens,
        values: data.subarray(row * tokens.length, (row + 1) * tokens.length),
      }));
      return [...listed, { tokens: unlisted, values }];
    };
  }

  logit(hidden: Float32Array, row: number, token: number): number {
    const { outputTable } = this.network;
    return dot(outputTable.row(token), hidden, row * outputTable.width);
  }

  async release(): Promise<void> {
    await this.domain?.program.release();
  }
}

/** Four sums, since one would wait for each addition. */
function dot(weights: Float32Array, rows: Float32Array, offset: number): number {
  let [a, b, c, d] = [0, 0, 0, 0];
  let at = 0;
  for (let row = offset; at + 4 <= weights.length; at += 4, row += 4) {
    a += weights[at]! * rows[row]!;
    b += weights[at + 1]! * rows[row + 1]!;
    c += weights[at + 2]! * rows[row + 2]!;
    d += weights[at + 3]! * rows[row + 3]!;
  }
  for (; at < weights.length; at++) a += weights[at]! * rows[offset + at]!;
  return a + b + c + d;
}

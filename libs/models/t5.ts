import type { HostTensor, Tensor } from '../tensor/operations.js';
import { EmbeddingTable } from './embedding-table.js';
import type { Builder, CrossAttention, Memory, Network, Projection, SelfAttention, Side } from './network.js';
import type { SafetensorsFile } from './safetensors.js';
import type { T5Config } from './t5-config.js';

interface AttentionBlock {
  norm: HostTensor;
  query: Projection;
  key: Projection;
  value: Projection;
  output: Projection;
}

interface FeedForwardBlock {
  norm: HostTensor;
  input: Projection;
  /** Multiplies the activation, in gated networks such as flan-t5. */
  linearInput: Projection | undefined;
  output: Projection;
}

interface Stack {
  layers: { self: AttentionBlock; cross: AttentionBlock | undefined; feedForward: FeedForwardBlock }[];
  norm: HostTensor;
  /** One row of heads for each offset from -maxDistance to maxDistance. */
  biases: Float32Array[];
}

type Place = Pick<Projection, 'side' | 'layer' | 'block'>;

/** T5 (Raffel et al. 2020): pre-norm layers without biases, and relative positions added in attention. */
export class T5 implements Network {
  readonly projections: Projection[] = [];
  readonly heads: number;
  readonly headWidth: number;
  readonly decoderLayers: number;
  readonly startToken: number;
  readonly endToken: number;
  readonly outputTable: EmbeddingTable;
  readonly #inputTable: EmbeddingTable;
  readonly #stacks: Record<Side, Stack>;

  constructor(
    readonly key: string,
    private readonly config: T5Config,
    private readonly file: SafetensorsFile,
  ) {
    ({
      heads: this.heads,
      headWidth: this.headWidth,
      decoderLayers: this.decoderLayers,
      startToken: this.startToken,
      endToken: this.endToken,
    } = config);
    const { vocabulary, width, tiesEmbeddings } = config;
    const outputName = file.has('lm_head.weight') ? 'lm_head.weight' : 'shared.weight';
    this.#inputTable = new EmbeddingTable(file, 'shared.weight', vocabulary, width);
    this.#stacks = {
      encoder: this.#readStack('encoder', config.encoderLayers),
      decoder: this.#readStack('decoder', config.decoderLayers),
    };

    // A few of the last norm's gains are 60 times the rest, and in int8 would leave the others a level or two.
    // The table is small in just those columns, so the two sides share the range (Xiao et al. 2023).
    const gains = this.#stacks.decoder.norm.data;
    const sizes = new EmbeddingTable(file, outputName, vocabulary, width).columnSizes();
    const shifts = gains.map((gain, at) =>
      gain * sizes[at]! === 0 ? 1 : Math.sqrt(Math.abs(gain) / sizes[at]!),
    );
    gains.set(gains.map((gain, at) => gain / shifts[at]!));
    const scales = shifts.map((shift) => (tiesEmbeddings ? shift / Math.sqrt(width) : shift));
    this.outputTable = new EmbeddingTable(file, outputName, vocabulary, width, scales);
  }

  embed(_side: Side, tokens: readonly number[]): HostTensor {
    return this.#inputTable.lookUp(tokens);
  }

  positionBias(side: Side, offset: number): Float32Array {
    const { maxDistance } = this.config;
    return this.#stacks[side].biases[Math.max(-maxDistance, Math.min(maxDistance, offset)) + maxDistance]!;
  }

  encode(builder: Builder, embedded: Tensor, attend: SelfAttention): Tensor {
    return this.#run(builder, this.#stacks.encoder, embedded, attend);
  }

  remember({ project }: Builder, encoded: Tensor): Memory[] {
    return this.#stacks.decoder.layers.map(({ cross }) => ({
      key: project(encoded, cross!.key),
      value: project(encoded, cross!.value),
    }));
  }

  decode(builder: Builder, embedded: Tensor, attend: SelfAttention, attendToSource: CrossAttention): Tensor {
    return this.#run(builder, this.#stacks.decoder, embedded, attend, attendToSource);
  }

  close(): void {
    this.file.close();
  }

  #run(
    builder: Builder,
    stack: Stack,
    x: Tensor,
    attend: SelfAttention,
    attendToSource?: CrossAttention,
  ): Tensor {
    const { layers, project } = builder;
    const { epsilon, activation } = this.config;
    const residual = (block: AttentionBlock | FeedForwardBlock, inner: (normed: Tensor) => Tensor) =>
      layers.add(x, project(inner(layers.rmsNorm(x, block.norm, epsilon)), block.output));

    for (const [layer, { self, cross, feedForward }] of stack.layers.entries()) {
      x = residual(self, (normed) =>
        attend(layer, project(normed, self.query), project(normed, self.key), project(normed, self.value)),
      );
      if (cross && attendToSource) {
        x = residual(cross, (normed) => attendToSource(layer, project(normed, cross.query)));
      }
      x = residual(feedForward, (normed) => {
        const active = layers.activate(project(normed, feedForward.input), activation);
        return feedForward.linearInput
          ? layers.multiply(active, project(normed, feedForward.linearInput))
          : active;
      });
    }
    return layers.rmsNorm(x, stack.norm, epsilon);
  }

  #readStack(side: Side, depth: number): Stack {
    const { buckets, heads, maxDistance } = this.config;
    const layers = Array.from({ length: depth }, (_, layer) => {
      const path = `${side}.block.${layer}.layer`;
      const isDecoder = side === 'decoder';
      return {
        self: this.#readAttention(`${path}.0`, 'SelfAttention', { side, layer, block: 'self-attention' }),
        cross: isDecoder
          ? this.#readAttention(`${path}.1`, 'EncDecAttention', { side, layer, block: 'cross-attention' })
          : undefined,
        feedForward: this.#readFeedForward(`${path}.${isDecoder ? 2 : 1}`, {
          side,
          layer,
          block: 'feed-forward',
        }),
      };
    });
    const biasName = `${side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight`;
    const table = this.file.read(biasName, [buckets, heads]).data;
    const biases = Array.from({ length: 2 * maxDistance + 1 }, (_, index) => {
      const bucket = bucketOf(index - maxDistance, side, this.config);
      return table.subarray(bucket * heads, (bucket + 1) * heads);
    });
    return { layers, biases, norm: this.#readNorm(`${side}.final_layer_norm`) };
  }

  #readAttention(path: string, module: string, place: Place): AttentionBlock {
    const { width, heads, headWidth } = this.config;
    const inner = heads * headWidth;
    return {
      norm: this.#readNorm(`${path}.layer_norm`),
      query: this.#projection(`${path}.${module}.q`, inner, width, place, 'query'),
      key: this.#projection(`${path}.${module}.k`, inner, width, place, 'key'),
      value: this.#projection(`${path}.${module}.v`, inner, width, place, 'value'),
      output: this.#projection(`${path}.${module}.o`, width, inner, place, 'output'),
    };
  }

  #readFeedForward(path: string, place: Place): FeedForwardBlock {
    const { width, feedForwardWidth, isGated } = this.config;
    const widening = (name: string) =>
      this.#projection(`${path}.DenseReluDense.${name}`, feedForwardWidth, width, place, 'input');
    return {
      norm: this.#readNorm(`${path}.layer_norm`),
      input: widening(isGated ? 'wi_0' : 'wi'),
      linearInput: isGated ? widening('wi_1') : undefined,
      output: this.#projection(`${path}.DenseReluDense.wo`, width, feedForwardWidth, place, 'output'),
    };
  }

  #readNorm(name: string): HostTensor {
    return this.file.read(`${name}.weight`, [this.config.width]);
  }

  #projection(
    name: string,
    outputs: number,
    inputs: number,
    place: Place,
    role: Projection['role'],
  ): Projection {
    this.file.check(`${name}.weight`, [outputs, inputs]);
    const read = () => this.file.read(`${name}.weight`).data;
    const projection = { ...place, role, name, outputs, inputs, read, key: `${this.key} ${name}` };
    this.projections.push(projection);
    return projection;
  }
}

/** Half of the buckets hold one distance each, and the rest widen logarithmically up to `maxDistance`. */
function bucketOf(offset: number, side: Side, { buckets, maxDistance }: T5Config): number {
  const count = side === 'encoder' ? Math.floor(buckets / 2) : buckets;
  const first = side === 'encoder' && offset > 0 ? count : 0;
  const distance = side === 'encoder' ? Math.abs(offset) : Math.max(0, -offset);
  const exact = Math.floor(count / 2);
  if (distance < exact) return first + distance;
  // Rounded to float32, as in the reference, so that distances on a bucket's edge fall on the same side.
  const share = Math.fround(Math.log(distance / exact) / Math.log(maxDistance / exact));
  return first + Math.min(count - 1, exact + Math.floor(Math.fround(share * (count - exact))));
}

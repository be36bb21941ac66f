import { gridFeeds, gridInput, MASKED, paddedLength, type Grid } from '../tensor/grid.js';
import type { Attention } from '../tensor/layers.js';
import type { Feeds, HostTensor, Tensor } from '../tensor/operations.js';
import type { Builder, Encoder, Network, SelfAttention, Side } from './network.js';

type Sentences = readonly (readonly number[])[];

/** A source and its translation, each closed by the end token. */
export interface Example {
  source: number[];
  target: number[];
}

/** Runs the encoder on the feeds of `sourceFeeds`, and gives [source token, width]. */
export function encodeSources(builder: Builder, encoder: Encoder): Tensor {
  const { ops } = builder.layers;
  const grid = gridInput(ops, 'encoder', encoder);
  return encoder.encode(builder, ops.input('encoder.embedded'), selfAttention(builder, grid, 'encoder'));
}

/**
 * Runs the whole network on the feeds of `exampleFeeds`, and gives the decoder's output, [target token, width].
 * `onWeights` sees each layer's attention to the source.
 */
export function forceTargets(builder: Builder, network: Network, onWeights?: Attention['onWeights']): Tensor {
  const { layers } = builder;
  const { ops } = layers;
  const memories = network.remember(builder, encodeSources(builder, network));
  const queries = gridInput(ops, 'decoder', network);
  const cross = {
    queries,
    keys: gridInput(ops, 'encoder', network),
    bias: ops.input('source.mask'),
    onWeights,
  };
  return network.decode(
    builder,
    ops.input('decoder.embedded'),
    selfAttention(builder, queries, 'decoder'),
    (layer, query) => layers.attend(query, memories[layer]!.key, memories[layer]!.value, cross),
  );
}

/** Padded, so that a sentence's result is the same to the last bit in any batch. */
export function sourceFeeds(encoder: Encoder, sources: Sentences): Feeds {
  return sideFeeds(encoder, 'encoder', sources, paddedLength(longest(sources)));
}

export function exampleFeeds(network: Network, examples: readonly Example[]): Feeds {
  const sources = examples.map(({ source }) => source);
  const shifted = examples.map(({ target }) => [network.startToken, ...target.slice(0, -1)]);
  const lengths = sources.map(({ length }) => length);
  return {
    ...sideFeeds(network, 'encoder', sources, longest(sources)),
    ...sideFeeds(network, 'decoder', shifted, longest(shifted)),
    'source.mask': sourceMask(lengths, longest(sources)),
  };
}

/** [sentence, 1, 1, cell]: hides the cells past each source's end. */
export function sourceMask(lengths: readonly number[], cells: number): HostTensor {
  const data = new Float32Array(lengths.length * cells);
  lengths.forEach((length, sentence) => data.fill(MASKED, sentence * cells + length, (sentence + 1) * cells));
  return { data, shape: [lengths.length, 1, 1, cells] };
}

function selfAttention({ layers }: Builder, grid: Grid, side: Side): SelfAttention {
  const attention = { queries: grid, keys: grid, bias: layers.ops.input(`${side}.bias`) };
  return (_layer, query, key, value) => layers.attend(query, key, value, attention);
}

function sideFeeds(encoder: Encoder, side: Side, sentences: Sentences, cells: number): Feeds {
  const lengths = sentences.map(({ length }) => length);
  const positions = sentences.flatMap((tokens) => tokens.map((_, position) => position));
  return {
    ...gridFeeds(side, lengths, cells, encoder.heads),
    [`${side}.embedded`]: encoder.embed(side, sentences.flat(), positions),
    [`${side}.bias`]: selfBias(encoder, side, lengths, cells),
  };
}

/** [sentence, head, query, key]. The decoder's is the same for all sentences: no token sees the padding after it. */
function selfBias(encoder: Encoder, side: Side, lengths: readonly number[], cells: number): HostTensor {
  const { heads } = encoder;
  const byOffset = new Float32Array(heads * 2 * cells); // [head, cells + offset]
  for (let offset = 1 - cells; offset < cells; offset++) {
    const bias = encoder.positionBias(side, offset);
    for (let head = 0; head < heads; head++) byOffset[(head * 2 + 1) * cells + offset] = bias[head]!;
  }
  const sentences = side === 'decoder' ? [cells] : lengths;
  const data = new Float32Array(sentences.length * heads * cells * cells).fill(MASKED);
  for (const [sentence, length] of sentences.entries()) {
    for (let head = 0; head < heads; head++) {
      for (let query = 0; query < length; query++) {
        const from = (head * 2 + 1) * cells - query;
        const to = ((sentence * heads + head) * cells + query) * cells;
        const visible = side === 'decoder' ? query + 1 : length;
        for (let key = 0; key < visible; key++) data[to + key] = byOffset[from + key]!;
      }
    }
  }
  return { data, shape: [sentences.length, heads, cells, cells] };
}

function longest(sentences: Sentences): number {
  return Math.max(...sentences.map(({ length }) => length));
}

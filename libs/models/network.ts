import type { Heads } from '../tensor/grid.js';
import type { Layers } from '../tensor/layers.js';
import type { FrozenMatrix, HostTensor, Tensor } from '../tensor/operations.js';
import type { EmbeddingTable } from './embedding-table.js';

export type Side = 'encoder' | 'decoder';

/** A matrix that an adapter may sit on. */
export interface Projection extends FrozenMatrix {
  name: string;
  side: Side;
  layer: number;
  block: 'self-attention' | 'cross-attention' | 'feed-forward';
  role: 'query' | 'key' | 'value' | 'input' | 'output';
}

/** What a network is built with. The caller decides what is adapted and what is differentiated. */
export interface Builder {
  layers: Layers;
  project: (x: Tensor, projection: Projection) => Tensor;
}

/** The caller supplies attention, so that one network serves whole sentences and cached steps alike. */
export type SelfAttention = (layer: number, query: Tensor, key: Tensor, value: Tensor) => Tensor;
export type CrossAttention = (layer: number, query: Tensor) => Tensor;

/** What one decoder layer attends to in the source. */
export interface Memory {
  key: Tensor;
  value: Tensor;
}

/** The half of a network that reads the source. Tensors are [token, width]. */
export interface Encoder extends Heads {
  /** Equal keys promise equal weights. */
  readonly key: string;
  readonly projections: readonly Projection[];
  /** Takes positions for networks that add them here rather than in attention. */
  embed(side: Side, tokens: readonly number[], positions: readonly number[]): HostTensor;
  /** What each head adds to the score of a key `offset` positions after the query. */
  positionBias(side: Side, offset: number): Float32Array;
  encode(builder: Builder, embedded: Tensor, attend: SelfAttention): Tensor;
  close(): void;
}

export interface Network extends Encoder {
  readonly decoderLayers: number;
  readonly startToken: number;
  readonly endToken: number;
  /** A token's logit is the product of its row with the decoder's output. */
  readonly outputTable: EmbeddingTable;
  /** One for each decoder layer. */
  remember(builder: Builder, encoded: Tensor): Memory[];
  decode(builder: Builder, embedded: Tensor, attend: SelfAttention, attendToSource: CrossAttention): Tensor;
}

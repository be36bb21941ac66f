declare const opaque: unique symbol;

/** A value inside a back end. Its shape may be unknown until the program runs. */
export interface Tensor {
  readonly [opaque]: true;
}

/** Row-major numbers in JavaScript's memory. */
export interface HostTensor<Data extends Float32Array | Int32Array = Float32Array> {
  data: Data;
  shape: readonly number[];
}

export type Feeds = Record<string, HostTensor<Float32Array | Int32Array>>;

/** Weights that never change, so that a back end may quantise and pack them. */
export interface FrozenMatrix {
  /** Equal keys promise equal values, in any process. Without a key nothing is cached. */
  key?: string;
  outputs: number;
  inputs: number;
  /** [outputs, inputs] */
  read(): Float32Array;
}

export type Precision = 'int8' | 'float';

export interface ProductOptions {
  transposeA?: boolean;
  transposeB?: boolean;
  /** Multiplies the product. */
  scale?: number;
}

/** What a back end implements. Element-wise operations broadcast; reductions keep the last axis, as 1. */
export interface Operations {
  input(name: string, type?: 'float' | 'int'): Tensor;
  constant(value: HostTensor | number): Tensor;

  /** [rows, inputs] to [rows, outputs]. A row's result does not depend on the other rows. */
  dense(x: Tensor, matrix: FrozenMatrix): Tensor;
  /** [rows, outputs] to [rows, inputs]. `precision` overrides the back end's own. */
  denseTransposed(x: Tensor, matrix: FrozenMatrix, precision?: Precision): Tensor;
  /** Over the last two axes, in float. */
  matmul(a: Tensor, b: Tensor, options?: ProductOptions): Tensor;
  /** `sum + a b`, for two axes only. */
  addMatmul(sum: Tensor, a: Tensor, b: Tensor, options?: ProductOptions): Tensor;

  add(a: Tensor, b: Tensor): Tensor;
  subtract(a: Tensor, b: Tensor): Tensor;
  multiply(a: Tensor, b: Tensor): Tensor;
  relu(x: Tensor): Tensor;
  /** The tanh form of GELU, of `x + bias`. */
  gelu(x: Tensor, bias: Tensor): Tensor;
  /** 1 where a non-negative `x` is above zero, else 0. */
  step(x: Tensor): Tensor;
  sigmoid(x: Tensor): Tensor;
  inverseSqrt(x: Tensor): Tensor;

  sum(x: Tensor): Tensor;
  softmax(x: Tensor): Tensor;
  rmsNorm(x: Tensor, gain: Tensor, epsilon: number): Tensor;
  layerNorm(x: Tensor, gain: Tensor, bias: Tensor, epsilon: number): Tensor;

  /** One size may be -1. */
  reshape(x: Tensor, shape: readonly number[]): Tensor;
  /** Rows of `x`: the result has the shape of `indices`, then the rest of `x`'s. */
  gather(x: Tensor, indices: Tensor): Tensor;
  /** One element of each row: [rows, n] and [rows, 1] give [rows, 1]. */
  pick(x: Tensor, columns: Tensor): Tensor;
  /** Along the last axis. */
  concat(...parts: Tensor[]): Tensor;
  /** Along the last axis, from `start` up to `end` or to the last element. */
  slice(x: Tensor, start: number, end?: number): Tensor;
}

/** Names a program's outputs. A graph back end calls it once; an eager one calls it on each run. */
export type Definition = (ops: Operations) => Record<string, Tensor>;

export interface Program {
  /** Reads `feeds` in place: leave them alone until it settles. Feeds that it has no use for are ignored. */
  run(feeds: Feeds): Promise<Record<string, HostTensor>>;
  release(): Promise<void>;
}

export interface Backend {
  /** A program that `isSmall` runs on the calling thread alone. */
  compile(definition: Definition, hints?: { isSmall?: boolean }): Promise<Program>;
}

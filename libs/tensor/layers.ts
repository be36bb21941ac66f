import { collectHeads, spreadHeads, type Grid } from './grid.js';
import type { FrozenMatrix, HostTensor, Operations, Tensor, ProductOptions } from './operations.js';
import { Tape, type GradientRule } from './tape.js';

export type Activation = 'relu' | 'gelu';

export interface Attention {
  queries: Grid;
  keys: Grid;
  /** [sentence, head, query, key], or broadcast to it: position bias, and a large negative number to mask. */
  bias?: Tensor;
  /** Sees the weights, [sentence, head, query, key]. */
  onWeights?: (weights: Tensor) => void;
}

// The tanh form of GELU is x * sigmoid(GELU_LINEAR * x + GELU_CUBIC * x^3).
const GELU_LINEAR = 2 * Math.sqrt(2 / Math.PI);
const GELU_CUBIC = GELU_LINEAR * 0.044715;

/** What networks are written in: each layer's forward pass beside its gradient. Tensors are [token, width]. */
export class Layers {
  readonly tape: Tape;

  constructor(readonly ops: Operations) {
    this.tape = new Tape(ops);
  }

  dense(x: Tensor, matrix: FrozenMatrix): Tensor {
    const { ops, tape } = this;
    return tape.record(ops.dense(x, matrix), [x, tape.adding((dy) => ops.denseTransposed(dy, matrix))]);
  }

  /** `y + x down up`, with `down` [inputs, rank] and `up` [rank, outputs]. */
  addLowRank(y: Tensor, x: Tensor, down: Tensor, up: Tensor): Tensor {
    const { ops, tape } = this;
    // Kernels take a short cut, with other rounding, for a lone row times an unscaled matrix. Doubling and
    // halving are exact and close it off, so that a row's result is the same in any batch.
    const [double, half] = [{ scale: 2 }, { scale: 0.5 }];
    const narrow = tape.record(
      ops.matmul(x, down, double),
      [x, this.#product((dy) => [dy, down, { ...double, transposeB: true }])],
      [down, this.#product((dy) => [x, dy, { ...double, transposeA: true }])],
    );
    return tape.record(
      ops.addMatmul(y, narrow, up, half),
      [y, tape.adding((dy) => dy)],
      [narrow, this.#product((dy) => [dy, up, { ...half, transposeB: true }])],
      [up, this.#product((dy) => [narrow, dy, { ...half, transposeA: true }])],
    );
  }

  add(a: Tensor, b: Tensor): Tensor {
    const unchanged = this.tape.adding((dy) => dy);
    return this.tape.record(this.ops.add(a, b), [a, unchanged], [b, unchanged]);
  }

  multiply(a: Tensor, b: Tensor): Tensor {
    const { ops, tape } = this;
    const times = (other: Tensor) => tape.adding((dy) => ops.multiply(dy, other));
    return tape.record(ops.multiply(a, b), [a, times(b)], [b, times(a)]);
  }

  activate(x: Tensor, activation: Activation): Tensor {
    const { ops, tape } = this;
    if (activation === 'relu') {
      const y = ops.relu(x);
      return tape.record(y, [x, tape.adding((dy) => ops.multiply(dy, ops.step(y)))]);
    }
    const square = ops.multiply(x, x);
    const linearPlus = (factor: number) =>
      ops.add(ops.multiply(square, ops.constant(factor)), ops.constant(GELU_LINEAR));
    const gate = ops.sigmoid(ops.multiply(x, linearPlus(GELU_CUBIC)));
    const y = ops.multiply(x, gate);
    const slope = () => {
      const throughGate = ops.multiply(ops.subtract(y, ops.multiply(y, gate)), linearPlus(3 * GELU_CUBIC));
      return ops.add(gate, throughGate);
    };
    return tape.record(y, [x, tape.adding((dy) => ops.multiply(dy, slope()))]);
  }

  rmsNorm(x: Tensor, gain: HostTensor, epsilon: number): Tensor {
    const { ops, tape } = this;
    const gains = ops.constant(gain);
    const backward = (dy: Tensor) => {
      const meanProduct = (a: Tensor) =>
        ops.multiply(ops.sum(ops.multiply(a, x)), ops.constant(1 / gain.data.length));
      const inverse = ops.inverseSqrt(ops.add(meanProduct(x), ops.constant(epsilon))); // [token, 1]
      const gained = ops.multiply(dy, gains);
      const alongX = ops.multiply(meanProduct(gained), ops.multiply(inverse, inverse));
      return ops.multiply(ops.subtract(gained, ops.multiply(x, alongX)), inverse);
    };
    return tape.record(ops.rmsNorm(x, gains, epsilon), [x, tape.adding(backward)]);
  }

  /** Multi-head attention without the 1/sqrt(d) factor, which a network folds into its query matrix. */
  attend(query: Tensor, key: Tensor, value: Tensor, { queries, keys, bias, onWeights }: Attention): Tensor {
    const { ops, tape } = this;
    const spread = (rows: Tensor, grid: Grid) =>
      // Padding cells repeat row 0, and their gradients are zero, so collecting alone undoes the spread.
      tape.record(spreadHeads(ops, rows, grid), [rows, tape.adding((dy) => collectHeads(ops, dy, grid))]);
    const [q, k, v] = [spread(query, queries), spread(key, keys), spread(value, keys)];

    const products = ops.matmul(q, k, { transposeB: true }); // [sentence, head, query, key]
    const scores = tape.record(
      bias ? ops.add(products, bias) : products,
      [q, tape.adding((dy) => ops.matmul(dy, k))],
      [k, tape.adding((dy) => ops.matmul(dy, q, { transposeA: true }))],
    );
    const weights = this.#softmax(scores);
    onWeights?.(weights);
    const mixed = tape.record(
      ops.matmul(weights, v),
      [weights, tape.adding((dy) => ops.matmul(dy, v, { transposeB: true }))],
      [v, tape.adding((dy) => ops.matmul(weights, dy, { transposeA: true }))],
    );
    return tape.record(collectHeads(ops, mixed, queries), [
      mixed,
      tape.adding((dy) => ops.multiply(spreadHeads(ops, dy, queries), queries.filled)),
    ]);
  }

  #softmax(x: Tensor): Tensor {
    const { ops, tape } = this;
    const y = ops.softmax(x);
    const backward = (dy: Tensor) => ops.multiply(y, ops.subtract(dy, ops.sum(ops.multiply(dy, y))));
    return tape.record(y, [x, tape.adding(backward)]);
  }

  #product(factors: (gradient: Tensor) => [Tensor, Tensor, ProductOptions]): GradientRule {
    return (gradient, sum) =>
      sum ? this.ops.addMatmul(sum, ...factors(gradient)) : this.ops.matmul(...factors(gradient));
  }
}

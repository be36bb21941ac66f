import type {
  FrozenMatrix,
  HostTensor,
  Operations,
  Precision,
  Tensor,
  ProductOptions,
} from '../operations.js';
import type { Attributes, Graph } from './graph.js';
import { productShape, type Orientation, type QuantisedMatrix } from './quantise.js';

export type Quantiser = (matrix: FrozenMatrix, orientation: Orientation) => QuantisedMatrix;

/** Rows scaled to fill a byte: a value is `(byte - zero) / levels * peak`. */
interface QuantisedRows {
  bytes: Tensor;
  peaks: Tensor;
  zero: Tensor;
  levels: number;
}

/** An activation goes no further than `depth` below zero, and only `levels` of a byte's are spent there. */
interface Floor {
  depth: number;
  levels: number;
}

const LAST_AXIS: Attributes = { axis: { int: -1 } };

/** The operation set as ONNX nodes. */
export class OnnxOperations implements Operations {
  /** Products that read the same input share its quantised form. */
  readonly #quantised = new Map<Tensor, QuantisedRows>();
  readonly #floors = new Map<Tensor, Floor>();
  readonly #smallConstants = new Map<string, Tensor>();

  constructor(
    private readonly graph: Graph,
    private readonly precision: Precision,
    private readonly quantiser: Quantiser,
  ) {}

  input(name: string, type: 'float' | 'int' = 'float'): Tensor {
    return this.graph.input(name, type);
  }

  constant(value: HostTensor | number): Tensor {
    if (typeof value === 'number') return this.#small(Float32Array.of(value), []);
    return this.graph.initializer(() => value);
  }

  dense(x: Tensor, matrix: FrozenMatrix): Tensor {
    return this.#frozenProduct(x, matrix, 'forward', this.precision);
  }

  denseTransposed(x: Tensor, matrix: FrozenMatrix, precision = this.precision): Tensor {
    return this.#frozenProduct(x, matrix, 'transposed', precision);
  }

  matmul(a: Tensor, b: Tensor, options: ProductOptions = {}): Tensor {
    return this.graph.node('com.microsoft:FusedMatMul', [a, b], productAttributes(options));
  }

  addMatmul(sum: Tensor, a: Tensor, b: Tensor, options: ProductOptions = {}): Tensor {
    return this.graph.node('Gemm', [a, b, sum], productAttributes(options));
  }

  add(a: Tensor, b: Tensor): Tensor {
    return this.graph.node('Add', [a, b]);
  }

  subtract(a: Tensor, b: Tensor): Tensor {
    return this.graph.node('Sub', [a, b]);
  }

  multiply(a: Tensor, b: Tensor): Tensor {
    return this.graph.node('Mul', [a, b]);
  }

  relu(x: Tensor): Tensor {
    const y = this.graph.node('Relu', [x]);
    this.#floors.set(y, { depth: 0, levels: 0 });
    return y;
  }

  gelu(x: Tensor, bias: Tensor): Tensor {
    const y = this.graph.node('com.microsoft:FastGelu', [x, bias]);
    this.#floors.set(y, { depth: 0.171, levels: 20 });
    return y;
  }

  step(x: Tensor): Tensor {
    return this.graph.node('Sign', [x]);
  }

  sigmoid(x: Tensor): Tensor {
    return this.graph.node('Sigmoid', [x]);
  }

  inverseSqrt(x: Tensor): Tensor {
    return this.graph.node('Reciprocal', [this.graph.node('Sqrt', [x])]);
  }

  sum(x: Tensor): Tensor {
    return this.graph.node('ReduceSum', [x, this.#integers(-1)]);
  }

  softmax(x: Tensor): Tensor {
    return this.graph.node('Softmax', [x], LAST_AXIS);
  }

  rmsNorm(x: Tensor, gain: Tensor, epsilon: number): Tensor {
    const attributes = { ...LAST_AXIS, epsilon: { float: epsilon } };
    return this.graph.node('SimplifiedLayerNormalization', [x, gain], attributes);
  }

  /** Not fused with the additions before it: SkipLayerNormalization takes five times as long as the three apart. */
  layerNorm(x: Tensor, gain: Tensor, bias: Tensor, epsilon: number): Tensor {
    const attributes = { ...LAST_AXIS, epsilon: { float: epsilon } };
    return this.graph.node('LayerNormalization', [x, gain, bias], attributes);
  }

  reshape(x: Tensor, shape: readonly number[]): Tensor {
    return this.graph.node('Reshape', [x, this.#integers(...shape)]);
  }

  gather(x: Tensor, indices: Tensor): Tensor {
    return this.graph.node('Gather', [x, indices]);
  }

  pick(x: Tensor, columns: Tensor): Tensor {
    return this.graph.node('GatherElements', [x, columns], LAST_AXIS);
  }

  concat(...parts: Tensor[]): Tensor {
    return this.graph.node('Concat', parts, LAST_AXIS);
  }

  slice(x: Tensor, start: number, end = 2 ** 31): Tensor {
    return this.graph.node('Slice', [x, this.#integers(start), this.#integers(end), this.#integers(-1)]);
  }

  #frozenProduct(x: Tensor, matrix: FrozenMatrix, orientation: Orientation, precision: Precision): Tensor {
    const { graph } = this;
    if (precision === 'float') {
      const weights = graph.initializer(() => ({
        data: matrix.read(),
        shape: [matrix.outputs, matrix.inputs],
      }));
      return this.matmul(x, weights, { transposeB: orientation === 'forward' });
    }
    const { bytes, peaks, zero, levels } = this.#quantiseRows(x);
    const shape = productShape(matrix, orientation);
    let quantised: QuantisedMatrix | undefined;
    const read = () => (quantised ??= this.quantiser(matrix, orientation));
    const values = graph.initializer(() => ({ data: read().values, shape }));
    const scales = graph.initializer(() => ({
      data: read().scales.map((scale) => scale / levels),
      shape: [shape[1]],
    }));
    return graph.node('com.microsoft:MatMulIntegerToFloat', [bytes, values, peaks, scales, zero]);
  }

  /** One scale a row, unlike DynamicQuantizeMatMul's one a tensor, under which a row depends on its batch. */
  #quantiseRows(x: Tensor): QuantisedRows {
    const known = this.#quantised.get(x);
    if (known) return known;
    const { graph } = this;
    const floor = this.#floors.get(x);
    const levels = floor ? 255 - floor.levels : 127;
    const zero = this.#small(Uint8Array.of(255 - levels), []);
    // A row of zeros divides to NaN and becomes arbitrary bytes, which its peak of zero then cancels.
    let peaks = graph.node('ReduceMax', [floor ? x : graph.node('Abs', [x]), this.#integers(-1)]);
    if (floor?.depth)
      peaks = graph.node('Max', [peaks, this.constant((floor.depth * levels) / floor.levels)]);
    const bytes = graph.node('QuantizeLinear', [
      graph.node('Div', [x, peaks]),
      this.constant(1 / levels),
      zero,
    ]);
    const rows = { bytes, peaks, zero, levels };
    this.#quantised.set(x, rows);
    return rows;
  }

  #integers(...values: number[]): Tensor {
    return this.#small(BigInt64Array.from(values, BigInt), [values.length]);
  }

  #small(data: Float32Array | Uint8Array | BigInt64Array, shape: number[]): Tensor {
    const key = `${data.constructor.name} ${data.join()}`;
    const constant = this.#smallConstants.get(key) ?? this.graph.initializer(() => ({ data, shape }));
    this.#smallConstants.set(key, constant);
    return constant;
  }
}

function productAttributes({ transposeA, transposeB, scale = 1 }: ProductOptions): Attributes {
  return {
    transA: { int: transposeA ? 1 : 0 },
    transB: { int: transposeB ? 1 : 0 },
    alpha: { float: scale },
  };
}

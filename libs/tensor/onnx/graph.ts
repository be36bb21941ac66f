import proto from 'onnx-proto';
import type { Tensor } from '../operations.js';

type Elements = Float32Array | Int32Array | BigInt64Array | Int8Array | Uint8Array;

export interface Initializer {
  data: Elements;
  shape: readonly number[];
}

export type Attributes = Record<string, { int: number } | { float: number }>;

type Origin =
  | { kind: 'input'; type: 'float' | 'int' }
  | { kind: 'initializer'; read: () => Initializer }
  | { kind: 'node'; operator: string; inputs: Value[]; attributes: Attributes };

interface Value extends Tensor {
  name: string;
  origin: Origin;
}

export interface SerializedGraph {
  model: Uint8Array;
  /** Large initializers, handed over beside the model so that they are not copied through protobuf. */
  externalData: { path: string; data: Uint8Array }[];
  inputNames: string[];
}

const { AttributeProto, ModelProto, TensorProto } = proto.onnx;
const { DataType } = TensorProto;
const INLINE_BYTES = 1024;

/** Collects ONNX nodes, and writes those that the outputs need as a model. */
export class Graph {
  readonly #inputs = new Map<string, Tensor>();
  #count = 0;

  input(name: string, type: 'float' | 'int'): Tensor {
    const value = this.#inputs.get(name) ?? ({ name, origin: { kind: 'input', type } } as Value);
    this.#inputs.set(name, value);
    return value;
  }

  /** `read` is called only if the value is used. */
  initializer(read: () => Initializer): Tensor {
    return this.#value({ kind: 'initializer', read });
  }

  /** `operator` may start with a domain, as in `com.microsoft:FusedMatMul`. */
  node(operator: string, inputs: Tensor[], attributes: Attributes = {}): Tensor {
    return this.#value({ kind: 'node', operator, inputs: inputs as Value[], attributes });
  }

  serialize(outputs: Record<string, Tensor>): SerializedGraph {
    const outputNames = new Map<Tensor, string>();
    for (const [name, tensor] of Object.entries(outputs)) {
      const isFree = (tensor as Value).origin.kind === 'node' && !outputNames.has(tensor);
      outputNames.set(isFree ? tensor : this.node('Identity', [tensor]), name);
    }
    const nameOf = (value: Value) => outputNames.get(value) ?? value.name;

    const node: proto.onnx.INodeProto[] = [];
    const initializer: proto.onnx.ITensorProto[] = [];
    const input: proto.onnx.IValueInfoProto[] = [];
    const externalData: SerializedGraph['externalData'] = [];
    for (const value of inDependencyOrder([...outputNames.keys()] as Value[])) {
      const { name, origin } = value;
      if (origin.kind === 'input') {
        input.push(valueInfo(name, origin.type === 'int' ? DataType.INT32 : DataType.FLOAT));
      } else if (origin.kind === 'initializer') {
        initializer.push(tensorProto(name, origin.read(), externalData));
      } else {
        const [opType, domain = ''] = origin.operator.split(':').toReversed();
        const attribute = attributeProtos(origin.attributes);
        node.push({ opType, domain, attribute, input: origin.inputs.map(nameOf), output: [nameOf(value)] });
      }
    }
    const output = [...outputNames.values()].map((name) => valueInfo(name, DataType.FLOAT));
    const model = ModelProto.encode({
      irVersion: 9,
      opsetImport: [
        { domain: '', version: 20 },
        { domain: 'com.microsoft', version: 1 },
      ],
      graph: { name: 'attune', node, initializer, input, output },
    }).finish();
    return { model, externalData, inputNames: input.map(({ name }) => name!) };
  }

  #value(origin: Origin): Tensor {
    return { name: `_${this.#count++}`, origin } as Value;
  }
}

/** Iterative, because a backward pass is a chain deeper than the call stack. */
function inDependencyOrder(outputs: Value[]): Set<Value> {
  const ordered = new Set<Value>();
  const pending = [...outputs];
  while (pending.length > 0) {
    const value = pending.at(-1)!;
    const missing = value.origin.kind === 'node' ? value.origin.inputs.filter((it) => !ordered.has(it)) : [];
    if (missing.length > 0) pending.push(...missing);
    else ordered.add(pending.pop()!);
  }
  return ordered;
}

function valueInfo(name: string, elemType: number): proto.onnx.IValueInfoProto {
  return { name, type: { tensorType: { elemType } } };
}

function attributeProtos(attributes: Attributes): proto.onnx.IAttributeProto[] {
  return Object.entries(attributes).map(([name, value]) =>
    'int' in value
      ? { name, type: AttributeProto.AttributeType.INT, i: value.int }
      : { name, type: AttributeProto.AttributeType.FLOAT, f: value.float },
  );
}

function tensorProto(
  name: string,
  { data, shape }: Initializer,
  externalData: SerializedGraph['externalData'],
): proto.onnx.ITensorProto {
  const bytes = new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
  const header = { name, dataType: dataTypeOf(data), dims: [...shape] };
  if (bytes.length <= INLINE_BYTES) return { ...header, rawData: bytes };
  externalData.push({ path: name, data: bytes });
  return {
    ...header,
    dataLocation: TensorProto.DataLocation.EXTERNAL,
    externalData: [{ key: 'location', value: name }],
  };
}

function dataTypeOf(data: Elements): number {
  if (data instanceof Float32Array) return DataType.FLOAT;
  if (data instanceof Int32Array) return DataType.INT32;
  if (data instanceof BigInt64Array) return DataType.INT64;
  return data instanceof Int8Array ? DataType.INT8 : DataType.UINT8;
}

import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { writeFileAtomically } from '../foundation/atomic-file.js';
import { InputError } from '../foundation/errors.js';
import type { HostTensor } from '../tensor/operations.js';

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

const LENGTH_BYTES = 8;
const MAX_HEADER_BYTES = 100_000_000;

/** A safetensors file, read piece by piece, so that a model's float weights never sit in memory whole. */
export class SafetensorsFile {
  readonly metadata: Record<string, string>;
  readonly #entries: Map<string, Entry>;
  readonly #descriptor: number;
  readonly #dataStart: number;
  readonly #size: number;

  constructor(readonly path: string) {
    this.#descriptor = openSync(path, 'r');
    try {
      this.#size = fstatSync(this.#descriptor).size;
      const length = Number(this.#fill(Buffer.alloc(LENGTH_BYTES), 0).readBigUInt64LE());
      if (length > Math.min(MAX_HEADER_BYTES, this.#size)) {
        throw this.#damaged('it has no valid header, as when a clone holds only a Git LFS pointer');
      }
      const { __metadata__: metadata = {}, ...entries } = this.#parseHeader(length);
      this.metadata = metadata as Record<string, string>;
      this.#entries = new Map(Object.entries(entries as Record<string, Entry>));
      this.#dataStart = LENGTH_BYTES + length;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  get names(): string[] {
    return [...this.#entries.keys()];
  }

  has(name: string): boolean {
    return this.#entries.has(name);
  }

  /** Checks that `name` is a whole float tensor, of `expected` shape if one is given, and gives its shape. */
  check(name: string, expected?: readonly number[]): number[] {
    const entry = this.#entries.get(name);
    if (!entry) throw this.#damaged(`it lacks the tensor ${name}`);
    if (entry.dtype !== 'F32') {
      throw new InputError(
        `${this.path} holds ${entry.dtype} weights, and Attune reads F32. Save the model in float32.`,
      );
    }
    if (expected && entry.shape.join() !== expected.join()) {
      throw this.#damaged(`${name} has the shape [${entry.shape.join(', ')}], not [${expected.join(', ')}]`);
    }
    const [start, end] = entry.data_offsets;
    if (start < 0 || end - start !== elementCount(entry.shape) * 4)
      throw this.#damaged(`${name} has a wrong size`);
    if (this.#dataStart + end > this.#size) throw this.#damaged('it is cut short');
    return entry.shape;
  }

  read(name: string, expected?: readonly number[]): HostTensor {
    const shape = this.check(name, expected);
    return { data: this.readInto(new Float32Array(elementCount(shape)), name, 0), shape };
  }

  /** Fills `target` from element `offset` of a tensor that has passed `check`. */
  readInto(target: Float32Array, name: string, offset: number): Float32Array {
    return this.#fill(target, this.#dataStart + this.#entries.get(name)!.data_offsets[0] + offset * 4);
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  #parseHeader(length: number): Record<string, unknown> {
    const text = this.#fill(Buffer.alloc(length), LENGTH_BYTES).toString();
    try {
      return { ...(JSON.parse(text) as object) };
    } catch {
      throw this.#damaged('its header is not JSON');
    }
  }

  #fill<Target extends NodeJS.ArrayBufferView>(target: Target, position: number): Target {
    const read = readSync(this.#descriptor, target, 0, target.byteLength, position);
    if (read < target.byteLength) throw this.#damaged('it is cut short');
    return target;
  }

  #damaged(cause: string): InputError {
    return new InputError(`${this.path} cannot be used: ${cause}. Replace it with a whole copy.`);
  }
}

export interface TensorFile {
  tensors: Map<string, HostTensor>;
  metadata: Record<string, string>;
}

export function readSafetensors(path: string): TensorFile {
  const file = new SafetensorsFile(path);
  try {
    return { tensors: new Map(file.names.map((name) => [name, file.read(name)])), metadata: file.metadata };
  } finally {
    file.close();
  }
}

export async function writeSafetensors(path: string, { tensors, metadata }: TensorFile): Promise<void> {
  const entries: Record<string, Entry> = {};
  let offset = 0;
  for (const [name, { data, shape }] of tensors) {
    entries[name] = { dtype: 'F32', shape: [...shape], data_offsets: [offset, offset + data.byteLength] };
    offset += data.byteLength;
  }
  const json = Buffer.from(JSON.stringify({ __metadata__: metadata, ...entries }));
  const header = Buffer.alloc(LENGTH_BYTES + Math.ceil(json.length / 8) * 8, ' ');
  header.writeBigUInt64LE(BigInt(header.length - LENGTH_BYTES));
  json.copy(header, LENGTH_BYTES);
  const bodies = [...tensors.values()].map(({ data }) =>
    Buffer.from(data.buffer, data.byteOffset, data.byteLength),
  );
  await writeFileAtomically(path, Buffer.concat([header, ...bodies]));
}

function elementCount(shape: readonly number[]): number {
  return shape.reduce((count, size) => count * size, 1);
}

import type { FrozenMatrix, HostTensor } from '../tensor/operations.js';
import type { SafetensorsFile } from './safetensors.js';

const SAMPLED_ROWS = 256;

/** One row for each token, read from the file when first needed: most of a vocabulary never is. */
export class EmbeddingTable {
  readonly #rows = new Map<number, Float32Array>();

  constructor(
    private readonly file: SafetensorsFile,
    private readonly name: string,
    readonly size: number,
    readonly width: number,
    /** Multiplies every row, element by element. */
    private readonly scales?: Float32Array,
  ) {
    file.check(name, [size, width]);
  }

  row(token: number): Float32Array {
    let row = this.#rows.get(token);
    if (!row) this.#rows.set(token, (row = this.#read(token, new Float32Array(this.width))));
    return row;
  }

  /** [tokens, width] */
  lookUp(tokens: readonly number[]): HostTensor {
    const data = new Float32Array(tokens.length * this.width);
    tokens.forEach((token, index) => data.set(this.row(token), index * this.width));
    return { data, shape: [tokens.length, this.width] };
  }

  /** The output layer that scores `tokens` only. */
  matrix(tokens: ArrayLike<number>, key?: string): FrozenMatrix {
    const { width } = this;
    const read = () => {
      const data = new Float32Array(tokens.length * width);
      for (let index = 0; index < tokens.length; index++) {
        this.#read(tokens[index]!, data.subarray(index * width, (index + 1) * width));
      }
      return data;
    };
    return { key, outputs: tokens.length, inputs: width, read };
  }

  /** Each column's root mean square, from evenly spaced rows. */
  columnSizes(): Float32Array {
    const count = Math.min(this.size, SAMPLED_ROWS);
    const sums = new Float32Array(this.width);
    const row = new Float32Array(this.width);
    for (let sample = 0; sample < count; sample++) {
      this.#read(Math.floor(((sample + 0.5) * this.size) / count), row);
      for (let at = 0; at < row.length; at++) sums[at]! += row[at]! ** 2;
    }
    return sums.map((sum) => Math.sqrt(sum / count));
  }

  #read(token: number, row: Float32Array): Float32Array {
    if (!(token >= 0 && token < this.size)) {
      throw new RangeError(`Token ${token} is outside the model's vocabulary of ${this.size}.`);
    }
    this.file.readInto(row, this.name, token * this.width);
    const { scales } = this;
    if (scales) for (let at = 0; at < row.length; at++) row[at]! *= scales[at]!;
    return row;
  }
}

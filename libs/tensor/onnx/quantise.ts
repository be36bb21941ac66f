import type { FrozenMatrix } from '../operations.js';

/**
 * On x86 without VNNI, the products of two neighbouring weights with activations of up to 255 are added in
 * 16 bits, and saturate. `paired` keeps each such pair's sum within 128, which costs less than a whole bit.
 */
export type WeightRange = 'full' | 'paired';

/** `forward` multiplies rows of the matrix's inputs; `transposed` multiplies rows of its outputs. */
export type Orientation = 'forward' | 'transposed';

export interface QuantisedMatrix {
  /** [depth, columns]: the right-hand factor of the product. */
  values: Int8Array;
  /** One for each column. */
  scales: Float32Array;
}

export function productShape(
  matrix: FrozenMatrix,
  orientation: Orientation,
): [depth: number, columns: number] {
  return orientation === 'forward' ? [matrix.inputs, matrix.outputs] : [matrix.outputs, matrix.inputs];
}

export function quantise(
  matrix: FrozenMatrix,
  orientation: Orientation,
  range: WeightRange,
): QuantisedMatrix {
  const [depth, columns] = productShape(matrix, orientation);
  const weights = orientation === 'forward' ? transpose(matrix.read(), columns, depth) : matrix.read();

  const peaks = new Float32Array(columns);
  for (let row = 0; row < depth; row++) {
    const closesPair = range === 'paired' && row % 2 === 1;
    for (let column = 0, at = row * columns; column < columns; column++, at++) {
      let size = Math.abs(weights[at]!);
      if (closesPair) size = Math.max(size, Math.abs(weights[at]! + weights[at - columns]!));
      if (size > peaks[column]!) peaks[column] = size;
    }
  }

  // A pair that sums to 127 before rounding sums to at most 128 after it.
  const factors = peaks.map((peak) => (peak > 0 ? 127 / peak : 0));
  const values = new Int8Array(depth * columns);
  for (let row = 0; row < depth; row++) {
    for (let column = 0, at = row * columns; column < columns; column++, at++) {
      values[at] = Math.floor(weights[at]! * factors[column]! + 0.5);
    }
  }
  return { values, scales: peaks.map((peak) => peak / 127) };
}

/** [rows, columns] to [columns, rows], in bands that stay in the cache. */
function transpose(matrix: Float32Array, rows: number, columns: number): Float32Array {
  const result = new Float32Array(matrix.length);
  for (let first = 0; first < rows; first += 8) {
    const end = Math.min(rows, first + 8);
    for (let column = 0; column < columns; column++) {
      for (let row = first; row < end; row++) result[column * rows + row] = matrix[row * columns + column]!;
    }
  }
  return result;
}

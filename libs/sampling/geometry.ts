import { dot, type Vectors } from '../embedding/vectors.js';

/** Views, not copies. */
export function rowsOf({ width, data }: Vectors): Float32Array[] {
  return Array.from({ length: data.length / width }, (_, row) =>
    data.subarray(row * width, (row + 1) * width),
  );
}

/** Of length 1; undefined for the zero vector, which stands for a text that the encoder knows nothing of. */
export function unit(vector: Float32Array): Float32Array | undefined {
  const length = Math.sqrt(dot(vector, vector));
  return length > 0 ? vector.map((value) => value / length) : undefined;
}

/** Of at least one vector. */
export function mean(vectors: readonly Float32Array[]): Float32Array {
  const sum = new Float64Array(vectors[0]!.length);
  for (const vector of vectors) for (let at = 0; at < sum.length; at++) sum[at]! += vector[at]!;
  const result = new Float32Array(sum.length);
  for (let at = 0; at < sum.length; at++) result[at] = sum[at]! / vectors.length;
  return result;
}

/** Each row's cosine to the mean of the first `count` rows; NaN where either is all zeros. */
export function cosinesToMean(vectors: Vectors, count: number): number[] {
  const rows = rowsOf(vectors);
  const centre = unit(mean(rows.slice(0, count)));
  return rows.map((row) => (centre ? dot(row, centre) / Math.sqrt(dot(row, row)) : NaN));
}

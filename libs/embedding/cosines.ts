import type { Vectors } from './vectors.js';

/** Each row's cosine to the mean of the first `count` rows; 0 for a row of zeros. */
export function cosinesToMean({ width, data }: Vectors, count: number): number[] {
  const sum = new Float64Array(width);
  for (let at = 0; at < count * width; at++) sum[at % width]! += data[at]!;
  const sumLength = Math.hypot(...sum);
  return Array.from({ length: data.length / width }, (_, row) => {
    let [product, squares] = [0, 0];
    for (let at = 0; at < width; at++) {
      const value = data[row * width + at]!;
      product += value * sum[at]!;
      squares += value * value;
    }
    return product === 0 ? 0 : product / (Math.sqrt(squares) * sumLength);
  });
}

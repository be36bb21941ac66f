/** [texts, width], row after row. A text that the encoder knows nothing of has a row of zeros. */
export interface Vectors {
  width: number;
  data: Float32Array;
}

export function dot<Row extends Float32Array | Float64Array>(a: Row, b: Row): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += a[at]! * b[at]!;
  return sum;
}

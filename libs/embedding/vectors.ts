/** [texts, width], row after row. A text that the encoder knows nothing of has a row of zeros. */
export interface Vectors {
  width: number;
  data: Float32Array;
}

import type { HostTensor } from '../tensor/operations.js';

/** Of the decoder's layers, the last but one follows the words being translated most closely. */
export function aligningLayer<Layer>(layers: readonly Layer[]): Layer {
  return layers.at(-2) ?? layers[0]!;
}

/** One query's attention to the first `keys` source tokens, from [sentence, head, query, key]: the mean over the heads. */
export function meanAttention(
  { data, shape }: HostTensor,
  { sentence, query, keys }: { sentence: number; query: number; keys: number },
): Float32Array {
  const [, heads = 0, queries = 0, cells = 0] = shape;
  const means = new Float32Array(keys);
  for (let head = 0; head < heads; head++) {
    const first = ((sentence * heads + head) * queries + query) * cells;
    for (let key = 0; key < keys; key++) means[key]! += data[first + key]! / heads;
  }
  return means;
}

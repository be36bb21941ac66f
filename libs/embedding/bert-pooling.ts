import type { PoolingMode, SentenceConfig } from '../models/bert-config.js';

/** Turns one sentence's states, [token, width], into its vector. */
export function pool(states: Float32Array, { network, pooling, normalises }: SentenceConfig): Float32Array {
  const width = network.hidden_size;
  const vector = new Float32Array(width * pooling.length);
  for (const [at, mode] of pooling.entries()) vector.set(poolBy(mode, states, width), at * width);
  return normalises ? divided(vector, Math.hypot(...vector) || 1) : vector;
}

function poolBy(mode: PoolingMode, states: Float32Array, width: number): Float32Array {
  const pooled = states.slice(0, width);
  if (mode === 'cls') return pooled;
  const isMax = mode === 'max';
  for (let start = width; start < states.length; start += width) {
    for (let at = 0; at < width; at++) {
      const value = states[start + at]!;
      pooled[at] = isMax ? Math.max(pooled[at]!, value) : pooled[at]! + value;
    }
  }
  const tokens = states.length / width;
  return isMax ? pooled : divided(pooled, mode === 'mean' ? tokens : Math.sqrt(tokens));
}

function divided(vector: Float32Array, divisor: number): Float32Array {
  return vector.map((value) => value / divisor);
}

import type { HostTensor } from '../tensor/operations.js';
import { mapTensors, type Tensors } from './parameters.js';

const MEAN_DECAY = 0.9;
const SQUARE_DECAY = 0.98;
const EPSILON = 1e-8;
const MAX_NORM = 1;
const WARM_UP_SHARE = 0.06;

export interface Moments {
  means: Tensors;
  squares: Tensors;
}

export interface Update {
  /** Counted from 1. */
  step: number;
  gradients: Record<string, HostTensor>;
  /** Multiplies every gradient, before clipping. */
  gradientScale: number;
  rateOf: (name: string) => number;
}

export function zeroMoments(parameters: Tensors): Moments {
  const zeros = () => mapTensors(parameters, ({ length }) => new Float32Array(length));
  return { means: zeros(), squares: zeros() };
}

/** Adam with clipping by the global norm, in place. Gives the norm, and changes nothing unless it is finite. */
export function applyAdam(parameters: Tensors, { means, squares }: Moments, update: Update): number {
  const { step, gradients, gradientScale, rateOf } = update;
  let sum = 0;
  for (const name of parameters.keys()) sum += sumOfSquares(gradients[name]!.data);
  const norm = Math.sqrt(sum) * gradientScale;
  if (!Number.isFinite(norm)) return norm;

  const scale = gradientScale * Math.min(1, MAX_NORM / norm);
  const correction = Math.sqrt(1 - SQUARE_DECAY ** step) / (1 - MEAN_DECAY ** step);
  for (const [name, { data }] of parameters) {
    const rate = rateOf(name) * correction;
    descend(data, gradients[name]!.data, means.get(name)!.data, squares.get(name)!.data, scale, rate);
  }
  return norm;
}

/** The share of the peak rate at a step counted from 1: up, flat, then down over the second half. */
export function rateShare(step: number, steps: number): number {
  return Math.min(1, step / Math.ceil(WARM_UP_SHARE * steps), (steps + 1 - step) / (steps / 2));
}

function sumOfSquares(values: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < values.length; at++) sum += values[at]! * values[at]!;
  return sum;
}

function descend(
  values: Float32Array,
  gradients: Float32Array,
  means: Float32Array,
  squares: Float32Array,
  scale: number,
  rate: number,
): void {
  for (let at = 0; at < values.length; at++) {
    const gradient = gradients[at]! * scale;
    const mean = MEAN_DECAY * means[at]! + (1 - MEAN_DECAY) * gradient;
    const square = SQUARE_DECAY * squares[at]! + (1 - SQUARE_DECAY) * gradient * gradient;
    means[at] = mean;
    squares[at] = square;
    values[at]! -= (rate * mean) / (Math.sqrt(square) + EPSILON);
  }
}

import { varianceOf } from '../scoring/moments.js';

const STEPS = 100;
/** For values that are all alike. */
const LEAST_BANDWIDTH = 0.005;

export interface DensityPoint {
  value: number;
  density: number;
}

/** A Gaussian kernel estimate with Scott's bandwidth, over the range of `values` and three bandwidths more. */
export function densityOf(values: readonly number[]): DensityPoint[] {
  const variance = values.length > 1 ? varianceOf(values) : 0;
  const bandwidth = Math.max(LEAST_BANDWIDTH, Math.sqrt(variance) * values.length ** -0.2);
  const start = Math.min(...values) - 3 * bandwidth;
  const end = Math.max(...values) + 3 * bandwidth;
  return Array.from({ length: STEPS + 1 }, (_, step) => {
    const value = start + ((end - start) * step) / STEPS;
    const kernels = values.reduce(
      (sum, other) => sum + Math.exp(-(((value - other) / bandwidth) ** 2) / 2),
      0,
    );
    return { value, density: kernels / (values.length * bandwidth * Math.sqrt(2 * Math.PI)) };
  });
}

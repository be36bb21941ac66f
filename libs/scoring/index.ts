export { Bleu, type BleuOptions } from './bleu.js';
export {
  type BootstrapOptions,
  compareSystems,
  type Comparison,
  confidenceInterval,
  defaultBootstrap,
  type Estimate,
  pairedBootstrap,
} from './bootstrap.js';
export { Chrf, type ChrfOptions } from './chrf.js';
export type { Metric, References, Statistics } from './metric.js';
export { type MetricKey, type MetricOptions, standardMetrics } from './standard.js';
export { Ter, type TerOptions } from './ter.js';
export type { BleuTokenizer } from './tokenizers.js';

import { primaryLanguage } from '../foundation/pairs.js';
import { Bleu, type BleuOptions } from './bleu.js';
import { Chrf, type ChrfOptions } from './chrf.js';
import type { Metric } from './metric.js';
import { Ter, type TerOptions } from './ter.js';

export type MetricKey = 'bleu' | 'chrf' | 'ter';

export interface MetricOptions {
  bleu?: BleuOptions;
  chrf?: ChrfOptions;
  ter?: TerOptions;
}

const CHINESE = ['zh', 'cmn', 'yue'];
const UNSPACED = ['ja', 'th', 'lo', 'km', 'my'];

/** The three metrics, set for the target language: where words have no spaces between them, the usual settings fail. */
export function standardMetrics(targetLanguage = '', options: MetricOptions = {}): Record<MetricKey, Metric> {
  const language = primaryLanguage(targetLanguage);
  const chinese = CHINESE.includes(language);
  const tokenizer = chinese ? 'zh' : UNSPACED.includes(language) ? 'char' : '13a';
  return {
    bleu: new Bleu({ ...options.bleu, tokenizer: options.bleu?.tokenizer ?? tokenizer }),
    chrf: new Chrf(options.chrf),
    ter: new Ter({ ...options.ter, asian: options.ter?.asian ?? (chinese || language === 'ja') }),
  };
}

import type { Pair } from '../libs/foundation/pairs.js';
import type { ModelFiles } from '../libs/models/model-files.js';
import { standardMetrics } from '../libs/scoring/index.js';
import type { Data } from './data.js';
import type { Options } from './options.js';

export const BEAM = 4;

/** What both sides are given. */
export interface Contest {
  options: Options;
  data: Data;
  model: ModelFiles;
  /** The task prefix, which the peers put before each sentence. */
  prefix: string;
  cores: number;
  python: string;
  /** Removed when the run ends. */
  scratch: string;
}

/** `batch` hands all texts over at once; `single` waits for each before it sends the next. */
export type Mode = 'batch' | 'single';

export interface Timing {
  seconds: number;
  peakBytes?: number;
}

export interface TimedTranslation extends Timing {
  translations: string[];
}

/** A loaded translation engine. */
export interface Contestant {
  translate(texts: string[], mode: Mode, beam: number): Promise<TimedTranslation>;
  close(): Promise<void>;
}

export interface Quality {
  bleu: number;
  chrf: number;
}

export function qualityOf({ options }: Contest, translations: string[], pairs: Pair[]): Quality {
  const { bleu, chrf } = standardMetrics(options.to);
  const references = [pairs.map(({ target }) => target)];
  return {
    bleu: bleu.score(bleu.statistics(translations, references)),
    chrf: chrf.score(chrf.statistics(translations, references)),
  };
}

export function sourcesOf(pairs: Pair[]): string[] {
  return pairs.map(({ source }) => source);
}

export function note(text: string): void {
  process.stderr.write(`${text}\n`);
}

import type { Readable } from 'node:stream';
import type { TranslateRequest, TranslateResponse } from '../libs/contracts/translations.js';
import type { DocumentFormat } from '../libs/documents/formats.js';
import type { CommonOptions } from './options.js';
import type { Session } from './session.js';

/** What to translate with. */
export type Choice = Omit<TranslateRequest, 'text' | 'format'>;

/** What answered. */
export type Origin = Omit<TranslateResponse, 'translations'>;

export interface TranslateOptions extends CommonOptions, Choice {
  output?: string;
  format?: string;
  encoding?: string;
  unwrap?: boolean;
}

/** One run of `attune translate`, once its options are checked and its version is pinned. */
export interface TranslationJob {
  session: Session;
  options: TranslateOptions;
  choice: Choice;
  origin: Origin;
  format: DocumentFormat;
  /** What messages call the input. */
  name: string;
  input: Readable;
  /** Of an input that can be read twice. */
  path?: string;
  isStandardInput: boolean;
}

import { resolve } from 'node:path';
import envPaths from 'env-paths';
import { InputError } from '../foundation/errors.js';
import { toMicros } from '../foundation/money.js';

const LOG_LEVELS = ['silent', 'error', 'warn', 'info', 'debug'];
/** About what a cloud charges for one core. */
const DEFAULT_CORE_HOUR_PRICE = 0.04;

/** Read before anything heavy is loaded, so it imports neither Nest nor zod. */
export class Settings {
  /** The folder that holds all state. */
  readonly home: string;
  /** All that the process may use, unless set. */
  readonly cores: number | undefined;
  readonly microsPerCoreHour: number;
  readonly logLevel: string;

  constructor(home?: string, environment: NodeJS.ProcessEnv = process.env) {
    if (home === '') throw new InputError('--home is empty. Give a folder, or leave the option out.');
    this.home = resolve(home ?? (environment.ATTUNE_HOME || envPaths('attune', { suffix: '' }).data));

    const read = (name: string, expected: string, isValid: (text: string) => boolean) => {
      const text = environment[name] || undefined;
      if (text === undefined || isValid(text)) return text;
      throw new InputError(`${name} is ${JSON.stringify(text)}; expected ${expected}.`);
    };
    const cores = read('ATTUNE_CORES', 'a whole number from 1 to 999', (text) => /^[1-9]\d{0,2}$/.test(text));
    const price = read('ATTUNE_CORE_HOUR_PRICE', 'dollars, such as 0.04', (text) =>
      /^\d{1,6}(\.\d+)?$/.test(text),
    );
    this.cores = cores === undefined ? undefined : Number(cores);
    this.microsPerCoreHour = toMicros(Number(price ?? DEFAULT_CORE_HOUR_PRICE));
    this.logLevel =
      read('ATTUNE_LOG', `one of ${LOG_LEVELS.join(', ')}`, (text) => LOG_LEVELS.includes(text)) ?? 'silent';
  }
}

import { InvalidArgumentError, type Command } from 'commander';
import type { DirectionSelector } from '../libs/contracts/directions.js';

export interface CommonOptions {
  home?: string;
  json?: boolean;
}

export type DirectionOptions = CommonOptions & DirectionSelector;

/** These work before and after the command's name alike; read them with `optsWithGlobals`. */
export function addCommonOptions(command: Command): void {
  command.option('--home <folder>', 'where state is kept (default: ATTUNE_HOME, else the data folder)');
  if (!command.options.some((option) => option.long === '--json'))
    command.option('--json', 'print one JSON value');
}

export function addDirectionOptions(
  command: Command,
  domain: 'required' | 'optional' = 'required',
  toHelp = 'target language; likewise',
): Command {
  const option = command.createOption('--domain <name>', 'the subject, under a name of your choice');
  return command
    .addOption(option.makeOptionMandatory(domain === 'required'))
    .option('--from <language>', 'source language; needed for a new direction, or where a domain has several')
    .option('--to <language>', toHelp);
}

export function addModelOption(command: Command): Command {
  return command.option(
    '--model <id|folder>',
    'base model: a hub id, id@revision or a folder (default: google-t5/t5-small)',
  );
}

export function selectorOf<Options extends Partial<DirectionSelector>>({ domain, from, to }: Options) {
  return { domain: domain as Options['domain'], from, to };
}

export function parseWholeNumber(text: string): number {
  if (!/^\d{1,9}$/.test(text)) throw new InvalidArgumentError('Give a whole number of at most nine digits.');
  return Number(text);
}

/** For an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** Calls `run` with the command's arguments, and with its options and the program's together. */
export function withOptions<Options, Arguments extends unknown[]>(
  run: (options: Options, ...args: Arguments) => Promise<void>,
): (this: Command) => Promise<void> {
  return function () {
    return run(this.optsWithGlobals() as Options, ...(this.processedArgs as Arguments));
  };
}

import { InvalidArgumentError, Option, type Command } from 'commander';
import type { DomainSettings, Prices, SettingsChange } from '../libs/contracts/domains.js';
import { InputError } from '../libs/foundation/errors.js';
import { collect } from './options.js';
import { parseList } from './read-options.js';

export type Setting = { option: string; unit: 'dollars' | 'pairs' | 'chrF'; help: string } & (
  | { field: Exclude<keyof DomainSettings, 'prices'> }
  | { price: Exclude<keyof Prices, 'hosted'> }
);

/** All but the hosted engines, which are a list. */
export const SETTINGS: readonly Setting[] = [
  {
    option: 'budget',
    field: 'budget',
    unit: 'dollars',
    help: 'no order may take spent and on order past it',
  },
  {
    option: 'auto-train',
    field: 'autoTrainPairs',
    unit: 'pairs',
    help: 'train, score and gate at this many new pairs',
  },
  {
    option: 'stop-below',
    field: 'stopBelow',
    unit: 'chrF',
    help: 'advise stopping once 1,000 words buy less',
  },
  { option: 'word-price', price: 'word', unit: 'dollars', help: 'a source word, translated' },
  { option: 'post-edit-price', price: 'postEditedWord', unit: 'dollars', help: 'a source word, post-edited' },
  { option: 'cpu-price', price: 'cpuHour', unit: 'dollars', help: 'an hour of one core' },
  { option: 'gpu-price', price: 'gpuHour', unit: 'dollars', help: 'an hour of one GPU' },
  {
    option: 'serving-price',
    price: 'millionCharacters',
    unit: 'dollars',
    help: 'a million characters served',
  },
  { option: 'monthly-cost', price: 'monthly', unit: 'dollars', help: 'the fixed cost of running Attune' },
];

const UNSETTABLE = [...SETTINGS.map(({ option }) => option), 'hosted'];

type HostedChange = NonNullable<NonNullable<SettingsChange['prices']>['hosted']>;

export interface SettingOptions {
  hosted?: HostedChange;
  removeHosted?: string[];
  unset?: string[];
  [setting: string]: unknown;
}

export function addSettingOptions(command: Command): Command {
  for (const setting of SETTINGS) command.addOption(optionOf(setting));
  return command
    .option(
      '--hosted <name=price[/hour]>',
      "a hosted engine's list prices: a million characters, and an hour of training",
      parseHosted,
    )
    .option('--remove-hosted <name>', 'take a hosted engine off the list', collect)
    .option('--unset <settings>', 'go back to the default of these, such as budget,word-price', parseUnset);
}

/** Undefined where the options change nothing. */
export function changeOf(options: SettingOptions): SettingsChange | undefined {
  const { hosted, removeHosted = [], unset = [] } = options;
  const valueOf = <Value>(option: string, given: Value | undefined) => {
    if (!unset.includes(option)) return given;
    if (given === undefined) return null;
    throw new InputError(`${option} is both set and unset. Give one of the two.`);
  };
  const engines = { ...hosted, ...Object.fromEntries(removeHosted.map((name) => [name, null])) };
  const prices: SettingsChange['prices'] = {
    hosted: valueOf('hosted', Object.keys(engines).length > 0 ? engines : undefined),
  };
  const fields: SettingsChange = {};
  for (const setting of SETTINGS) {
    const value = valueOf(setting.option, options[optionOf(setting).attributeName()] as number | undefined);
    if ('price' in setting) prices[setting.price] = value;
    else fields[setting.field] = value;
  }
  const isChange = Object.values({ ...prices, ...fields }).some((value) => value !== undefined);
  return isChange ? { ...fields, prices } : undefined;
}

function optionOf({ option, unit, help }: Setting): Option {
  return new Option(`--${option} <${unit}>`, help).argParser(unit === 'pairs' ? parsePairs : parseAmount);
}

/** No commas: they mark thousands for some and decimals for others. */
function parseAmount(text: string): number {
  if (/^\$?(?:\d{1,9}(?:\.\d+)?|\.\d+)$/.test(text)) return Number(text.replace('$', ''));
  throw new InvalidArgumentError('Give a number such as 1500 or 0.12, with no comma.');
}

function parsePairs(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number from 1 up. To switch it off: --unset auto-train');
}

function parseHosted(text: string, earlier: HostedChange = {}): HostedChange {
  const [, name, characters, hour] = /^(.+)=([^=/]+)(?:\/([^=/]+))?$/.exec(text) ?? [];
  if (!name?.trim())
    throw new InvalidArgumentError('Give it as "Name=80", or with training as "Name=80/45".');
  const engine = {
    perMillionCharacters: parseAmount(characters!.trim()),
    perTrainingHour: hour === undefined ? undefined : parseAmount(hour.trim()),
  };
  return { ...earlier, [name.trim()]: engine };
}

function parseUnset(text: string, earlier: string[] = []): string[] {
  const names = parseList(text);
  const unknown = names.find((name) => !UNSETTABLE.includes(name));
  if (unknown === undefined) return [...earlier, ...names];
  throw new InvalidArgumentError(`There is no setting ${unknown}. Give any of ${UNSETTABLE.join(', ')}.`);
}

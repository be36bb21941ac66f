import { InvalidArgumentError, Option, type Command } from 'commander';
import type { ServiceName } from '../../app/services.js';
import type { OrderBody } from '../../libs/contracts/orders.js';
import { STRATEGIES } from '../../libs/sampling/names.js';
import { addEncoderOptions, encoderRequestOf, type EncoderOptions } from '../encoder-options.js';
import {
  addDirectionOptions,
  parseWholeNumber,
  selectorOf,
  withOptions,
  type DirectionOptions,
} from '../options.js';
import { checkOrderOutput, placeOrder } from '../ordering.js';
import { formatOrderReport } from '../output/order-report.js';
import { printResult } from '../output/print.js';
import { withSession } from '../session.js';

export const SELECTION_SERVICES: readonly ServiceName[] = ['gateway', 'embedding', 'selection'];

interface SelectOptions extends DirectionOptions, EncoderOptions, Omit<OrderBody, 'encoder'> {
  output: string;
  format?: string;
}

const DECIMAL = /^\d{1,9}(?:\.\d+)?$/;

export function registerSelect(program: Command): void {
  const command = program
    .command('select')
    .description('pick the segments of the pool that are most worth translating, and write them as an order');
  addDirectionOptions(command)
    .addOption(
      new Option('--words <n>', 'the budget in source words; with no budget, the next round of the last one')
        .argParser(parseWholeNumber)
        .conflicts(['dollars', 'segments']),
    )
    .addOption(
      new Option('--dollars <x>', 'the budget in money').argParser(parseDollars).conflicts('segments'),
    )
    .option('--segments <n>', 'the budget in segments', parseWholeNumber)
    .option(
      '--rounds <n>',
      'how many orders to spend it in (default: 1 up to 10,000 words, else 3 or more)',
      parseWholeNumber,
    )
    .addOption(new Option('--strategy <name>', 'how to pick (default: default)').choices(STRATEGIES))
    .option('--seed <n>', 'for all that is drawn at random (default: 1)', parseWholeNumber)
    .option('--percentiles <low,high>', 'for sif-tail (default: 25,75)', parsePercentiles)
    .option('--post-edit', 'put a draft by the live version beside each segment to train on')
    .option('--no-post-edit', 'no drafts, though the round before had them');
  addEncoderOptions(command)
    .requiredOption('-o, --output <file>', 'its ending names the format: .xlf .tmx .po .csv .xlsx .tsv .txt')
    .option('--format <name>', 'the format, where the ending does not give it: xliff2, tsv, ...')
    .action(withOptions(select));
}

function parseDollars(text: string): number {
  if (!DECIMAL.test(text)) throw new InvalidArgumentError('Give a sum such as 500 or 49.50.');
  return Number(text);
}

export function parsePercentiles(text: string): OrderBody['percentiles'] {
  const parts = text.split(',').map((part) => part.trim());
  if (parts.length !== 2 || !parts.every((part) => DECIMAL.test(part)))
    throw new InvalidArgumentError('Give two numbers from 0 to 100, such as 25,75.');
  return { low: Number(parts[0]), high: Number(parts[1]) };
}

async function select(options: SelectOptions): Promise<void> {
  const {
    output: file,
    format,
    words,
    dollars,
    segments,
    rounds,
    strategy,
    seed,
    percentiles,
    postEdit,
  } = options;
  // Before a file of word vectors is uploaded, which can take long.
  await checkOrderOutput(file, { format, hasDrafts: postEdit ?? false });
  const order = await withSession(options, SELECTION_SERVICES, async (session) => {
    const namesEncoder =
      (options.encoder ?? options.vectors ?? options.counts ?? options.encoderModel) !== undefined;
    const encoder = namesEncoder ? await encoderRequestOf(options, session.api) : undefined;
    const choices = { words, dollars, segments, rounds, strategy, seed, percentiles, postEdit, encoder };
    return placeOrder(session, { ...selectorOf(options), ...choices }, file, { format });
  });
  printResult(options, { ...order, file }, () => formatOrderReport(order, file));
}

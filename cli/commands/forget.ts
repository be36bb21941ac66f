import { Option, type Command } from 'commander';
import type { Receipt } from '../../libs/contracts/erasures.js';
import { addDirectionOptions, selectorOf, withOptions, type DirectionOptions } from '../options.js';
import { printResult } from '../output/print.js';
import { formatReceipt } from '../output/receipt.js';
import { withSession } from '../session.js';

interface ForgetOptions extends DirectionOptions {
  corpus?: string;
  text?: string;
  dryRun?: boolean;
  retrain: boolean;
  receipts?: boolean;
}

export function registerForget(program: Command): void {
  const command = program
    .command('forget')
    .description('erase a corpus or a text, in every direction unless one is named, and retrain without it');
  addDirectionOptions(command)
    .option('--corpus <name|id>', 'a whole corpus, as attune corpora lists it')
    .option('--text <text>', 'every row that holds this text, in any case or spacing')
    .option('--dry-run', 'count what would be erased, and change nothing')
    .option('--no-retrain', 'bar the versions that learned from it, and train no new one')
    .addOption(
      new Option('--receipts', 'print the receipts of earlier erasures').conflicts(['corpus', 'text']),
    )
    .action(withOptions((options: ForgetOptions) => (options.receipts ? listReceipts : forget)(options)));
}

async function forget(options: ForgetOptions): Promise<void> {
  const { corpus, text, dryRun, retrain } = options;
  const services =
    retrain && !dryRun ? (['gateway', 'trainer', 'evaluator'] as const) : (['gateway'] as const);
  const receipt = await withSession(options, services, ({ api }) =>
    api.operate<Receipt>('/v1/erasures', { ...selectorOf(options), corpus, text, dryRun, retrain }),
  );
  printResult(options, receipt, formatReceipt);
  if (receipt.directions.some(({ retraining }) => retraining.state === 'failed')) {
    throw new Error('The text is erased, but retraining failed. To try that again: attune train');
  }
}

async function listReceipts(options: ForgetOptions): Promise<void> {
  const { domain } = options;
  const receipts = await withSession(options, ['gateway'], ({ api }) =>
    api.get<Receipt[]>('/v1/erasures', { domain }),
  );
  printResult(
    options,
    receipts,
    (all) => all.map(formatReceipt).join('\n\n\n') || `Nothing was erased in ${domain}.`,
  );
}

import type { Command } from 'commander';
import { addDirectionOptions, addModelOption, parseWholeNumber, withOptions } from '../options.js';
import type { TranslateOptions } from '../translating.js';

export function registerTranslate(program: Command): void {
  const command = program
    .command('translate')
    .description("translate text line by line, with a domain's live version or with a base model")
    .argument('[file]', 'UTF-8 text (default: standard input)');
  addModelOption(addDirectionOptions(command, 'optional'))
    .option(
      '--version <n>',
      "one of the domain's versions; 0 is its base model (default: the live one)",
      parseWholeNumber,
    )
    .option('--beam <n>', 'beam width, 1 to 16', parseWholeNumber)
    .option('-o, --output <file>', 'the file to write (default: standard output)')
    .action(
      withOptions(async (options: TranslateOptions, file: string | undefined) => {
        const { translate } = await import('../translating.js');
        await translate(options, file);
      }),
    );
}

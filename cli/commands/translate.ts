import type { Command } from 'commander';
import { FORMAT_NAMES } from '../../libs/documents/formats.js';
import { addDirectionOptions, addModelOption, parseWholeNumber, withOptions } from '../options.js';
import { addEncodingOption } from '../read-options.js';
import type { TranslateOptions } from '../translation-job.js';

export function registerTranslate(program: Command): void {
  const command = program
    .command('translate')
    .description("translate lines of text or a whole file, with a domain's live version or a base model")
    .argument('[file]', 'text, HTML, Markdown, DOCX, XLIFF or PO (default: standard input, line by line)');
  addModelOption(addDirectionOptions(command, 'optional'))
    .option(
      '--version <n>',
      "one of the domain's versions; 0 is its base model (default: the live one)",
      parseWholeNumber,
    )
    .option('--beam <n>', 'beam width, 1 to 16', parseWholeNumber)
    .option('-o, --output <file>', 'the file to write (default: standard output)')
    .option('--format <name>', `${FORMAT_NAMES.join(', ')} (default: by the file's ending, else text)`);
  addEncodingOption(command)
    .option('--unwrap', 'in plain text, only a blank line ends a paragraph')
    .option('--no-memory', "do not use the domain's pairs and corrections")
    .option('--no-glossary', "do not use the domain's terms")
    .action(
      withOptions(async (options: TranslateOptions, file: string | undefined) => {
        const { translate } = await import('../translating.js');
        await translate(options, file);
      }),
    );
}

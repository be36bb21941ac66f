import { Option, type Command } from 'commander';
import { InputError } from '../../libs/foundation/errors.js';
import type { Conversion, ConvertOptions } from '../converting.js';
import { watchInterrupts } from '../interrupt.js';
import { withOptions, type CommonOptions } from '../options.js';
import { print, printJson, printNote } from '../output/print.js';
import { printable } from '../output/printable.js';
import { formatCount } from '../output/units.js';
import { addReadOptions, parseList } from '../read-options.js';

const ROLES: readonly NonNullable<ConvertOptions['as']>[] = [
  'pairs',
  'pool',
  'target-text',
  'glossary',
  'do-not-translate',
];

/** For each reason; `--json` has more. */
const SHOWN_EXAMPLES = 3;

export function registerConvert(program: Command): void {
  const command = program
    .command('convert')
    .description('write the segments of a file in another format')
    .usage('[options] <input...> <output>')
    .argument('<files...>', 'the files to read, then the file to write (- for standard output)')
    .option('--from <language>', "source language (default: the file's)")
    .option(
      '--to <languages>',
      "target language (default: the file's); de,fr or all writes a file for each",
      parseList,
    )
    .addOption(
      new Option('--as <role>', 'what to read (default: pairs, or what the formats imply)').choices(ROLES),
    )
    .option('--output-format <name>', "in place of the output's ending: xliff2, tmx, csv, ...");
  addReadOptions(command).action(withOptions(run));
}

async function run(options: CommonOptions & ConvertOptions, files: string[]): Promise<void> {
  const output = files.at(-1)!;
  if (files.length < 2)
    throw new InputError(`Give the file to write as well, as in: attune convert ${output} out.tsv`);
  if (output === '-' && options.json)
    throw new InputError('--json and the converted text cannot share standard output. Name a file to write.');
  const { convert } = await import('../converting.js');
  const conversion = await convert(
    files.slice(0, -1),
    output,
    options,
    watchInterrupts('Stopped. Nothing was written.'),
  );
  if (options.json) printJson(conversion);
  else (output === '-' ? printNote : print)(describe(conversion));
}

function describe({ outputs, skipped, examples }: Conversion): string {
  const lines = outputs.map(({ file, from, to, written }) => {
    const languages = from && to ? ` (${from} to ${to})` : '';
    return `Wrote ${formatCount(written)} ${written === 1 ? 'row' : 'rows'}${languages} to ${file}.`;
  });
  for (const [reason, count] of Object.entries(skipped)) {
    const shown = examples.filter((example) => example.reason === reason).slice(0, SHOWN_EXAMPLES);
    lines.push(`Skipped ${formatCount(count)} (${reason})${count > shown.length ? ', such as' : ''}:`);
    lines.push(...shown.map(({ file, line, detail }) => `  ${file}, line ${line}: ${detail}`));
  }
  return lines.map(printable).join('\n');
}

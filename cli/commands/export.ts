import { Option, type Command } from 'commander';
import { ROW_COUNT_HEADER } from '../../libs/contracts/http.js';
import { EXPORT_ROLES, type ExportRole } from '../../libs/contracts/roles.js';
import { InputError } from '../../libs/foundation/errors.js';
import { writeOutput } from '../files.js';
import { addDirectionOptions, selectorOf, withOptions, type DirectionOptions } from '../options.js';
import { printJson, printNote } from '../output/print.js';
import { printable } from '../output/printable.js';
import { formatCount } from '../output/units.js';
import { withSession } from '../session.js';

interface ExportOptions extends DirectionOptions {
  as: ExportRole;
  output: string;
  format?: string;
}

export function registerExport(program: Command): void {
  addDirectionOptions(program.command('export').description("write one of a domain's sets to a file"))
    .addOption(
      new Option('--as <role>', 'which set; pairs are those that are trained on, memory is all of them')
        .choices(EXPORT_ROLES)
        .makeOptionMandatory(),
    )
    .requiredOption(
      '-o, --output <file>',
      'its ending names the format: .tmx .xlf .po .tbx .csv .xlsx .tsv .jsonl .txt; - for standard output',
    )
    .option('--format <name>', 'the format, where the ending does not give it: xliff2, tsv, ...')
    .action(withOptions(exportSet));
}

async function exportSet(options: ExportOptions): Promise<void> {
  const { as: role, output: file } = options;
  const isPiped = file === '-';
  const format = options.format ?? (isPiped ? 'tsv' : undefined);
  if (isPiped && options.json)
    throw new InputError('--json and the exported rows cannot share standard output. Name a file to write.');
  const written = await withSession(options, ['gateway'], async ({ api }) => {
    const { body, headers } = await api.download('/v1/exports', {
      ...selectorOf(options),
      role,
      name: file,
      format,
    });
    await writeOutput(isPiped ? undefined : file, body);
    return Number(headers[ROW_COUNT_HEADER]);
  });
  if (options.json) printJson({ file, role, written });
  else
    printNote(
      `Wrote ${formatCount(written)} ${written === 1 ? 'row' : 'rows'} to ${isPiped ? 'standard output' : printable(file)}.`,
    );
}

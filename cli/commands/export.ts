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

const OTHER_FORMAT = /\.(?:csv|xlsx?|ods|tmx|xlf|xliff|po|jsonl?|xml)$/i;

export function registerExport(program: Command): void {
  addDirectionOptions(program.command('export').description("write one of a domain's sets as TSV"))
    .addOption(
      new Option('--as <role>', 'which set; pairs are those that are trained on')
        .choices(EXPORT_ROLES)
        .makeOptionMandatory(),
    )
    .requiredOption('-o, --output <file>', 'the file to write')
    .action(withOptions(exportSet));
}

async function exportSet(options: DirectionOptions & { as: ExportRole; output: string }): Promise<void> {
  const { as: role, output: file } = options;
  if (OTHER_FORMAT.test(file)) {
    throw new InputError(
      `Export writes tab-separated text, which ${file} would not be read as. End the name in .tsv.`,
    );
  }
  const written = await withSession(options, ['gateway'], async ({ api }) => {
    const { body, headers } = await api.download('/v1/exports', { ...selectorOf(options), role });
    await writeOutput(file, body);
    return Number(headers[ROW_COUNT_HEADER]);
  });
  if (options.json) printJson({ file, role, written });
  else printNote(`Wrote ${formatCount(written)} pairs to ${printable(file)}.`);
}

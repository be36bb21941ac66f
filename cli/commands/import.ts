import { Option, type Command } from 'commander';
import { ROLES, type Role } from '../../libs/contracts/roles.js';
import { checkFiles, describeImport, importFiles } from '../importing.js';
import {
  addDirectionOptions,
  addModelOption,
  selectorOf,
  withOptions,
  type DirectionOptions,
} from '../options.js';
import { printResult } from '../output/print.js';
import { withSession } from '../session.js';

export function registerImport(program: Command): void {
  const command = program
    .command('import')
    .description('add pairs to a domain without training')
    .argument('<files...>', 'TSV files: source text, a tab, its translation');
  addModelOption(addDirectionOptions(command))
    .addOption(new Option('--as <role>', 'what the pairs are for').choices(ROLES).makeOptionMandatory())
    .action(withOptions(importAs));
}

async function importAs(
  options: DirectionOptions & { as: Role; model?: string },
  paths: string[],
): Promise<void> {
  const files = paths.map((path) => ({ path, role: options.as }));
  await checkFiles(files);
  const result = await withSession(options, ['gateway', 'ingestion'], (session) =>
    importFiles(session, files, { ...selectorOf(options), model: options.model, forTraining: false }),
  );
  printResult(options, result, describeImport);
}

import { setFlagsFromString } from 'node:v8';
import { Option, type Command } from 'commander';
import { ROLES, type Role } from '../../libs/contracts/roles.js';
import { followAutomaticRound } from '../automatic-rounds.js';
import { addImportOptions, checkFiles, importFiles, type ImportOptions } from '../importing.js';
import { withOptions } from '../options.js';
import { formatImportReport } from '../output/import-report.js';
import { printNote, printResult } from '../output/print.js';
import { formatTrainingReport } from '../output/training-report.js';
import { readOptionsOf } from '../read-options.js';
import { withSession } from '../session.js';

export function registerImport(program: Command): void {
  const command = program
    .command('import')
    .description('clean files and add them to a domain, or take an order back')
    .argument(
      '<files...>',
      'TMX, XLIFF, PO, TBX, tables, documents, two line-aligned files, or archives of these',
    )
    .addOption(new Option('--as <role>', 'what the files are for').choices(ROLES).makeOptionMandatory());
  addImportOptions(command).action(withOptions(importAs));
}

async function importAs(options: ImportOptions & { as: Role }, paths: string[]): Promise<void> {
  const files = paths.map((path) => ({ path, role: options.as, ...readOptionsOf(options) }));
  await checkFiles(files, options);
  // Left alone, V8 lets a heap grow to four times what is alive before it collects, and an import is all garbage.
  setFlagsFromString('--heap-growing-percent=50');
  const result = await withSession(options, ['gateway', 'ingestion'], (session) =>
    importFiles(session, files, options),
  );
  const report = formatImportReport(result, options.dropped);
  if (result.directions.every(({ round }) => round === null))
    return printResult(options, result, () => report);
  printNote(report);
  const rounds = await followAutomaticRound(options, result.directions);
  printResult(options, { ...result, rounds }, () =>
    rounds.map((round) => formatTrainingReport(round)).join('\n\n'),
  );
}

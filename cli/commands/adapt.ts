import type { Command } from 'commander';
import type { ImportResult } from '../../libs/contracts/corpora.js';
import type { Role } from '../../libs/contracts/roles.js';
import type { TrainingResult } from '../../libs/contracts/versions.js';
import { addImportOptions, checkFiles, importFiles, type ImportOptions } from '../importing.js';
import { collect, selectorOf, withOptions } from '../options.js';
import { formatImportReport } from '../output/import-report.js';
import { printNote, printResult } from '../output/print.js';
import { formatTrainingReport } from '../output/training-report.js';
import { readOptionsOf, type FileOptions } from '../read-options.js';
import { addRecipeOption, readRecipe } from '../recipe.js';
import { TRAINING_SERVICES, withSession } from '../session.js';

interface AdaptOptions extends ImportOptions {
  test?: string[];
  general?: string[];
  generalTest?: string[];
  glossary?: string[];
  doNotTranslate?: string[];
  recipe?: string;
}

export function registerAdapt(program: Command): void {
  const command = program
    .command('adapt')
    .description('import pairs, train a version, score it, and put it live if it passes the gate')
    .argument('<files...>', 'TMX, XLIFF, PO, tables, two line-aligned files, or archives of these');
  addImportOptions(command)
    .option('--test <file>', 'pairs to test on; without any, a share of the files is held out', collect)
    .option('--general <file>', 'general pairs to mix into training (default: the shipped ones)', collect)
    .option('--general-test <file>', 'general pairs to test on (default: the shipped ones)', collect)
    .option('--glossary <file>', 'terms and their translations, as TBX or a table', collect)
    .option('--do-not-translate <file>', 'names to leave as they are, one a line', collect);
  addRecipeOption(command).action(withOptions(adaptAndReport));
}

async function adaptAndReport(options: AdaptOptions, paths: string[]): Promise<void> {
  const { imported, trained } = await adapt(options, paths);
  const results = trained.length === 1 ? trained[0] : { directions: trained };
  printResult(options, { ...results, import: imported }, () =>
    trained.map((one) => formatTrainingReport(one)).join('\n\n'),
  );
}

/** Trains each direction that the files fill, in turn. */
async function adapt(
  options: AdaptOptions,
  paths: string[],
): Promise<{ imported: ImportResult; trained: TrainingResult[] }> {
  const inRole = (role: Role, given: string[] = [], read: FileOptions = readOptionsOf(options)) =>
    given.map((path) => ({ path, role, ...read }));
  // The layout of the pairs' files says nothing about that of a term list.
  const { encoding } = options;
  const files = [
    ...inRole('pairs', paths),
    ...inRole('test', options.test),
    ...inRole('general', options.general),
    ...inRole('general-test', options.generalTest),
    ...inRole('glossary', options.glossary, { encoding }),
    ...inRole('do-not-translate', options.doNotTranslate, { encoding }),
  ];
  await checkFiles(files, options);
  const recipe = await readRecipe(options.recipe);

  return withSession(options, TRAINING_SERVICES, async (session) => {
    const imported = await importFiles(session, files, { ...options, forTraining: true });
    printNote(formatImportReport(imported, options.dropped));
    const trained = [];
    for (const direction of imported.directions) {
      trained.push(
        await session.api.operate<TrainingResult>('/v1/trainings', { ...selectorOf(direction), recipe }),
      );
    }
    return { imported, trained };
  });
}

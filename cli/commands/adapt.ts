import type { Command } from 'commander';
import type { ImportResult } from '../../libs/contracts/corpora.js';
import type { Role } from '../../libs/contracts/roles.js';
import type { TrainingResult } from '../../libs/contracts/versions.js';
import { checkFiles, describeImport, importFiles } from '../importing.js';
import {
  addDirectionOptions,
  addModelOption,
  collect,
  selectorOf,
  withOptions,
  type DirectionOptions,
} from '../options.js';
import { printNote, printResult } from '../output/print.js';
import { formatTrainingReport } from '../output/training-report.js';
import { addRecipeOption, readRecipe } from '../recipe.js';
import { TRAINING_SERVICES, withSession } from '../session.js';

export interface AdaptOptions extends DirectionOptions {
  model?: string;
  test?: string[];
  general?: string[];
  generalTest?: string[];
  recipe?: string;
}

export function registerAdapt(program: Command): void {
  const command = program
    .command('adapt')
    .description('import pairs, train a version, score it, and put it live if it passes the gate')
    .argument('<files...>', 'TSV files: source text, a tab, its translation');
  addModelOption(addDirectionOptions(command))
    .option('--test <file>', 'pairs to test on; without any, a share of the files is held out', collect)
    .option('--general <file>', 'general pairs to mix into training (default: the shipped ones)', collect)
    .option('--general-test <file>', 'general pairs to test on (default: the shipped ones)', collect);
  addRecipeOption(command).action(
    withOptions(async (options: AdaptOptions, paths: string[]) => {
      printResult(options, await adapt(options, paths), formatTrainingReport);
    }),
  );
}

export async function adapt(
  options: AdaptOptions,
  paths: string[],
): Promise<TrainingResult & { import: ImportResult }> {
  const inRole = (role: Role, given: string[] = []) => given.map((path) => ({ path, role }));
  const files = [
    ...inRole('pairs', paths),
    ...inRole('test', options.test),
    ...inRole('general', options.general),
    ...inRole('general-test', options.generalTest),
  ];
  await checkFiles(files);
  const recipe = await readRecipe(options.recipe);

  return withSession(options, TRAINING_SERVICES, async (session) => {
    const request = { ...selectorOf(options), model: options.model, forTraining: true };
    const imported = await importFiles(session, files, request);
    printNote(describeImport(imported));
    const trained = await session.api.operate<TrainingResult>('/v1/trainings', {
      ...selectorOf(imported),
      recipe,
    });
    return { ...trained, import: imported };
  });
}

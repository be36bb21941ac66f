import type { Command } from 'commander';
import type { TrainingResult } from '../../libs/contracts/versions.js';
import { addDirectionOptions, selectorOf, withOptions, type DirectionOptions } from '../options.js';
import { printResult } from '../output/print.js';
import { formatTrainingReport } from '../output/training-report.js';
import { addRecipeOption, readRecipe } from '../recipe.js';
import { TRAINING_SERVICES, withSession } from '../session.js';

export function registerTrain(program: Command): void {
  const command = program
    .command('train')
    .description('train, score and gate a version on what has been imported');
  addRecipeOption(addDirectionOptions(command)).action(withOptions(train));
}

async function train(options: DirectionOptions & { recipe?: string }): Promise<void> {
  const request = { ...selectorOf(options), recipe: await readRecipe(options.recipe) };
  const result = await withSession(options, TRAINING_SERVICES, ({ api }) =>
    api.operate<TrainingResult>('/v1/trainings', request),
  );
  printResult(options, result, formatTrainingReport);
}

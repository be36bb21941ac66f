import { createReadStream } from 'node:fs';
import { InvalidArgumentError, Option, type Command } from 'commander';
import type { StudyBody, StudyResult } from '../../libs/contracts/studies.js';
import { STRATEGIES, type Strategy } from '../../libs/sampling/names.js';
import { PRESET_NAMES } from '../../libs/study/presets.js';
import type { ApiClient } from '../api-client.js';
import { addEncoderOptions, encoderRequestOf, type EncoderOptions } from '../encoder-options.js';
import { checkFiles, parseKeep } from '../importing.js';
import { addModelOption, collect, parseWholeNumber, withOptions, type CommonOptions } from '../options.js';
import { printResult } from '../output/print.js';
import { formatStudyReport } from '../output/study-report.js';
import { addReadOptions, parseList, readOptionsOf, type FileOptions } from '../read-options.js';
import { addRecipeOption, readRecipe } from '../recipe.js';
import { withSession } from '../session.js';
import { parsePercentiles } from './select.js';

type Grid = Omit<StudyBody, 'files' | 'test' | 'reading' | 'recipe' | 'encoder'>;
type StudyOptions = CommonOptions &
  Grid &
  FileOptions &
  EncoderOptions & { test?: string[]; recipe?: string };

export function registerStudy(program: Command): void {
  const command = program
    .command('study')
    .description('replay the loop on a parallel corpus, to see what each way of picking segments buys')
    .argument('<files...>', 'pairs, in any format that import reads')
    .requiredOption('--from <language>', 'source language')
    .requiredOption('--to <language>', 'target language');
  addModelOption(command)
    .option('--words <list>', 'the budgets, in source words: 1500,4500', parseBudgets)
    .option('--segments <list>', 'the budgets, in segments: 50,100', parseBudgets)
    .option(
      '--strategies <list>',
      `any of ${STRATEGIES.join(', ')}; random is always added (default: default)`,
      parseStrategies,
    )
    .option('--repeats <n>', 'how many seeds to run everything with (default: 3)', parseWholeNumber)
    .option('--seed <n>', 'the first of the seeds (default: 1)', parseWholeNumber)
    .option('--epochs <list>', "passes over the pairs to try: 1,5 (default: the recipe's)", parseNumbers)
    .option('--incremental', "go on from the last budget's model and pairs, not from the base each time")
    .option('--no-incremental', 'start from the base each time, even under a preset')
    .option('--test <file>', 'test pairs, in place of a random part of the corpus', collect)
    .option(
      '--test-size <n>',
      'test pairs to hold out (default: 300, or a quarter if fewer)',
      parseWholeNumber,
    )
    .option('--pool-size <n>', 'pairs to pick from (default: all the rest, up to 100,000)', parseWholeNumber)
    .option('--percentiles <low,high>', 'for sif-tail (default: 25,75)', parsePercentiles)
    .option('--keep <rules>', 'cleaning rules to switch off, as in import', parseKeep)
    .option('--beam <n>', 'beam width, 1 to 16', parseWholeNumber)
    .addOption(
      new Option('--preset <name>', 'a whole grid, which other options change').choices(PRESET_NAMES),
    );
  addReadOptions(addEncoderOptions(addRecipeOption(command))).action(withOptions(study));
}

async function study(options: StudyOptions, paths: string[]): Promise<void> {
  const { from, to, model, preset, words, segments, strategies, epochs, repeats, seed, incremental } =
    options;
  const { testSize, poolSize, percentiles, beam, keep, test } = options;
  const grid = { preset, words, segments, strategies, epochs, repeats, seed, incremental };
  const setting = { from, to, model, testSize, poolSize, percentiles, beam, keep };
  await checkFiles(
    [...paths, ...(test ?? [])].map((path) => ({ path, role: 'pairs' })),
    { domain: '' },
  );
  const recipe = await readRecipe(options.recipe);
  const result = await withSession(options, ['gateway', 'trainer'], async ({ api, signal }) => {
    const body: StudyBody = {
      ...grid,
      ...setting,
      recipe,
      reading: readOptionsOf(options),
      encoder: await encoderRequestOf(options, api),
      files: await upload(api, paths, signal),
      test: test && (await upload(api, test, signal)),
    };
    return api.operate<StudyResult>('/v1/studies', body);
  });
  printResult(options, result, formatStudyReport);
}

async function upload(api: ApiClient, paths: string[], signal: AbortSignal): Promise<StudyBody['files']> {
  const files = [];
  for (const name of paths)
    files.push({ name, upload: await api.upload(createReadStream(name, { signal })) });
  return files;
}

function parseBudgets(text: string): number[] {
  const items = parseList(text);
  // `2,500` would otherwise be budgets of 2 and 500, and `10,050` of 10 and 50.
  const hasThousands = /(?<!\d)\d,\d{3}(?!\d)/.test(text);
  if (!hasThousands && items.every((item) => /^[1-9]\d{0,8}$/.test(item))) return items.map(Number);
  throw new InvalidArgumentError(
    'Give whole numbers above 0, with commas only between them and none inside one, as in 1500,4500.',
  );
}

function parseNumbers(text: string): number[] {
  const items = parseList(text);
  if (items.every((item) => /^\d{1,9}(\.\d+)?$/.test(item))) return items.map(Number);
  throw new InvalidArgumentError('Give numbers with a comma between each two.');
}

function parseStrategies(text: string): Strategy[] {
  return parseList(text).map((name) => {
    const strategy = STRATEGIES.find((known) => known === name);
    if (strategy) return strategy;
    throw new InvalidArgumentError(`There is no strategy ${name}. Give any of ${STRATEGIES.join(', ')}.`);
  });
}

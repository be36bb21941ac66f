import type { Command } from 'commander';
import type { CorrectionResult } from '../../libs/contracts/corrections.js';
import { followAutomaticRound } from '../automatic-rounds.js';
import {
  addDirectionOptions,
  addModelOption,
  selectorOf,
  withOptions,
  type DirectionOptions,
} from '../options.js';
import { printNote, printResult } from '../output/print.js';
import { printable } from '../output/printable.js';
import { formatTrainingReport } from '../output/training-report.js';
import { withSession } from '../session.js';

export function registerCorrect(program: Command): void {
  const command = program
    .command('correct')
    .description('set the translation of a text, from the next request on')
    .argument('<source>', 'the text, in quotes')
    .argument('<target>', 'its right translation');
  addModelOption(addDirectionOptions(command)).action(withOptions(correct));
}

async function correct(options: DirectionOptions & { model?: string }, source: string, target: string) {
  const result = await withSession(options, ['gateway'], ({ api }) =>
    api.post<CorrectionResult>('/v1/corrections', {
      ...selectorOf(options),
      model: options.model,
      source,
      target,
    }),
  );
  if (!options.json) for (const warning of result.warnings) printNote(`Warning: ${printable(warning)}`);
  const trained = await followAutomaticRound(options, [result]);
  printResult(options, { ...result, rounds: trained }, () =>
    [describeCorrection(result), ...trained.map(formatTrainingReport)].join('\n\n'),
  );
}

function describeCorrection({ domain, from, to, target, previous, trained }: CorrectionResult): string {
  return [
    `${domain} (${from} to ${to}) now translates it as: ${printable(target)}`,
    ...(previous === null || previous === target ? [] : [`The memory had: ${printable(previous)}`]),
    trained
      ? 'It is also a pair for the next training.'
      : 'It will not be trained on, as its source is too like a test or validation segment.',
  ].join('\n');
}

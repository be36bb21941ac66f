#!/usr/bin/env node
import { Command, CommanderError } from 'commander';
import { errorCode, errorMessage, explainWriteError, InputError } from '../libs/foundation/errors.js';
import { attuneVersion } from '../libs/foundation/installation.js';
import { registerAdapt } from './commands/adapt.js';
import { registerConvert } from './commands/convert.js';
import { registerCorpora } from './commands/corpora.js';
import { registerCorrect } from './commands/correct.js';
import { registerDemo } from './commands/demo.js';
import { registerExport } from './commands/export.js';
import { registerForget } from './commands/forget.js';
import { registerGlossary } from './commands/glossary.js';
import { registerImport } from './commands/import.js';
import { registerModels } from './commands/models.js';
import { registerScore } from './commands/score.js';
import { registerSelect } from './commands/select.js';
import { registerOrders } from './commands/orders.js';
import { registerReport } from './commands/report.js';
import { registerStudy } from './commands/study.js';
import { registerDomains } from './commands/domains.js';
import { registerTasks } from './commands/tasks.js';
import { registerTrain } from './commands/train.js';
import { registerTranslate } from './commands/translate.js';
import { registerPromote, registerRollback, registerVersions } from './commands/versions.js';
import { addCommonOptions } from './options.js';
import { printNote } from './output/print.js';

// Everything imported above is light. A command loads what it needs when it runs, so that --help is quick.
const COMMANDS = [
  registerDemo,
  registerAdapt,
  registerTranslate,
  registerImport,
  registerSelect,
  registerOrders,
  registerTrain,
  registerReport,
  registerStudy,
  registerDomains,
  registerExport,
  registerCorpora,
  registerGlossary,
  registerCorrect,
  registerForget,
  registerVersions,
  registerPromote,
  registerRollback,
  registerScore,
  registerConvert,
  registerTasks,
  registerModels,
];

function createProgram(): Command {
  const program = new Command('attune')
    .description('Adapts a machine translation model to your subject matter, and proves the gain.')
    .version(attuneVersion)
    // Leaves `attune translate --version 2` to the subcommand.
    .enablePositionalOptions()
    .configureOutput({ outputError: (text) => printNote(text.trimEnd()) })
    .showHelpAfterError('Add --help to see the options.')
    .exitOverride();
  for (const register of COMMANDS) register(program);
  for (const command of [program, ...program.commands]) addCommonOptions(command);
  return program;
}

/** 0 for success, 2 for bad input, 1 for anything else. */
function report(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : 2;
  // The reader has seen enough, as with `| head`.
  if (errorCode(error) === 'EPIPE') return 0;
  printNote(`attune: ${errorMessage(error)}`);
  return error instanceof InputError ? 2 : 1;
}

process.stdout.once('error', (error) => {
  process.stdout.on('error', () => undefined);
  process.exitCode ??= report(explainWriteError(error, 'standard output'));
});
// With nowhere to show progress, the work can still finish.
process.stderr.on('error', () => undefined);

try {
  await createProgram().parseAsync();
} catch (error) {
  process.exitCode ??= report(error);
}

import { join } from 'node:path';
import type { Command } from 'commander';
import { demoExample } from '../../libs/foundation/examples.js';
import { Settings } from '../../libs/platform/settings.js';
import { withOptions, type CommonOptions } from '../options.js';
import { printNote, printResult } from '../output/print.js';
import { formatTrainingReport } from '../output/training-report.js';
import { adapt } from './adapt.js';

export function registerDemo(program: Command): void {
  program
    .command('demo')
    .description('adapt a small model to medical text from the examples, and show the result')
    .action(withOptions(demo));
}

async function demo(options: CommonOptions): Promise<void> {
  const { domain, from, to, model, pairsPath, testPath } = demoExample;
  // A home of its own, so that no name of the user's can clash with the demo's.
  const home = join(new Settings(options.home).home, 'demo');
  printNote(`Adapting ${model} to ${domain} text, ${from} to ${to}.`);
  const {
    imported,
    trained: [result],
  } = await adapt({ home, domain, from, to, model, test: [testPath] }, [pairsPath]);
  printResult(
    options,
    { ...result, import: imported, home },
    () => `${formatTrainingReport(result!)}\n\n${nextSteps(home)}`,
  );
}

function nextSteps(home: string): string {
  // Under npm or npx, the command is not on the user's PATH.
  const attune = process.env.npm_command ? 'npx attune' : 'attune';
  const quotedHome = /^[\w/.:\\-]+$/.test(home) ? home : `"${home}"`;
  return [
    'Translate with the result:',
    `  echo "Wash your hands often." | ${attune} translate --domain ${demoExample.domain} --home ${quotedHome}`,
    'Then adapt to your own text, from a translation memory or a table with a source and a translation in each row:',
    `  ${attune} adapt pairs.tsv --domain mine --from en --to de`,
  ].join('\n');
}

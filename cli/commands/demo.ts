import { join } from 'node:path';
import { Option, type Command } from 'commander';
import { demoExample } from '../../libs/foundation/examples.js';
import { Settings } from '../../libs/platform/settings.js';
import { writeOutput } from '../files.js';
import { withOptions, type CommonOptions } from '../options.js';
import { printNote, printResult } from '../output/print.js';
import { formatTrainingReport } from '../output/training-report.js';
import { describeReport, fetchReport } from '../reporting.js';
import { TRAINING_SERVICES, withSession } from '../session.js';
import { SELECTION_SERVICES } from './select.js';

export function registerDemo(program: Command): void {
  program
    .command('demo')
    .description('run the whole loop on medical text from the examples: order, train, gate and report')
    .addOption(
      new Option('--rounds <n>', 'orders to place in all; each adds a point to the curve')
        .choices(['1', '2', '3', '4', '5', '6'])
        .default('1'),
    )
    .action(withOptions(demo));
}

async function demo(options: CommonOptions & { rounds: string }): Promise<void> {
  const { domain, from, to, model } = demoExample;
  // A home of its own, so that no name of the user's can clash with the demo's.
  const home = join(new Settings(options.home).home, 'demo');
  const page = join(home, 'report.html');
  printNote(`Adapting ${model} to ${domain} text, ${from} to ${to}.`);
  const services = [...new Set([...TRAINING_SERVICES, ...SELECTION_SERVICES])];
  const { trained, orders, report } = await withSession({ home }, services, async (session) => {
    const loop = await (await import('../demo-loop.js')).runDemoLoop(session, home, Number(options.rounds));
    await writeOutput(page, (await session.api.download('/v1/reports', { domain, format: 'html' })).body);
    return { ...loop, report: await fetchReport(session, { domain }) };
  });
  printNote('');
  printResult(options, { ...trained, orders, report, page, home }, () =>
    [
      formatTrainingReport(trained),
      describeReport(report),
      `The report with its charts: ${page}`,
      nextSteps(home),
    ].join('\n\n'),
  );
}

function nextSteps(home: string): string {
  // Under npm or npx, the command is not on the user's PATH.
  const attune = process.env.npm_command ? 'npx attune' : 'attune';
  const quotedHome = /^[\w/.:\\-]+$/.test(home) ? home : `"${home}"`;
  return [
    'Translate with the result:',
    `  echo "Wash your hands often." | ${attune} translate --domain ${demoExample.domain} --home ${quotedHome}`,
    'For more points on the curve, run the demo again with a higher --rounds.',
    'Then adapt to your own text, from a translation memory or a table with a source and a translation in each row:',
    `  ${attune} adapt pairs.tsv --domain mine --from en --to de`,
    'Or, with only untranslated documents and a budget:',
    `  ${attune} import manual.docx --domain mine --as pool --from en --to de`,
    `  ${attune} select --domain mine --dollars 500 -o order.xlf`,
  ].join('\n');
}

import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { print, printNote } from '../cli/output/print.js';
import { formatDuration } from '../cli/output/units.js';
import { TRAINING_SERVICES, withSession } from '../cli/session.js';
import type { TrainingResult } from '../libs/contracts/versions.js';
import { demoExample } from '../libs/foundation/examples.js';
import { signed } from '../libs/report/figures.js';
import { readDistinct } from './data.js';
import { parseCount } from './options.js';
import { table } from './report.js';
import { runWeeks, type WeeklyOutcome, type WeeklyPlan } from './weekly-rounds.js';

const TITLES = [
  'Week',
  'Trained on',
  'From version',
  'Gate',
  'chrF',
  'General, against the base',
  'Live version',
  'Time',
];

const options = new Command('npm run bench:weekly --')
  .description(
    'Sends a domain that trains by itself a batch of corrections each week, and follows its versions.',
  )
  .requiredOption('--data <file>', 'pairs in two columns, with a tab between them')
  .option('--from <language>', 'source language', demoExample.from)
  .option('--to <language>', 'target language', demoExample.to)
  .option('--model <id>', 'hub id or folder', demoExample.model)
  .option('--first-size <n>', 'pairs for the first version', parseCount, 100)
  .option('--weeks <n>', 'rounds after the first version', parseCount, 10)
  .option('--corrections <n>', 'in a week', parseCount, 50)
  .option('--test-size <n>', "pairs of the gate's test", parseCount, 200)
  .option('--fresh-size <n>', 'pairs that only the last comparison sees', parseCount, 200)
  .parse()
  .opts<WeeklyPlan & { data: string }>();

function cellsOf(result: TrainingResult, week: number): string[] {
  const { training, gate, adapted, general, liveVersion, cost } = result;
  const failed = gate.checks.filter(({ outcome }) => outcome === 'failed').map(({ name }) => name);
  return [
    String(week),
    `${training.newPairs} new of ${training.pairs}`,
    String(training.parent),
    gate.verdict + (failed.length > 0 ? ` (${failed.join(', ')})` : ''),
    adapted.chrf.toFixed(2),
    general ? signed(general.adapted.chrf - general.base.chrf) : 'not checked',
    String(liveVersion),
    formatDuration(cost.trainSeconds + cost.evaluateSeconds),
  ];
}

function describe({ rounds, live, freshGain, holds }: WeeklyOutcome): string {
  const first = rounds[0]!;
  return [
    table(TITLES, rounds.map(cellsOf)),
    '',
    `The base model has ${first.base.chrf.toFixed(2)} chrF on the gate's ${first.testSegments} segments.`,
    live
      ? `Version ${live.version} is live: ${signed(live.adapted.chrf - first.adapted.chrf)} chrF against the first version.`
      : 'No version went live.',
    `On ${options.freshSize} segments that the gate never saw, the difference is ${signed(freshGain.difference)} ` +
      `(95% interval ${signed(freshGain.low)} to ${signed(freshGain.high)}).`,
    `It ${holds ? 'ends' : 'does NOT end'} with a better live version than the first, within the gate's general limit.`,
  ].join('\n');
}

const pairs = await readDistinct(options.data, new Set());
const home = await mkdtemp(join(tmpdir(), 'attune-bench-'));
try {
  const outcome = await withSession({ home }, [...TRAINING_SERVICES, 'translator'], ({ api, progress }) =>
    runWeeks(api, pairs, options, (result, week) => {
      progress.clear();
      printNote(
        cellsOf(result, week)
          .map((cell, index) => `${TITLES[index]}: ${cell}`)
          .join('; '),
      );
    }),
  );
  print(describe(outcome));
  if (!outcome.holds) process.exitCode = 1;
} finally {
  await rm(home, { recursive: true, force: true });
}

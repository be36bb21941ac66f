import { formatGain, formatScore, formatShare } from '../cli/output/study-report.js';
import { formatCount } from '../cli/output/units.js';
import type { StudyResult } from '../libs/contracts/studies.js';
import type { Strategy } from '../libs/sampling/names.js';
import { meanInterval } from '../libs/scoring/intervals.js';
import { backtest } from '../libs/scoring/learning-curve.js';
import { TestResamples, type Contest } from '../libs/study/arm.js';
import { meanOf } from '../libs/scoring/moments.js';
import type { ScoredRun } from '../libs/study/outcome.js';
import { pairedGain } from '../libs/study/paired-gain.js';
import { curvesOf } from '../libs/study/summary.js';
import { wordsShare } from '../libs/study/words-share.js';
import { table } from './report.js';

export interface DomainStudy {
  name: string;
  isReported: boolean;
  /** Of `default` and random. */
  main: StudyResult;
  runs: ScoredRun[];
  /** Of the other strategies, on fewer seeds and budgets. */
  others: StudyResult | undefined;
}

export function formatStudyTables(studies: readonly DomainStudy[]): string {
  const groups = [
    { title: 'reported', members: studies.filter(({ isReported }) => isReported) },
    { title: 'settled', members: studies.filter(({ isReported }) => !isReported) },
  ].filter(({ members }) => members.length > 0);
  return [
    '## `default` against random',
    table(
      ['Domain', 'Gain in chrF (95%)', "Share of random's words (95%)"],
      groups.flatMap(({ title, members }) => comparisonRows(title, members)),
    ),
    ...studies.flatMap((study) => [`## ${study.name}`, describeDomain(study.main), curveTable(study.main)]),
    ...otherStrategies(studies),
    '## Forecasts',
    table(
      ['Domains', 'Forecasts', 'Held in the 80% interval', 'Width', 'Error', 'Error of no change'],
      // Only the reported domains have enough budgets for a curve.
      groups
        .filter(({ title }) => title === 'reported')
        .map(({ title, members }) => [title, ...forecastCells(members)]),
    ),
  ].join('\n\n');
}

function comparisonRows(title: string, members: readonly DomainStudy[]): string[][] {
  const row = (name: string, pooled: Contest[]) => {
    const share = wordsShare(pooled);
    return [name, formatGain(pairedGain(pooled)), share ? formatShare(share) : 'no chrF in common'];
  };
  const contests = members.map(({ runs }, index): Contest => {
    const resamples = new TestResamples(index + 1);
    const armOf = (wanted: Strategy) => resamples.armOf(runs.filter(({ strategy }) => strategy === wanted));
    return { arm: armOf('default'), random: armOf('random') };
  });
  return [
    ...members.map(({ name }, index) => row(name, [contests[index]!])),
    row(`**Pooled, ${members.length} ${title}**`, contests),
  ];
}

function describeDomain({ base, data, seeds }: StudyResult): string {
  return (
    `Base chrF ${base.chrf.toFixed(1)}; a pool of ${formatCount(data.poolWords)} words; ` +
    `${data.test} test pairs; ${seeds.length} seeds.`
  );
}

function curveTable({ summary: { cells } }: StudyResult): string {
  const random = cells.filter(({ strategy }) => strategy === 'random');
  return table(
    ['Words', 'random', '`default`', 'Gain (95%)', 'Training, one core'],
    cells
      .filter(({ strategy }) => strategy === 'default')
      .map(({ budget, chrf, gain, trainSeconds }, index) => [
        formatCount(budget),
        formatScore(random[index]!.chrf),
        formatScore(chrf),
        formatGain(gain!),
        `${trainSeconds.toFixed(0)} s`,
      ]),
  );
}

/** One seed gives no interval within a domain, so the interval is over the domains. */
function otherStrategies(studies: readonly DomainStudy[]): string[] {
  const done = studies.filter(({ others }) => others !== undefined);
  if (done.length === 0) return [];
  const strategies = new Set<Strategy>(['default', ...done[0]!.others!.runs.map(({ strategy }) => strategy)]);
  strategies.delete('random');
  const rows = [...strategies].map((strategy) => {
    const gains = done.map((study) => gainOnSmallGrid(study, strategy));
    const alone = (mean: number) => formatGain({ mean, low: null, high: null });
    return [`\`${strategy}\``, ...gains.map(alone), gains.length > 1 ? formatGain(meanInterval(gains)) : ''];
  });
  const budgets = [...new Set(done[0]!.others!.runs.map(({ budget }) => formatCount(budget)))];
  return [
    '## Every strategy against random',
    `Gain in chrF on one seed, as the mean over ${budgets.join(' and ')} words.`,
    table(['Strategy', ...done.map(({ name }) => name), 'Mean (95%, over domains)'], rows),
  ];
}

function gainOnSmallGrid({ main, others }: DomainStudy, wanted: Strategy): number {
  const runs = [...others!.runs, ...main.runs].filter(({ strategy }) => strategy === wanted);
  return meanOf(
    others!.runs
      .filter(({ strategy }) => strategy === 'random')
      .map(
        ({ seed, budget, chrf }) =>
          runs.find((run) => run.seed === seed && run.budget === budget)!.chrf - chrf,
      ),
  );
}

function forecastCells(members: readonly DomainStudy[]): string[] {
  const { forecasts, held, width, error, noChangeError } = backtest(
    members.flatMap(({ main: { base, runs, data } }) =>
      curvesOf({ base: base.chrf, runs, testSegments: data.test }),
    ),
  );
  return [
    String(forecasts),
    `${Math.round(100 * held)}%`,
    ...[width, error, noChangeError].map((points) => points.toFixed(2)),
  ];
}

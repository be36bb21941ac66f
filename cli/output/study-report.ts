import { describeDropped } from '../../libs/contracts/import-counts.js';
import type { Estimate, StrategySummary, StudyResult } from '../../libs/contracts/studies.js';
import { formatTable } from './table.js';
import { formatCount } from './units.js';

export function formatStudyReport(result: StudyResult): string {
  return [describeSetting(result), formatCells(result), describeStrategies(result), describeLimits(result)]
    .filter(Boolean)
    .join('\n\n');
}

/** As in `64.2 ±0.3`. */
export function formatScore({ mean, high }: Estimate): string {
  return mean.toFixed(1) + (high === null ? '' : ` ±${(high - mean).toFixed(1)}`);
}

/** As in `+0.52 (+0.10 to +0.94)`. */
export function formatGain(gain: Estimate): string {
  return withInterval(gain, (points) => `${points < 0 ? '' : '+'}${points.toFixed(2)}`);
}

/** As in `62% (48% to 81%)`. */
export function formatShare(share: Estimate): string {
  return withInterval(share, (value) => `${Math.round(100 * value)}%`);
}

function withInterval({ mean, low, high }: Estimate, format: (value: number) => string): string {
  if (low === null) return format(mean) + (high === null ? '' : ` (at most ${format(high)})`);
  return `${format(mean)} (${high === null ? `at least ${format(low)}` : `${format(low)} to ${format(high)}`})`;
}

function describeSetting({
  model,
  from,
  to,
  data,
  base,
  runs,
  reusedRuns,
  incremental,
}: StudyResult): string {
  const dropped = describeDropped(data.dropped);
  return [
    `Read ${formatCount(data.read)} rows${dropped && ` and dropped ${dropped}`}.`,
    `Pool: ${formatCount(data.pool)} segments with ${formatCount(data.poolWords)} words. Test: ${formatCount(data.test)} pairs.`,
    `Validation: ${data.validation} pairs, the same for every run and not counted as bought.`,
    `${formatCount(runs.length)} runs, each from ${incremental ? "the last budget's model" : 'the base model'}` +
      (reusedRuns > 0 ? `; ${formatCount(reusedRuns)} had been done before.` : '.'),
    `Base model (${model}, ${from} to ${to}): chrF ${base.chrf.toFixed(1)}, BLEU ${base.bleu.toFixed(1)}, TER ${base.ter.toFixed(1)}.`,
  ].join('\n');
}

function formatCells({ summary, unit }: StudyResult): string {
  const hasEpochs = summary.cells.some(({ epochs }) => epochs !== null);
  const titles = [
    ...(hasEpochs ? ['Epochs'] : []),
    `Budget (${unit})`,
    'Words',
    'Segments',
    'chrF',
    'BLEU',
    'TER',
    'chrF over random',
    'Training',
  ];
  return formatTable(
    [{ title: 'Strategy' }, ...titles.map((title) => ({ title, align: 'right' as const }))],
    summary.cells.map(({ strategy, epochs, budget, bought, chrf, bleu, ter, gain, trainSeconds }) => [
      strategy,
      ...(hasEpochs ? [String(epochs)] : []),
      ...[budget, bought.words, bought.segments].map((count) => formatCount(Math.round(count))),
      ...[chrf, bleu, ter].map(formatScore),
      gain ? formatGain(gain) : '',
      `${trainSeconds.toFixed(1)}s`,
    ]),
  );
}

function describeStrategies({ summary }: StudyResult): string {
  const { cells, strategies, backtest } = summary;
  const lines = strategies.flatMap((one) =>
    describeStrategy(
      one,
      cells.some(({ budget }) => budget !== cells[0]!.budget),
    ),
  );
  if (cells.some(({ epochs }) => epochs !== cells[0]!.epochs)) {
    const best = strategies.map(({ strategy, epochs }) => `${strategy} ${epochs}`);
    lines.unshift(`Each strategy is compared at its best epochs, by validation loss: ${best.join(', ')}.`);
  }
  if (backtest) {
    const { forecasts, held, width, error, noChangeError } = backtest;
    lines.push(
      `Of ${forecasts} forecasts of the next budget's chrF, ${Math.round(100 * held)}% held in their 80% interval, ${width.toFixed(1)} wide.`,
      `They were off by ${error.toFixed(2)}, against ${noChangeError.toFixed(2)} for predicting no change.`,
    );
  }
  return lines.join('\n');
}

function describeStrategy({ strategy, gain, wordsShare }: StrategySummary, hasCurve: boolean): string[] {
  if (!gain) return [];
  const unmeasured = hasCurve
    ? 'The words saved were not measured: the two curves share no chrF. Try a wider range of budgets.'
    : 'To measure the words saved, give two or more budgets.';
  return [
    `${strategy} against random: ${formatGain(gain)} chrF.`,
    `  ${wordsShare ? `It reaches the same chrF with ${formatShare(wordsShare)} of random's words.` : unmeasured}`,
  ];
}

function describeLimits({ seeds, unit }: StudyResult): string {
  const lines = [
    seeds.length > 1
      ? `Intervals are of 95%: for a score, over ${seeds.length} seeds; for a comparison, over seeds and test segments.`
      : 'One repeat gives no interval, so any of these differences may be chance. Give --repeats 3 or more.',
  ];
  if (unit === 'segments') lines.push('Gains are at equal segments, which cost more where they are longer.');
  return lines.join('\n');
}

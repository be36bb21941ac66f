import type { Change, GateCheck, Scores, TrainingResult } from '../../libs/contracts/versions.js';
import { dollars } from '../../libs/foundation/money.js';
import { printable } from './printable.js';
import { formatTable } from './table.js';
import { formatCount, formatDuration, formatSigned } from './units.js';

const METRICS = ['bleu', 'chrf', 'ter'] as const;
const OUTCOMES: Record<GateCheck['outcome'], string> = {
  passed: 'passed',
  failed: 'FAILED',
  'not-yet-proven': 'unproven',
  'not-made': 'not made',
};

export function formatTrainingReport(result: TrainingResult): string {
  const sections = [
    headline(result),
    scoreTable(result),
    result.changes.length > 0 &&
      `Some changed translations\n\n${result.changes.map(formatChange).join('\n\n')}`,
    result.gate.checks.map(({ outcome, reason }) => `${OUTCOMES[outcome].padEnd(9)} ${reason}`).join('\n'),
    conclusion(result),
  ];
  return sections.filter(Boolean).join('\n\n');
}

function headline({ version, domain, from, to, model, reused, training, cost }: TrainingResult): string {
  const { pairs, newPairs, parent, skipped, resumedAtStep } = training;
  const data =
    parent === 0
      ? `${formatCount(pairs)} pairs`
      : `${formatCount(newPairs)} new pairs (${formatCount(pairs)} in all), going on from version ${parent},`;
  const unusable = Object.entries(skipped).map(([reason, count]) => `${reason}: ${formatCount(count)}`);
  const lines = [
    reused && 'Nothing new to train on, so this is the existing version.',
    `Version ${version} of ${domain} (${from} to ${to}, on ${printable(model!)})`,
    `Trained on ${data} in ${formatDuration(cost.trainSeconds)}` +
      `${resumedAtStep > 0 ? `, resumed at step ${resumedAtStep}` : ''}; compute cost ${dollars(cost.micros)}.`,
    unusable.length > 0 && `Pairs that the model could not be trained on (${unusable.join(', ')}).`,
  ];
  return lines.filter(Boolean).join('\n');
}

function scoreTable({ version, testSegments, base, adapted, live, general }: TrainingResult): string {
  const row = (name: string, scores: Scores) => [
    `  ${name}`,
    ...METRICS.map((key) => scores[key].toFixed(1)),
  ];
  const change = (before: Scores, after: Scores) => [
    live ? '  change from the base' : '  change',
    ...METRICS.map((key) => formatSigned(after[key] - before[key])),
  ];
  const rows = [
    [`In the domain, ${formatCount(testSegments)} segments`],
    row('base model', base),
    ...(live ? [row(`version ${live.version}`, live.scores)] : []),
    row(`version ${version}`, adapted),
    change(base, adapted),
  ];
  if (general?.kind === 'references') {
    rows.push([`General text, ${formatCount(general.segments)} segments`], row('base model', general.base));
    rows.push(row(`version ${version}`, general.adapted), change(general.base, general.adapted));
  } else if (general) {
    rows.push([`Drift from the base, ${formatCount(general.segments)} segments`]);
    rows.push(row(`version ${version}`, general.adapted));
  }
  const titles = ['BLEU ↑', 'chrF ↑', 'TER ↓'].map((title) => ({ title, align: 'right' as const }));
  return formatTable([{ title: '' }, ...titles], rows);
}

function formatChange({ source, base, adapted, reference }: Change): string {
  const texts = { source, before: base, after: adapted, reference };
  return Object.entries(texts)
    .map(([label, text]) => `  ${label.padEnd(9)}  ${printable(text)}`)
    .join('\n');
}

function conclusion({ domain, from, to, version, promoted, liveVersion, gate }: TrainingResult): string {
  if (promoted)
    return `Version ${version} is live${gate.verdict === 'passed' ? '' : ', though it has not passed the gate'}.`;
  const serving = liveVersion === 0 ? 'the base model' : `version ${liveVersion}`;
  const why = {
    passed: 'passed the gate but was taken out of service',
    'not-yet-proven': 'is not yet proven',
    failed: 'was turned down',
  }[gate.verdict];
  return (
    `Version ${version} ${why}, so ${serving} stays live. To try it:\n` +
    `  attune translate --domain ${domain} --from ${from} --to ${to} --version ${version}`
  );
}

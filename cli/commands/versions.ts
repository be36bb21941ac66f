import type { Command } from 'commander';
import type { DirectionSelector } from '../../libs/contracts/directions.js';
import type { LiveChange, VersionView } from '../../libs/contracts/versions.js';
import { dollars } from '../../libs/foundation/money.js';
import {
  addDirectionOptions,
  parseWholeNumber,
  selectorOf,
  withOptions,
  type CommonOptions,
  type DirectionOptions,
} from '../options.js';
import { printResult } from '../output/print.js';
import { printable } from '../output/printable.js';
import { formatTable } from '../output/table.js';
import { formatCount, formatSigned, formatTime } from '../output/units.js';
import { withSession } from '../session.js';

export function registerVersions(program: Command): void {
  const command = program.command('versions').description('list versions with their scores and cost');
  addDirectionOptions(command, 'optional').action(
    withOptions(async (options: CommonOptions & Partial<DirectionSelector>) => {
      const versions = await withSession(options, ['gateway'], ({ api }) =>
        api.get<VersionView[]>('/v1/versions', selectorOf(options)),
      );
      printResult(options, versions, describeVersions);
    }),
  );
}

export function registerPromote(program: Command): void {
  addDirectionOptions(program.command('promote').description('put a version live'))
    .option('--version <n>', 'which one; 0 is the base model (default: the newest)', parseWholeNumber)
    .option('--force', 'even if it has not passed the gate')
    .action(
      withOptions((options: DirectionOptions & { version?: number; force?: boolean }) =>
        changeLive(options, '/v1/promotions', { version: options.version, force: options.force }),
      ),
    );
}

export function registerRollback(program: Command): void {
  addDirectionOptions(
    program.command('rollback').description('return to the version that was live before'),
  ).action(withOptions((options: DirectionOptions) => changeLive(options, '/v1/rollbacks')));
}

async function changeLive(options: DirectionOptions, path: string, fields: object = {}): Promise<void> {
  const change = await withSession(options, ['gateway'], ({ api }) =>
    api.post<LiveChange>(path, { ...selectorOf(options), ...fields }),
  );
  const name = (version: number) => (version === 0 ? 'the base model' : `version ${version}`);
  printResult(options, change, ({ domain, from, to, version, previous }) => {
    const state =
      version === previous
        ? `already serves ${name(version)}`
        : `now serves ${name(version)}, in place of ${name(previous)}`;
    return `${domain} (${from} to ${to}) ${state}.`;
  });
}

function describeVersions(versions: VersionView[]): string {
  if (versions.length === 0) return 'There are no versions yet. Start with attune adapt, or see attune demo.';
  const byDirection = new Map<string, VersionView[]>();
  for (const version of versions) {
    const title = `${version.domain} (${version.from} to ${version.to}, on ${printable(version.model ?? 'no base model')})`;
    byDirection.set(title, [...(byDirection.get(title) ?? []), version]);
  }
  const figures = ['Pairs', 'Test', 'BLEU', 'chrF', 'TER', 'Gain', 'General', 'Cost'];
  const columns = [
    { title: 'Version' },
    { title: 'Made' },
    ...figures.map((title) => ({ title, align: 'right' as const })),
    { title: 'Gate' },
  ];
  const tables = [...byDirection].map(
    ([title, rows]) => `${title}\n${formatTable(columns, rows.map(versionRow))}`,
  );
  return [
    ...tables,
    'Gain and General are chrF against the base model, on the test set as it was at the time.',
  ].join('\n\n');
}

function versionRow({
  version,
  live,
  barredBy,
  createdAt,
  training,
  evaluation,
  cost,
}: VersionView): string[] {
  const start = [`${version}${live ? ' (live)' : barredBy ? ' (barred)' : ''}`, formatTime(createdAt)];
  if (!training) return [...start, ...Array.from({ length: 8 }, () => ''), 'base model'];
  if (!evaluation) {
    return [
      ...start,
      formatCount(training.pairs),
      ...Array.from({ length: 6 }, () => ''),
      dollars(cost.micros),
      'not scored',
    ];
  }
  const { testSegments, adapted, gain, general, gate } = evaluation;
  const failed = gate.checks.filter(({ outcome }) => outcome === 'failed').map(({ name }) => name);
  return [
    ...start,
    formatCount(training.pairs),
    formatCount(testSegments),
    ...[adapted.bleu, adapted.chrf, adapted.ter].map((score) => score.toFixed(1)),
    formatSigned(gain.chrf),
    general?.kind === 'references'
      ? formatSigned(general.adapted.chrf - general.base.chrf)
      : general
        ? 'drift'
        : 'not made',
    dollars(cost.micros),
    failed.length > 0 ? `failed: ${failed.join(', ')}` : gate.verdict.replaceAll('-', ' '),
  ];
}

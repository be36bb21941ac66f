import type { Command } from 'commander';
import type { DomainView } from '../../libs/contracts/domains.js';
import { InputError } from '../../libs/foundation/errors.js';
import { followAutomaticRound } from '../automatic-rounds.js';
import { addSettingOptions, changeOf, type SettingOptions } from '../domain-settings.js';
import { withOptions, type CommonOptions } from '../options.js';
import { formatDomain, formatDomains } from '../output/domain-report.js';
import { printResult } from '../output/print.js';
import { formatTrainingReport } from '../output/training-report.js';
import { withSession } from '../session.js';

type DomainsOptions = CommonOptions & SettingOptions & { domain?: string };

export function registerDomains(program: Command): void {
  const command = program
    .command('domains')
    .description(
      "list the domains with their spend, or show and change one's prices, budget and automatic training",
    )
    .option('--domain <name>', 'the domain to show or change');
  addSettingOptions(command).action(withOptions(domains));
}

async function domains(options: DomainsOptions): Promise<void> {
  const change = changeOf(options);
  if (options.domain === undefined) {
    if (change) throw new InputError('Settings belong to a domain. Name one with --domain.');
    return list(options);
  }
  // In a path, these would name another route.
  if (/^[\s.]*$/.test(options.domain))
    throw new InputError('--domain holds no name. Give one, or leave the option out.');
  const path = `/v1/domains/${encodeURIComponent(options.domain)}`;
  const fetch = () => withSession(options, ['gateway'], ({ api }) => api.get<DomainView>(path));
  if (!change) return printResult(options, await fetch(), formatDomain);

  const changed = await withSession(options, ['gateway'], ({ api }) =>
    api.post<DomainView>(`${path}/settings`, change),
  );
  const rounds = await followAutomaticRound(options, change.autoTrainPairs ? changed.directions : []);
  const domain = rounds.length > 0 ? await fetch() : changed;
  printResult(options, { ...domain, rounds }, () =>
    [...rounds.map(formatTrainingReport), formatDomain(domain)].join('\n\n'),
  );
}

async function list(options: CommonOptions): Promise<void> {
  const all = await withSession(options, ['gateway'], ({ api }) => api.get<DomainView[]>('/v1/domains'));
  printResult(options, all, () =>
    all.length > 0
      ? formatDomains(all)
      : 'There are no domains yet. attune adapt or attune import makes one.',
  );
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { Command } from 'commander';
import { parseList } from '../cli/read-options.js';
import type { StudyResult } from '../libs/contracts/studies.js';
import { writeFileAtomically } from '../libs/foundation/atomic-file.js';
import { installedPath } from '../libs/foundation/installation.js';
import type { Strategy } from '../libs/sampling/names.js';
import { Store } from '../libs/store/store.js';
import { formatStudyTables, type DomainStudy } from './study-tables.js';

/** `default` was chosen on the settled domains, and is judged on the reported ones. */
const DOMAINS = [
  { name: 'en-fr/crm-docs-tagged', isReported: true },
  { name: 'en-de/medical', isReported: true },
  { name: 'en-de/support-chat', isReported: false },
  { name: 'en-de/software-help', isReported: false },
  { name: 'en-fr/medical', isReported: false },
];
const SETTING = ['--model', 'google-t5/t5-small', '--beam', '1', '--seed', '1'];
const CURVE_WORDS = [750, 1200, 2000, 3200, 5000, 8000];
const SPOT_WORDS = [1200, 3200];
/** Most of the time goes to the domains that decide. */
const SIZES = {
  reported: { testSize: 400, words: CURVE_WORDS },
  settled: { testSize: 300, words: SPOT_WORDS },
};
/** The second finds its random runs done by the first. */
const GRIDS = {
  main: { strategies: ['default'], repeats: 3 },
  others: { strategies: ['sif-tail', 'uncertainty', 'clusters', 'coverage'], repeats: 1 },
} satisfies Record<string, { strategies: Strategy[]; repeats: number }>;

type GridName = keyof typeof GRIDS;

const command = new Command('npm run bench:study --')
  .description('Studies the strategies on five domains, and prints Markdown tables. Run it again to go on.')
  .requiredOption('--data <folder>', `holds ${DOMAINS.map(({ name }) => `${name}.tsv`).join(', ')}`)
  .requiredOption('--home <folder>', 'where finished runs and results are kept')
  .option('--domains <list>', 'some of the five, as en-de/software-help or software-help', parseList)
  .option('--report-only', 'run nothing, and print what has been finished')
  .parse();
const options = command.opts<{ data: string; home: string; domains?: string[]; reportOnly?: boolean }>();

const isNamed = (name: string, given: string) => name === given || name.endsWith(`/${given}`);
const unknown = options.domains?.find((given) => !DOMAINS.some(({ name }) => isNamed(name, given)));
if (unknown)
  command.error(`There is no domain ${unknown}. Give any of ${DOMAINS.map(({ name }) => name).join(', ')}.`);
const domains = DOMAINS.filter(({ name }) => options.domains?.some((given) => isNamed(name, given)) ?? true);

if (!options.reportOnly) {
  for (const grid of ['main', 'others'] as const) for (const domain of domains) await runStudy(domain, grid);
}
const studies = await readStudies();
if (studies.length === 0) command.error(`No study has finished in ${options.home}.`);
console.log(formatStudyTables(studies));

function resultPath(domain: string, grid: GridName): string {
  return join(options.home, 'results', `${domain.replace('/', '.')}.${grid}.json`);
}

async function runStudy(
  { name: domain, isReported }: (typeof DOMAINS)[number],
  grid: GridName,
): Promise<void> {
  const { strategies, repeats } = GRIDS[grid];
  const size = isReported ? SIZES.reported : SIZES.settled;
  const words = grid === 'main' ? size.words : SPOT_WORDS;
  const [from, to] = domain.split(/[-/]/) as [string, string];
  const args = [
    ['study', join(options.data, `${domain}.tsv`), '--from', from, '--to', to, ...SETTING],
    ['--words', words.join(), '--strategies', strategies.join(), '--repeats', String(repeats)],
    ['--test-size', String(size.testSize), '--home', options.home, '--json'],
  ].flat();
  console.error(`attune ${args.join(' ')}`);
  const child = spawn(process.execPath, [installedPath('dist/cli/main.js'), ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const [output] = await Promise.all([text(child.stdout), once(child, 'close')]);
  if (child.exitCode !== 0) command.error(`The study of ${domain} did not finish.`);
  await writeFileAtomically(resultPath(domain, grid), output);
}

async function readResult(domain: string, grid: GridName): Promise<StudyResult | undefined> {
  const path = resultPath(domain, grid);
  return existsSync(path) ? (JSON.parse(await readFile(path, 'utf8')) as StudyResult) : undefined;
}

/** Pooling over domains resamples each test set, so it needs the counts that the home keeps for each run. */
async function readStudies(): Promise<DomainStudy[]> {
  const found: DomainStudy[] = [];
  for (const domain of domains) {
    const main = await readResult(domain.name, 'main');
    if (!main) continue;
    const store = await Store.openSqlite(join(options.home, 'attune.db'));
    try {
      const runs = [];
      for (const run of main.runs) runs.push({ ...(await store.studies.outcome(run.id))!, ...run });
      found.push({ ...domain, main, runs, others: await readResult(domain.name, 'others') });
    } finally {
      await store.close();
    }
  }
  return found;
}

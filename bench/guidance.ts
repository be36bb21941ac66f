import { createReadStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { Command } from 'commander';
import { startEmbedded } from '../app/embedded.js';
import { ApiClient } from '../cli/api-client.js';
import { OPTIONAL_RULES } from '../libs/cleaning/names.js';
import type { Translation, TranslationJob } from '../libs/compute/jobs.js';
import { ComputePool } from '../libs/compute/pool.js';
import type { ImportResult } from '../libs/contracts/corpora.js';
import type { TranslateResponse } from '../libs/contracts/translations.js';
import { readTsv } from '../libs/formats/tsv.js';
import { demoExample, shippedGeneral, shippedGeneralTest } from '../libs/foundation/examples.js';
import { installedPath } from '../libs/foundation/installation.js';
import type { Pair } from '../libs/foundation/pairs.js';
import type { Supervision } from '../libs/foundation/progress.js';
import { Settings } from '../libs/platform/settings.js';
import { note, sourcesOf } from './contest.js';
import { generateGlossary, generateMemory } from './guidance-data.js';
import { parseCount } from './options.js';
import { describeHardware } from './report.js';

const DIRECTION = { domain: 'bench', from: demoExample.from, to: demoExample.to };
/** Enough text to bring in every worker. */
const WARM_UP_TEXTS_A_CORE = 20;

interface Run {
  seconds: number;
  /** From the request to the engine's job: reading the direction, and the look-ups. */
  secondsBeforeJob: number;
  job: TranslationJob;
  translations: Translation[];
}

/** The real pool, which also tells what it was last asked and when. */
class WatchedPool extends ComputePool {
  last?: { job: TranslationJob; at: number };

  override translate(job: TranslationJob, supervision?: Supervision): Promise<Translation[]> {
    this.last = { job, at: performance.now() };
    return super.translate(job, supervision);
  }
}

const options = new Command('npm run bench:guidance --')
  .description('Times translation through the API with and without a large glossary and memory.')
  .option('--terms <n>', 'terms in the glossary', parseCount, 10_000)
  .option('--pairs <n>', 'pairs in the memory', parseCount, 100_000)
  .option('--texts <n>', "most segments of the demo's test set to translate", parseCount, 300)
  .option('--rounds <n>', 'timings on each side', parseCount, 4)
  .parse()
  .opts<{ terms: number; pairs: number; texts: number; rounds: number }>();

async function main(api: ApiClient, pool: WatchedPool): Promise<void> {
  const domain = await readPairs(demoExample.pairsPath);
  const general = await Promise.all(
    [shippedGeneral, shippedGeneralTest].map((of) => readPairs(of(DIRECTION)!)),
  );
  const known = [domain, ...general].flat();
  const timed = (await readPairs(demoExample.testPath)).slice(0, options.texts);
  const realTerms = await readPairs(installedPath('examples', 'en-fr', 'medical-glossary.tsv'));
  note('Importing the glossary and the memory');
  const pairs = await importPairs(api, 'pairs', generateMemory(known, timed, options.pairs));
  const terms = await importPairs(api, 'glossary', generateGlossary(realTerms, known, options.terms));

  const translate = async (text: string[], isGuided: boolean): Promise<Run> => {
    const start = performance.now();
    const request = { ...DIRECTION, text, memory: isGuided, glossary: isGuided };
    const { translations } = await api.post<TranslateResponse>('/v1/translate', request);
    const { job, at } = pool.last!;
    return {
      seconds: (performance.now() - start) / 1000,
      secondsBeforeJob: (at - start) / 1000,
      job,
      translations,
    };
  };
  const first = await translate(sourcesOf(domain.slice(0, WARM_UP_TEXTS_A_CORE * pool.cores)), true);
  const sides = [false, true].map((isGuided) => ({ isGuided, runs: Array<Run>() }));
  for (let round = 0; round < options.rounds; round++) {
    // Going back and forth cancels a steady drift in the machine's speed.
    for (const { isGuided, runs } of round % 2 === 0 ? sides : sides.toReversed()) {
      runs.push(await translate(sourcesOf(timed), isGuided));
      note(`${isGuided ? 'Guided' : 'Plain'}: ${runs.at(-1)!.seconds.toFixed(2)} s`);
    }
  }
  const lines = [
    `${describeHardware(pool.cores)}. ${demoExample.model}, ${terms} terms, ${pairs} pairs, ${timed.length} segments.`,
    ...describeRuns(sides[0]!.runs, sides[1]!.runs),
    `The first request indexed the memory and loaded the glossary in ${first.secondsBeforeJob.toFixed(1)} s.`,
  ];
  process.stdout.write(`${lines.join('\n')}\n`);
}

async function readPairs(path: string): Promise<Pair[]> {
  const pairs = [];
  for await (const pair of readTsv(createReadStream(path), path)) pairs.push(pair);
  return pairs;
}

/** Without cleaning, which would see through the generated pairs. Returns how many were kept. */
async function importPairs(api: ApiClient, role: 'pairs' | 'glossary', pairs: Pair[]): Promise<number> {
  const lines = pairs.map(({ source, target }) => JSON.stringify({ source, target }));
  const upload = await api.upload(Readable.from([Buffer.from(lines.join('\n'))], { objectMode: false }));
  const request = { ...DIRECTION, files: [{ name: `${role}.jsonl`, role, upload }], keep: OPTIONAL_RULES };
  return (await api.operate<ImportResult>('/v1/imports', request)).kept;
}

function describeRuns(plain: Run[], guided: Run[]): string[] {
  const { job, translations } = guided[0]!;
  const { texts, guides = [] } = job;
  const mean = (runs: Run[], of: 'seconds' | 'secondsBeforeJob') =>
    runs.reduce((sum, run) => sum + run[of], 0) / runs.length;
  const share = (count: number) => `${((100 * count) / texts.length).toFixed(0)}%`;
  const row = (name: string, runs: Run[]) => {
    const seconds = runs.map((run) => run.seconds.toFixed(2)).join(', ');
    const before = (1000 * mean(runs, 'secondsBeforeJob')) / texts.length;
    return `| ${name} | ${seconds} | ${(texts.length / mean(runs, 'seconds')).toFixed(1)} | ${before.toFixed(2)} |`;
  };
  const termCounts = guides.map((guide) => guide?.terms.length ?? 0);
  const termsEach = termCounts.reduce((sum, count) => sum + count, 0) / texts.length;
  const lost = 100 * (1 - mean(plain, 'seconds') / mean(guided, 'seconds'));
  return [
    '',
    '| Request | Seconds | Segments/s | Milliseconds a segment before the engine |',
    '| --- | --- | --- | --- |',
    row('plain', plain),
    row('guided', guided),
    '',
    `Guidance costs ${lost.toFixed(1)}% of the speed.`,
    `${share(termCounts.filter(Boolean).length)} of the segments hold a term (${termsEach.toFixed(1)} terms a segment).`,
    `${share(guides.filter((guide) => guide?.matches.length).length)} have a match in the memory, and ` +
      `${share(translations.filter(({ match }) => match === 1).length)} a match of 100%.`,
  ];
}

const home = await mkdtemp(join(tmpdir(), 'attune-bench-'));
try {
  const pool = new WatchedPool();
  const services = ['gateway', 'ingestion', 'translator'] as const;
  const embedded = await startEmbedded({ settings: new Settings(home), services, compute: pool });
  await main(new ApiClient((request) => embedded.inject(request)), pool).finally(() => embedded.close());
} finally {
  await rm(home, { recursive: true, force: true });
}

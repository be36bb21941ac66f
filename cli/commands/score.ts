import { createReadStream } from 'node:fs';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { InputError } from '../../libs/foundation/errors.js';
import type { BleuTokenizer, Comparison, Estimate, Metric, MetricKey } from '../../libs/scoring/index.js';
import { checkReadable } from '../files.js';
import { collect, parseWholeNumber, withOptions } from '../options.js';
import { print, printJson } from '../output/print.js';
import { formatTable } from '../output/table.js';
import { addEncodingOption } from '../read-options.js';

const KEYS: readonly MetricKey[] = ['bleu', 'chrf', 'ter'];
const TOKENIZERS: readonly BleuTokenizer[] = ['13a', 'intl', 'zh', 'char', 'none'];

interface ScoreOptions {
  ref: string[];
  to?: string;
  encoding?: string;
  tokenizer?: BleuTokenizer;
  lowercase?: boolean;
  beta?: number;
  wordOrder?: number;
  terCaseSensitive?: boolean;
  terNormalize?: boolean;
  terIgnorePunctuation?: boolean;
  terAsian?: boolean;
  resamples?: number;
  seed?: number;
  json?: boolean;
}

type ByMetric<T> = Record<MetricKey, T>;

interface Scored extends ByMetric<number> {
  file: string;
  segments: number;
  intervals: ByMetric<Omit<Estimate, 'score'>>;
  /** Absent for the first file. */
  againstFirst?: ByMetric<Comparison>;
  signatures: ByMetric<string>;
  bootstrap: { resamples: number; seed: number };
}

export function registerScore(program: Command): void {
  const command = program
    .command('score')
    .description('score translations with BLEU, chrF and TER, and test each file against the first')
    .argument('<files...>', 'translations, one segment a line')
    .requiredOption('--ref <file>', 'reference translations; repeat for several', collect)
    .option(
      '--to <language>',
      'language of the translations; picks settings for Chinese, Japanese, Thai and the like',
    )
    .addOption(new Option('--tokenizer <name>', "BLEU's tokenizer (default: 13a)").choices(TOKENIZERS))
    .option('--lowercase', 'ignore case in BLEU and chrF')
    .option('--beta <number>', "chrF's weight of recall (default: 2)", parseNumber)
    .option('--word-order <n>', "chrF's word n-grams; 2 gives chrF++ (default: 0)", parseWholeNumber)
    .option('--ter-case-sensitive', 'count case in TER')
    .option('--ter-normalize', 'set punctuation apart from words in TER')
    .option('--ter-ignore-punctuation', 'drop punctuation in TER')
    .option('--ter-asian', 'take each ideograph as a word in TER; implies --ter-normalize')
    .option('--resamples <n>', 'bootstrap resamples (default: 1000)', parseWholeNumber)
    .option('--seed <n>', 'bootstrap seed (default: 12345)', parseWholeNumber)
    .option('--json', 'print one JSON value')
    .action(withOptions(score));
  addEncodingOption(command);
}

function parseNumber(text: string): number {
  if (!/^\d*\.?\d+$/.test(text)) throw new InvalidArgumentError('Give a number, such as 3 or 0.5.');
  return Number(text);
}

async function score(options: ScoreOptions, files: string[]): Promise<void> {
  const { compareSystems, defaultBootstrap, standardMetrics } = await import('../../libs/scoring/index.js');
  const { tokenizer, lowercase, beta, wordOrder } = options;
  const metrics = standardMetrics(options.to, {
    bleu: { tokenizer, lowercase },
    chrf: { beta, wordOrder, lowercase },
    ter: {
      caseSensitive: options.terCaseSensitive,
      normalize: options.terNormalize,
      ignorePunctuation: options.terIgnorePunctuation,
      asian: options.terAsian,
    },
  });
  const { resamples = defaultBootstrap.resamples, seed = defaultBootstrap.seed } = options;
  const bootstrap = { resamples, seed };
  const systems = await readAligned([...options.ref, ...files], options.encoding);
  const references = systems.splice(0, options.ref.length);
  const results = byMetric((key) => {
    const statistics = systems.map((hypotheses) => metrics[key].statistics(hypotheses, references));
    return compareSystems(metrics[key], statistics, bootstrap);
  });
  const scored = files.map((file, index): Scored => ({
    file,
    ...byMetric((key) => results[key][index]!.estimate.score),
    segments: systems[index]!.length,
    intervals: byMetric((key) => {
      const { low, high, standardError } = results[key][index]!.estimate;
      return { low, high, standardError };
    }),
    againstFirst: index > 0 ? byMetric((key) => results[key][index]!.comparison!) : undefined,
    signatures: byMetric((key) => metrics[key].signature(references.length)),
    bootstrap,
  }));
  if (options.json) printJson(scored);
  else printScores(scored, metrics);
}

function byMetric<T>(valueOf: (key: MetricKey) => T): ByMetric<T> {
  return { bleu: valueOf('bleu'), chrf: valueOf('chrf'), ter: valueOf('ter') };
}

/** Blank lines past the end of the shortest file are an editor's doing, and no segments. */
async function readAligned(paths: string[], encoding?: string): Promise<string[][]> {
  const texts: string[][] = [];
  for (const path of paths) texts.push(await readSegments(path, encoding));
  const hasText = (line: string) => line.trim() !== '';
  const count = Math.min(...texts.map((lines) => lines.length));
  const shortest = paths[texts.findIndex((lines) => lines.length === count)];
  if (count === 0) throw new InputError(`${shortest} is empty. Give a file with one segment a line.`);
  if (!texts[0]!.some(hasText))
    throw new InputError(`${paths[0]} has only blank lines. Give a reference with text.`);
  return texts.map((lines, index) => {
    if (!lines.slice(count).some(hasText)) return lines.slice(0, count);
    throw new InputError(
      `${paths[index]} has ${lines.length} lines, but ${shortest} has ${count}. ` +
        'Every file needs one line for each segment, in the same order.',
    );
  });
}

async function readSegments(path: string, encoding?: string): Promise<string[]> {
  const { readLines } = await import('../../libs/formats/lines.js');
  const lines: string[] = [];
  await checkReadable(path);
  for await (const line of readLines(createReadStream(path), path, encoding)) lines.push(line);
  return lines;
}

function printScores(scored: Scored[], metrics: ByMetric<Metric>): void {
  const table = (title: string, rows: Scored[], cell: (row: Scored, key: MetricKey) => string) =>
    formatTable(
      [{ title }, ...KEYS.map((key) => ({ title: metrics[key].name, align: 'right' as const }))],
      rows.map((row) => [row.file, ...KEYS.map((key) => cell(row, key))]),
    );
  const { segments, bootstrap, signatures } = scored[0]!;
  print(table('File', scored, (row, key) => withInterval(row[key], row.intervals[key])));
  if (scored.length > 1) {
    print(
      `\n${table('Against the first', scored.slice(1), (row, key) => formatComparison(row.againstFirst![key]))}`,
    );
    print('\nA p under 0.05 says that the file is better than the first. Lower TER is better.');
  }
  print(
    `\n${segments} segments; 95% intervals from ${bootstrap.resamples} resamples, seed ${bootstrap.seed}.`,
  );
  for (const key of KEYS) print(signatures[key]);
}

function withInterval(value: number, { low, high }: Pick<Estimate, 'low' | 'high'>): string {
  return `${value.toFixed(2)} ± ${((high - low) / 2).toFixed(2)}`;
}

function formatComparison(comparison: Comparison): string {
  const { difference, p } = comparison;
  return `${difference > 0 ? '+' : ''}${withInterval(difference, comparison)} (p ${p.toFixed(3)})`;
}

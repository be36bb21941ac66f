import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { formatCount } from '../cli/output/units.js';
import type { ImportResult } from '../libs/contracts/corpora.js';
import { describeDropped } from '../libs/contracts/import-counts.js';
import type { OrderResult } from '../libs/contracts/orders.js';
import { STRATEGIES, type Strategy } from '../libs/sampling/names.js';
import { parseCount } from './options.js';
import { WORK_DIRECTORY } from './python.js';
import { readSentences, splicePool } from './select-pool.js';
import { print, type Run, runNode } from './timed-process.js';

const options = new Command('npm run bench:select --')
  .description('Times attune select on large pools, spliced from halves of real sentences.')
  .requiredOption('--data <folder>', 'TSV files of pairs, whose sources are spliced')
  .option('--from <language>', 'source language', 'en')
  .option('--to <language>', 'target language', 'de')
  .option('--sizes <n,n>', 'segments in each pool', (text) => text.split(',').map(parseCount), [1e5, 1e6])
  .option('--words <n>', 'the budget', parseCount, 10_000)
  .addOption(new Option('--strategy <name>', 'how to pick').choices(STRATEGIES).default('default'))
  .parse()
  .opts<{ data: string; from: string; to: string; sizes: number[]; words: number; strategy: Strategy }>();

const sentences = await readSentences(options.data);
console.log(`Splicing ${formatCount(sentences.length)} sentences.\n`);
mkdirSync(WORK_DIRECTORY, { recursive: true });
const runs = options.sizes.map((size) => {
  const folder = mkdtempSync(join(WORK_DIRECTORY, 'select-'));
  try {
    return { size, ...timeSelect(size, folder) };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
});

const [first, ...larger] = runs;
for (const run of larger) {
  const ratio = (figure: 'size' | 'seconds' | 'cpuSeconds' | 'peakBytes') =>
    (run[figure] / first![figure]).toFixed(1);
  console.log(
    `${ratio('size')} times the pool takes ${ratio('seconds')} times as long, ` +
      `${ratio('cpuSeconds')} times the CPU time and ${ratio('peakBytes')} times the memory.`,
  );
}

function timeSelect(size: number, folder: string): Run<OrderResult> {
  const { from, to, words, strategy } = options;
  const place = ['--home', join(folder, 'home'), '--domain', 'bench', '--from', from, '--to', to, '--json'];
  const attune = <Output>(...command: string[]) => runNode<Output>('cli/main.js', [...command, ...place]);

  const path = join(folder, 'pool.txt');
  writeFileSync(path, `${splicePool(sentences, size).join('\n')}\n`);
  const imported = attune<ImportResult>('import', path, '--as', 'pool');
  const { read, kept, dropped } = imported.output;
  if (read !== size) throw new Error(`The import read ${read} of ${size} segments.`);

  const choices = ['--words', String(words), '--rounds', '1', '--strategy', strategy];
  const selected = attune<OrderResult>('select', ...choices, '-o', join(folder, 'order.xlf'));
  const order = selected.output;
  if (order.words > words) throw new Error(`The order has ${order.words} words, over ${words}.`);

  print(`${formatCount(size)} segments`, { 'attune import': imported, 'attune select': selected });
  console.log(`The pool kept ${formatCount(kept)}; dropped ${describeDropped(dropped) || 'none'}.`);
  console.log(`Ordered ${formatCount(order.words)} words in ${formatCount(order.segments)} segments.\n`);
  return selected;
}

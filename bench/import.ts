import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { parseWholeNumber } from '../cli/options.js';
import { formatTable } from '../cli/output/table.js';
import { formatBytes, formatCount } from '../cli/output/units.js';
import type { ImportResult } from '../libs/contracts/corpora.js';
import { describeDropped } from '../libs/contracts/import-counts.js';
import { installedPath } from '../libs/foundation/installation.js';
import { writeMemory } from './import-memory.js';
import { ownPython, WORK_DIRECTORY } from './python.js';

interface Run<Output> {
  output: Output;
  seconds: number;
  cpuSeconds: number;
  peakBytes: number;
}

/** Has a Node process report its usage on descriptor 3 as it ends. The peak is the kernel's own record. */
const REPORT_USAGE =
  'data:text/javascript,import { writeSync } from "node:fs";' +
  'process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));';

const options = new Command('npm run bench:import --')
  .description("Times attune import on a large TMX file, and Attune's reader beside translate-toolkit's.")
  .option('--units <n>', 'units in the file', parseWholeNumber, 1_000_000)
  .option('--no-readers', 'leave the readers out: the peer needs 5 GB for a million units')
  .option('--python <path>', 'a Python that has translate-toolkit (default: made in bench/.work)')
  .parse()
  .opts<{ units: number; readers: boolean; python?: string }>();

mkdirSync(WORK_DIRECTORY, { recursive: true });
const folder = mkdtempSync(join(WORK_DIRECTORY, 'import-'));
try {
  const path = join(folder, 'memory.tmx');
  await writeMemory(path, options.units);
  timeImport(path);
  if (options.readers) timeReaders(path);
} finally {
  rmSync(folder, { recursive: true, force: true });
}

function timeImport(path: string): void {
  const home = join(folder, 'home');
  const words = [
    'import',
    path,
    '--home',
    home,
    '--domain',
    'bench',
    '--as',
    'pairs',
    '--keep',
    'misaligned',
    '--json',
  ];
  const run = runNode<ImportResult>('cli/main.js', words);
  const { read, kept, dropped } = run.output;
  if (read !== options.units) throw new Error(`The import read ${read} of ${options.units} units.`);
  print(`${formatCount(read)} units, ${formatBytes(statSync(path).size)}`, { 'attune import': run });
  const stored = formatBytes(statSync(join(home, 'attune.db')).size);
  console.log(`Kept ${formatCount(kept)} in ${stored}; dropped ${describeDropped(dropped) || 'none'}.\n`);
}

function timeReaders(path: string): void {
  const python = options.python ?? ownPython();
  const ours = runNode<{ pairs: number }>('bench/import-reader.js', [path]);
  const theirs = run<{ pairs: number }>(python, [installedPath('bench', 'peers', 'toolkit_peer.py'), path]);
  const { pairs } = ours.output;
  if (pairs !== theirs.output.pairs)
    throw new Error(`The readers found ${pairs} and ${theirs.output.pairs} pairs.`);
  print(`Reading ${formatCount(pairs)} units`, { Attune: ours, 'translate-toolkit': theirs });
  const ratio = (time: 'seconds' | 'cpuSeconds') => (theirs[time] / ours[time]).toFixed(2);
  console.log(`Attune reads ${ratio('seconds')} times as fast, or ${ratio('cpuSeconds')} times by CPU time.`);
}

function runNode<Output>(script: string, words: string[]): Run<Output> {
  return run(process.execPath, ['--import', REPORT_USAGE, installedPath('dist', script), ...words]);
}

/** From the start of the process to its end. */
function run<Output>(command: string, words: string[]): Run<Output> {
  const start = performance.now();
  const { status, output, error } = spawnSync(command, words, {
    stdio: ['ignore', 'pipe', 'inherit', 'pipe'],
    encoding: 'utf8',
  });
  const seconds = (performance.now() - start) / 1000;
  if (status !== 0) throw error ?? new Error(`${command} ended with status ${status}.`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(output[3]!) as NodeJS.ResourceUsage;
  const cpuSeconds = (userCPUTime + systemCPUTime) / 1e6;
  return { output: JSON.parse(output[1]!) as Output, seconds, cpuSeconds, peakBytes: maxRSS * 1024 };
}

function print(title: string, runs: Record<string, Run<unknown>>): void {
  const columns = ['seconds', 'CPU seconds', 'peak memory'].map((name) => ({
    title: name,
    align: 'right' as const,
  }));
  const rows = Object.entries(runs).map(([name, { seconds, cpuSeconds, peakBytes }]) => [
    name,
    seconds.toFixed(1),
    cpuSeconds.toFixed(1),
    formatBytes(peakBytes),
  ]);
  console.log(formatTable([{ title }, ...columns], rows));
}

import { mkdirSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { parseWholeNumber } from '../cli/options.js';
import { formatBytes, formatCount } from '../cli/output/units.js';
import type { ImportResult } from '../libs/contracts/corpora.js';
import { describeDropped } from '../libs/contracts/import-counts.js';
import { installedPath } from '../libs/foundation/installation.js';
import { writeMemory } from './import-memory.js';
import { ownPython, WORK_DIRECTORY } from './python.js';
import { print, run, runNode } from './timed-process.js';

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

import { spawnSync } from 'node:child_process';
import { formatTable } from '../cli/output/table.js';
import { formatBytes } from '../cli/output/units.js';
import { installedPath } from '../libs/foundation/installation.js';

export interface Run<Output> {
  output: Output;
  seconds: number;
  cpuSeconds: number;
  peakBytes: number;
}

/** Has a Node process report its usage on descriptor 3 as it ends. The peak is the kernel's own record. */
const REPORT_USAGE =
  'data:text/javascript,import { writeSync } from "node:fs";' +
  'process.on("exit", () => writeSync(3, JSON.stringify(process.resourceUsage())));';

export function runNode<Output>(script: string, words: string[]): Run<Output> {
  return run(process.execPath, ['--import', REPORT_USAGE, installedPath('dist', script), ...words]);
}

/** From the start of the process to its end. */
export function run<Output>(command: string, words: string[]): Run<Output> {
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

export function print(title: string, runs: Record<string, Run<unknown>>): void {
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

import { readFileSync } from 'node:fs';

const SAMPLE_MILLISECONDS = 50;

/** The greatest sum of resident bytes over `pids` while `work` runs. It reads /proc, so it is undefined off Linux. */
export async function withPeakMemory<T>(
  pids: () => number[],
  work: () => Promise<T>,
): Promise<T & { peakBytes?: number }> {
  let peak = 0;
  const sample = () =>
    (peak = Math.max(
      peak,
      pids().reduce((sum, pid) => sum + residentBytes(pid), 0),
    ));
  const timer = setInterval(sample, SAMPLE_MILLISECONDS);
  try {
    const result = await work();
    return { ...result, peakBytes: sample() || undefined };
  } finally {
    clearInterval(timer);
  }
}

/** This process, which stands for the command or server, and its compute workers. */
export function attunePids(): number[] {
  const children = readProc(process.pid, `task/${process.pid}/children`)
    .split(' ')
    .filter(Boolean)
    .map(Number);
  return [process.pid, ...children.filter((pid) => readProc(pid, 'cmdline').startsWith(process.execPath))];
}

function residentBytes(pid: number): number {
  return 1024 * Number(/^VmRSS:\s*(\d+)/m.exec(readProc(pid, 'status'))?.[1] ?? 0);
}

function readProc(pid: number, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8');
  } catch {
    return '';
  }
}

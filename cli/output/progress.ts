import type { Progress } from '../../libs/foundation/progress.js';
import { printable } from './printable.js';
import { formatBytes, formatCount, formatDuration } from './units.js';

const BAR_WIDTH = 20;
const REDRAW_MS = 100;
const PLAIN_LINE_MS = 10_000;
/** A rate taken over less time than this is mostly noise. */
const ESTIMATE_AFTER_MS = 1000;

export interface ProgressStream {
  isTTY?: boolean;
  columns?: number;
  write(text: string): unknown;
}

/** One bar that redraws itself on a terminal; elsewhere, a plain line for each stage and every ten seconds. */
export class ProgressDisplay {
  readonly #stream: ProgressStream;
  readonly #now: () => number;
  /** Where the current stage was first seen: work that was resumed does not start from zero. */
  #start: { stage: string; done: number; at: number } | undefined;
  #shownAt = -Infinity;

  constructor(stream: ProgressStream = process.stderr, now = () => performance.now()) {
    this.#stream = stream;
    this.#now = now;
  }

  readonly update = (progress: Progress): void => {
    const now = this.#now();
    if (this.#start?.stage !== progress.stage || progress.done < this.#start.done) {
      this.#start = { stage: progress.stage, done: progress.done, at: now };
    } else if (now - this.#shownAt < (this.#stream.isTTY ? REDRAW_MS : PLAIN_LINE_MS)) {
      return;
    }
    this.#shownAt = now;

    const stage = printable(progress.stage);
    const status = [formatAmount(progress), timeLeft(progress, this.#start, now)].filter(Boolean).join(', ');
    if (!this.#stream.isTTY) {
      this.#stream.write(`${stage}: ${status}\n`);
      return;
    }
    const filled = Math.round(BAR_WIDTH * Math.min(1, progress.done / Math.max(1, progress.total)));
    const tail = ` ${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)} ${status}`;
    // A line that wraps cannot be redrawn.
    const width = (this.#stream.columns || 80) - 1;
    const line = stage.slice(0, Math.max(8, width - tail.length)) + tail;
    this.#stream.write(`\r${line.slice(0, width)}\x1b[K`);
  };

  /** Makes room for other output; the bar returns at the next update. */
  erase(): void {
    if (this.#start && this.#stream.isTTY) this.#stream.write('\r\x1b[K');
  }

  /** Ends the current stage and removes its bar. */
  clear(): void {
    this.erase();
    this.#start = undefined;
  }
}

export function formatAmount({ done, total, unit }: Progress): string {
  return unit === 'bytes'
    ? `${formatBytes(done)} of ${formatBytes(total)}`
    : `${formatCount(done)}/${formatCount(total)} ${unit}`;
}

function timeLeft({ done, total }: Progress, start: { done: number; at: number }, now: number): string {
  const elapsed = now - start.at;
  if (elapsed < ESTIMATE_AFTER_MS || done <= start.done || done >= total) return '';
  return `${formatDuration(((total - done) * elapsed) / (done - start.done) / 1000)} left`;
}

import { type ChildProcess, fork } from 'node:child_process';
import { InputError } from '../foundation/errors.js';
import { installedPath } from '../foundation/installation.js';
import type { Supervision } from '../foundation/progress.js';
import type { FromWorker, Results, ToWorker, Work } from './messages.js';

interface Pending extends Supervision {
  resolve(result: Results[keyof Results]): void;
  reject(error: unknown): void;
}

/** The parent's side of one worker process. It keeps the parent alive only while it has jobs. */
export class Child {
  /** Settles when the process is gone. */
  readonly ended: Promise<void>;
  readonly #process: ChildProcess;
  readonly #pending = new Map<number, Pending>();
  readonly #idleTimer: NodeJS.Timeout;
  #jobsStarted = 0;
  #threads: number | undefined;
  #state: 'open' | 'retiring' | 'stopping' | 'ended' = 'open';

  constructor(idleMilliseconds: number) {
    this.#process = fork(installedPath('dist/libs/compute/worker.js'), {
      serialization: 'advanced',
      // Each step's outputs count towards this limit. At its default, full collections took a tenth of the time.
      execArgv: ['--initial-old-space-size=128'],
      // Standard output belongs to the command's result.
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    });
    this.#process.on('message', (message: FromWorker) => this.#receive(message));
    this.ended = new Promise<string>((resolve) => {
      this.#process.on('error', (error) => resolve(`could not be started (${error.message})`));
      this.#process.on('exit', (code, signal) =>
        resolve(signal ? `was ended by ${signal}` : `ended with exit code ${code}`),
      );
    }).then((how) => this.#end(how));
    this.#idleTimer = setTimeout(() => {
      if (this.#pending.size === 0) void this.stop();
    }, idleMilliseconds).unref();
    this.#settle();
  }

  get isOpen(): boolean {
    return this.#state === 'open';
  }

  /** Fixed by the first job; undefined until then. */
  get threads(): number | undefined {
    return this.#threads;
  }

  /** An aborted job settles only once the worker has let go of it. */
  async run<W extends Work>(work: W, { signal, onProgress }: Supervision): Promise<Results[W['kind']]> {
    signal?.throwIfAborted();
    this.#threads ??= work.threads;
    const id = this.#jobsStarted++;
    const abort = (): void => this.#send({ type: 'abort', id });
    signal?.addEventListener('abort', abort);
    try {
      const result = await new Promise((resolve, reject) => {
        this.#send({ type: 'start', id, work, reportsProgress: onProgress !== undefined });
        this.#pending.set(id, { resolve, reject, signal, onProgress });
        this.#settle();
      });
      return result as Results[W['kind']];
    } finally {
      signal?.removeEventListener('abort', abort);
    }
  }

  /** Ends the process once its jobs are done. */
  retire(): void {
    if (!this.isOpen) return;
    this.#state = 'retiring';
    this.#settle();
  }

  /** Aborts the jobs, waits for them to let go, and ends the process. */
  stop(): Promise<void> {
    if (this.#state === 'open' || this.#state === 'retiring') {
      this.#state = 'stopping';
      for (const id of this.#pending.keys()) this.#send({ type: 'abort', id });
      this.#settle();
    }
    return this.ended;
  }

  #send(message: ToWorker): void {
    // A write fails only when the process is gone, and `#end` then answers for its jobs.
    if (this.#process.connected) this.#process.send(message, () => undefined);
  }

  #receive(message: FromWorker): void {
    const pending = this.#pending.get(message.id);
    if (!pending) return;
    if (message.type === 'progress') return pending.onProgress?.(message.progress);
    this.#pending.delete(message.id);
    this.#settle();
    if (message.type === 'done') return pending.resolve(message.result);
    const error = message.isInputError ? new InputError(message.message) : new Error(message.message);
    error.stack = message.stack ?? error.stack;
    fail(
      pending,
      this.#state !== 'stopping'
        ? error
        : new Error('The job was stopped, because the compute pool was closed.'),
    );
  }

  /** Brings the process in line with the jobs that it has left. */
  #settle(): void {
    const isIdle = this.#pending.size === 0;
    const hold = isIdle && this.isOpen ? 'unref' : 'ref';
    this.#process[hold]();
    this.#process.channel?.[hold]();
    if (!isIdle) return;
    if (this.isOpen) this.#idleTimer.refresh();
    // With no job it has nothing to save, and this is quick even while it is still starting.
    else this.#process.kill('SIGKILL');
  }

  #end(how: string): void {
    this.#state = 'ended';
    clearTimeout(this.#idleTimer);
    const error = new Error(
      `The process that runs the model (pid ${this.#process.pid ?? 'none'}) ${how}. ` +
        'If the machine ran out of memory, free some; then run the command again.',
    );
    for (const pending of this.#pending.values()) fail(pending, error);
    this.#pending.clear();
  }
}

function fail(pending: Pending, error: Error): void {
  pending.reject(pending.signal?.aborted ? pending.signal.reason : error);
}

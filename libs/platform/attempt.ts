import { setTimeout as sleep } from 'node:timers/promises';
import { Logger } from '@nestjs/common';
import type { Progress, Supervision } from '../foundation/progress.js';
import type { Store } from '../store/store.js';
import type { AttemptEnd, Task } from '../store/task-repository.js';

const LEASE_MS = 30_000;
/** Also how much compute time a killed attempt can leave unbooked. */
const HEARTBEAT_MS = 1000;

export function leaseEnd(): string {
  return new Date(Date.now() + LEASE_MS).toISOString();
}

/** One try at a task, under a lease. Its signal aborts when the process stops or another takes the task over. */
export class Attempt implements Required<Supervision> {
  readonly #logger = new Logger(Attempt.name);
  readonly #controller = new AbortController();
  readonly #startedAt = performance.now();
  #progress: Progress | null = null;

  readonly signal = this.#controller.signal;

  constructor(
    readonly task: Task,
    private readonly store: Store,
    private readonly showProgress: (progress: Progress) => void,
  ) {}

  readonly onProgress = (progress: Progress): void => {
    this.#progress = progress;
    this.showProgress(progress);
  };

  /** Commits `work` together with the task's success, or nothing if the task is no longer this attempt's. */
  async complete(work: (transaction: Store) => Promise<void>, store = this.store): Promise<void> {
    await store.transaction(async (transaction) => {
      const end = { state: 'succeeded', seconds: this.#seconds() } as const;
      if (!(await transaction.tasks.endAttempt(this.task, end))) throw this.#lose();
      await work(transaction);
    });
  }

  /** Ends the attempt without a result. Does nothing if it has ended already. */
  async abandon(end: Omit<AttemptEnd, 'seconds'>): Promise<void> {
    await this.store.transaction(({ tasks }) =>
      tasks.endAttempt(this.task, { ...end, seconds: this.#seconds() }),
    );
  }

  interrupt(): void {
    this.#controller.abort(new Error('The task was interrupted.'));
  }

  /** Renews the lease until `until` aborts. */
  async keepLease(until: AbortSignal): Promise<void> {
    while (await sleep(HEARTBEAT_MS, true, { signal: until }).catch(() => false)) {
      const beat = { leaseUntil: leaseEnd(), seconds: this.#seconds(), progress: this.#progress };
      try {
        if (!(await this.store.tasks.heartbeat(this.task, beat))) this.#lose();
      } catch (error) {
        // The work may still succeed, and the fence keeps that safe even if the lease lapses.
        this.#logger.warn({ msg: 'heartbeat failed', task: this.task.id, err: error });
      }
    }
  }

  #lose(): Error {
    const error = new Error('Another process has taken over the task.');
    this.#controller.abort(error);
    return error;
  }

  #seconds(): number {
    return Math.round(performance.now() - this.#startedAt) / 1000;
  }
}

import { Injectable, Logger } from '@nestjs/common';
import { toFault, type Fault } from '../contracts/faults.js';
import type { Operation } from '../contracts/tasks.js';
import type { Progress } from '../foundation/progress.js';
import { Store } from '../store/store.js';
import { actualState } from './holder.js';

/** How soon this process notices what another has done, such as dying. Its own steps wake it at once. */
const POLL_MS = 250;

const CANCELLED: Fault = { kind: 'failure', message: 'The task was cancelled. Run the command again.' };

export interface Poller {
  /** Settles when the step in progress, if any, has ended. */
  stop(): Promise<void>;
}

/**
 * The operations that this process was asked for. It delivers only their events and claims only their
 * tasks, so that a command never finds itself doing the work of another that shares its home.
 */
@Injectable()
export class Operations {
  readonly #logger = new Logger(Operations.name);
  /** Fresher than the task's row, which gets it once a second. */
  readonly #followed = new Map<string, Progress | null>();
  /** Failures that the database could not take, as on a full disk. */
  readonly #unrecorded = new Map<string, Fault>();
  readonly #wakers = new Set<() => void>();

  constructor(private readonly store: Store) {}

  follow(id: string): void {
    this.#unrecorded.delete(id);
    this.#followed.set(id, null);
    this.wake();
  }

  wake(): void {
    for (const wake of this.#wakers) wake();
  }

  showProgress(id: string, progress: Progress | null): void {
    if (this.#followed.has(id)) this.#followed.set(id, progress);
  }

  giveUp(id: string, error: unknown): void {
    this.#logger.error({ msg: 'operation given up', operation: id, err: error });
    this.#followed.delete(id);
    this.#unrecorded.set(id, toFault(error));
  }

  /** `result` is null while the operation has none. */
  async status<Result>(id: string, result: Result | null): Promise<Operation<Result>> {
    if (result !== null) {
      this.#followed.delete(id);
      return { id, state: 'succeeded', result };
    }
    const task = await this.store.tasks.current(id);
    const ended = task?.state === 'cancelled' ? CANCELLED : task?.state === 'failed' ? task.error : null;
    const error = this.#unrecorded.get(id) ?? ended;
    if (!error) {
      const stored = task && actualState(task) === 'running' ? task.progress : null;
      return { id, state: 'running', progress: this.#followed.get(id) ?? stored };
    }
    this.#followed.delete(id);
    return { id, state: 'failed', error };
  }

  /** Runs `step` for each followed operation, at every wake and poll. An error in it fails that operation. */
  poll(step: (operationId: string) => Promise<void>): Poller {
    let rounds = Promise.resolve();
    let isQueued = false;
    const round = async () => {
      isQueued = false;
      for (const id of this.#followed.keys())
        await step(id).catch((error: unknown) => this.giveUp(id, error));
    };
    const wake = () => {
      if (!isQueued) rounds = rounds.then(round);
      isQueued = true;
    };
    const timer = setInterval(wake, POLL_MS).unref();
    this.#wakers.add(wake);
    return {
      stop: () => {
        clearInterval(timer);
        this.#wakers.delete(wake);
        return rounds;
      },
    };
  }
}

import {
  Inject,
  Injectable,
  Logger,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
} from '@nestjs/common';
import type { Compute } from '../compute/jobs.js';
import { toFault } from '../contracts/faults.js';
import type { TaskKind } from '../contracts/tasks.js';
import { toMicros } from '../foundation/money.js';
import { Store } from '../store/store.js';
import type { Task } from '../store/task-repository.js';
import { Attempt, leaseEnd } from './attempt.js';
import { actualState, THIS_PROCESS } from './holder.js';
import { Operations, type Poller } from './operations.js';
import { Settings } from './settings.js';
import { COMPUTE } from './tokens.js';

export interface TaskHandler {
  /** Errors after which the task has failed for good. Bad input always fails it at once. */
  readonly maxFailures: number;
  /** Ends by calling `attempt.complete`. It may follow an attempt that died at any point. */
  run(attempt: Attempt): Promise<void>;
}

/**
 * Claims the tasks of followed operations, and runs each under a lease. It takes one task of an operation at a time,
 * since that has the use of all its cores, and so leaves the other shards to other processes.
 */
@Injectable()
export class TaskWorker implements OnApplicationBootstrap, OnModuleDestroy {
  readonly #logger = new Logger(TaskWorker.name);
  readonly #handlers = new Map<TaskKind, TaskHandler>();
  /** By operation. */
  readonly #running = new Map<string, { attempt: Attempt; ended: Promise<void> }>();
  #poller: Poller | undefined;

  constructor(
    private readonly store: Store,
    private readonly operations: Operations,
    private readonly settings: Settings,
    @Inject(COMPUTE) private readonly compute: Compute,
  ) {}

  register(kind: TaskKind, handler: TaskHandler): void {
    if (this.#handlers.has(kind)) throw new Error(`Two handlers are registered for ${kind} tasks.`);
    this.#handlers.set(kind, handler);
  }

  onApplicationBootstrap(): void {
    this.#poller = this.operations.poll((operationId) => this.#claim(operationId));
  }

  /** Leaves each running task interrupted, with its checkpoint written and its time booked. */
  async onModuleDestroy(): Promise<void> {
    await this.#poller?.stop();
    const running = [...this.#running.values()];
    for (const { attempt } of running) attempt.interrupt();
    await Promise.all(running.map(({ ended }) => ended));
  }

  async #claim(operationId: string): Promise<void> {
    if (this.#running.has(operationId)) return;
    const remaining = await this.store.tasks.remaining(operationId);
    const seen = remaining.find((task) => ['queued', 'interrupted'].includes(actualState(task)));
    if (!seen) return;
    const handler = this.#handlers.get(seen.kind);
    if (!handler) throw new Error(`No service of this process runs ${seen.kind} tasks.`);

    const { cpuHour } = (await this.store.domains.settings(seen.domain)).prices;
    const perCore = cpuHour === undefined ? this.settings.microsPerCoreHour : toMicros(cpuHour);
    const microsPerHour = perCore * this.compute.cores;
    const task = await this.store.transaction(({ tasks }) =>
      tasks.claim(seen, { holder: THIS_PROCESS, until: leaseEnd(), microsPerHour }),
    );
    if (!task) return this.operations.wake();
    const attempt = new Attempt(task, this.store, (progress) =>
      this.operations.showProgress(operationId, progress),
    );
    const ended = this.#run(attempt, handler).finally(() => {
      this.#running.delete(operationId);
      this.operations.showProgress(operationId, null);
      this.operations.wake();
    });
    this.#running.set(operationId, { attempt, ended });
  }

  async #run(attempt: Attempt, handler: TaskHandler): Promise<void> {
    const { task } = attempt;
    const finished = new AbortController();
    const lease = attempt.keepLease(finished.signal);
    this.#logger.log({ msg: 'attempt started', ...identify(task) });
    try {
      await handler.run(attempt);
      this.#logger.log({ msg: 'attempt succeeded', ...identify(task) });
    } catch (error) {
      await this.#abandon(attempt, handler, error).catch(() =>
        this.operations.giveUp(task.operationId, error),
      );
    } finally {
      finished.abort();
      await lease;
    }
  }

  async #abandon(attempt: Attempt, { maxFailures }: TaskHandler, cause: unknown): Promise<void> {
    if (attempt.signal.aborted) return attempt.abandon({ state: 'interrupted' });
    const error = toFault(cause);
    // A message about bad input may quote the user's text.
    const detail = error.kind === 'input' ? { fault: error.kind } : { err: cause };
    this.#logger.warn({ msg: 'attempt failed', ...identify(attempt.task), ...detail });
    const isFinal = error.kind === 'input' || attempt.task.failures + 1 >= maxFailures;
    await attempt.abandon({ state: isFinal ? 'failed' : 'queued', error });
  }
}

function identify({ id, operationId, kind, shard, attempt }: Task) {
  return { operation: operationId, task: id, kind, shard, attempt };
}

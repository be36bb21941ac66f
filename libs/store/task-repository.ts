import type { Fault } from '../contracts/faults.js';
import type { TaskKind, TaskState } from '../contracts/tasks.js';
import type { Progress } from '../foundation/progress.js';
import type { LedgerRepository } from './ledger-repository.js';
import { newId, now, parseNullable } from './rows.js';
import type { Database, Tables } from './tables.js';

const UNFINISHED: readonly TaskState[] = ['queued', 'running', 'interrupted'];
const WAITING: readonly TaskState[] = ['queued', 'interrupted'];
/** Which of its tasks speaks for an operation: the first in this order. */
const PRECEDENCE: readonly TaskState[] = ['failed', 'cancelled', 'running', 'interrupted', 'queued'];
/** The ledger tells an operation's attempts of one kind apart by number, so each shard has a range of its own. */
const ATTEMPTS_PER_SHARD = 10_000;

export interface NewTask {
  /** It has one task at most for each kind and shard. */
  operationId: string;
  kind: TaskKind;
  /** By default 0. */
  shard?: number;
  domain: string;
  /** The direction whose ledger pays for the task's attempts, if any does. */
  directionId: string | null;
}

export interface Task extends Required<NewTask> {
  id: string;
  state: TaskState;
  /** The fence: a write counts only while the task is running under the same number. */
  attempt: number;
  /** Attempts that ended in an error, as against an interruption. */
  failures: number;
  holder: string | null;
  leaseUntil: string | null;
  progress: Progress | null;
  error: Fault | null;
  createdAt: string;
}

export interface Heartbeat {
  leaseUntil: string;
  /** Since the attempt began. */
  seconds: number;
  progress: Progress | null;
}

export interface AttemptEnd {
  state: Exclude<TaskState, 'running'>;
  /** Left out for an attempt whose process is gone, which is booked up to its last heartbeat. */
  seconds?: number;
  error?: Fault;
}

/** `claim`, `endAttempt` and `cancel` also write to the ledger: call them in a transaction. */
export class TaskRepository {
  constructor(
    private readonly database: Database,
    private readonly ledger: LedgerRepository,
  ) {}

  /** Does nothing where the operation already has a task of this kind and shard. */
  async record({ operationId, kind, shard = 0, domain, directionId }: NewTask): Promise<void> {
    await this.database
      .insertInto('tasks')
      .values({
        id: newId(),
        operation_id: operationId,
        kind,
        shard,
        domain,
        direction_id: directionId,
        state: 'queued',
        attempt: 0,
        failures: 0,
        attempt_seconds: 0,
        micros_per_hour: 0,
        created_at: now(),
      })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  /** Newest first. */
  async list({ domain, limit }: { domain?: string; limit: number }): Promise<Task[]> {
    const query = this.select().orderBy('created_at', 'desc').orderBy('shard', 'desc').limit(limit);
    return (await (domain === undefined ? query : query.where('domain', '=', domain)).execute()).map(toTask);
  }

  /** The task that an operation is at, or that it stopped at. */
  async current(operationId: string): Promise<Task | undefined> {
    return (await this.remaining(operationId))[0];
  }

  /** An operation's tasks that have not succeeded: those that stopped it first, then by state and shard. */
  async remaining(operationId: string): Promise<Task[]> {
    const query = this.select().where('operation_id', '=', operationId).where('state', '!=', 'succeeded');
    const tasks = (await query.orderBy('shard').execute()).map(toTask);
    return tasks.sort((a, b) => PRECEDENCE.indexOf(a.state) - PRECEDENCE.indexOf(b.state));
  }

  async unfinished(kind: TaskKind): Promise<Task[]> {
    const rows = await this.select().where('state', 'in', UNFINISHED).where('kind', '=', kind).execute();
    return rows.map(toTask);
  }

  /** Starts the next attempt, unless the task has moved on since `seen` was read. */
  async claim(
    seen: Task,
    lease: { holder: string; until: string; microsPerHour: number },
  ): Promise<Task | undefined> {
    await this.endAttempt(seen, { state: 'interrupted' });
    const row = await this.database
      .updateTable('tasks')
      .set({
        state: 'running',
        attempt: seen.attempt + 1,
        holder: lease.holder,
        lease_until: lease.until,
        attempt_seconds: 0,
        micros_per_hour: lease.microsPerHour,
        progress: null,
        error: null,
      })
      .where('id', '=', seen.id)
      .where('attempt', '=', seen.attempt)
      .where('state', 'in', UNFINISHED)
      .returningAll()
      .executeTakeFirst();
    return row && toTask(row);
  }

  /** False when the attempt has lost its task. */
  async heartbeat(task: Task, { leaseUntil, seconds, progress }: Heartbeat): Promise<boolean> {
    const { numUpdatedRows } = await this.fenced(task)
      .set({
        lease_until: leaseUntil,
        attempt_seconds: seconds,
        progress: progress && JSON.stringify(progress),
      })
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0n;
  }

  /** Ends the attempt and books its time, once. False when it had ended already. A failure cancels the other shards. */
  async endAttempt(task: Task, { state, seconds, error }: AttemptEnd): Promise<boolean> {
    const row = await this.fenced(task)
      .set({
        state,
        holder: null,
        lease_until: null,
        attempt_seconds: seconds,
        failures: task.failures + (error ? 1 : 0),
        error: error ? JSON.stringify(error) : null,
      })
      .returningAll()
      .executeTakeFirst();
    if (row?.direction_id) {
      await this.ledger.bookCompute({
        directionId: row.direction_id,
        operationId: row.operation_id,
        activity: row.kind,
        attempt: row.shard * ATTEMPTS_PER_SHARD + row.attempt,
        seconds: row.attempt_seconds,
        microsPerHour: row.micros_per_hour,
      });
    }
    if (row && state === 'failed') await this.cancel(task);
    return row !== undefined;
  }

  /** Cancels the task, and every other unfinished one of its operation. */
  async cancel({ operationId }: Task): Promise<void> {
    for (const task of await this.remaining(operationId)) {
      if (task.state === 'running') await this.endAttempt(task, { state: 'interrupted' });
    }
    await this.database
      .updateTable('tasks')
      .set({ state: 'cancelled' })
      .where('operation_id', '=', operationId)
      .where('state', 'in', WAITING)
      .execute();
  }

  /** Gives a failed task, and the shards that its failure cancelled, a fresh set of attempts. */
  async requeue({ operationId }: Task): Promise<void> {
    if ((await this.current(operationId))?.state !== 'failed') return;
    await this.database
      .updateTable('tasks')
      .set({ state: 'queued', failures: 0, error: null, progress: null })
      .where('operation_id', '=', operationId)
      .where('state', 'in', ['failed', 'cancelled'])
      .execute();
  }

  private select() {
    return this.database.selectFrom('tasks').selectAll();
  }

  private fenced({ id, attempt }: Task) {
    return this.database
      .updateTable('tasks')
      .where('id', '=', id)
      .where('attempt', '=', attempt)
      .where('state', '=', 'running');
  }
}

function toTask(row: Tables['tasks']): Task {
  return {
    id: row.id,
    operationId: row.operation_id,
    kind: row.kind,
    shard: row.shard,
    domain: row.domain,
    directionId: row.direction_id,
    state: row.state,
    attempt: row.attempt,
    failures: row.failures,
    holder: row.holder,
    leaseUntil: row.lease_until,
    progress: parseNullable(row.progress),
    error: parseNullable(row.error),
    createdAt: row.created_at,
  };
}

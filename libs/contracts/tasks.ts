import { z } from 'zod';
import type { Progress } from '../foundation/progress.js';
import { domainNameSchema } from './directions.js';
import type { Fault } from './faults.js';

export type TaskKind = 'import' | 'shortlist' | 'embed' | 'select' | 'train' | 'evaluate' | 'study';
export type TaskState = 'queued' | 'running' | 'interrupted' | 'succeeded' | 'failed' | 'cancelled';

export interface TaskView {
  id: string;
  kind: TaskKind;
  /** From 1 where the work is cut into shards, else 0. */
  shard: number;
  domain: string;
  state: TaskState;
  attempts: number;
  progress: Progress | null;
  error: Fault | null;
  createdAt: string;
}

export const taskQuerySchema = z.strictObject({
  domain: domainNameSchema.optional(),
  limit: z.coerce.number().int().min(1).max(1000).default(20),
});

export type TaskQuery = z.infer<typeof taskQuerySchema>;

/** An import, order, training or study. It runs as a chain of tasks, of which the shards of one kind run side by side. */
export type Operation<Result> = { id: string } & (
  | { state: 'running'; progress: Progress | null }
  | { state: 'succeeded'; result: Result }
  | { state: 'failed'; error: Fault }
);

export const operationIdSchema = z.string().regex(/^[0-9a-f]{16}$/);

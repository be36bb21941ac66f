import { hash, randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { errorCode } from '../foundation/errors.js';
import type { Task } from '../store/task-repository.js';

const HOST = hash('sha256', hostname()).slice(0, 8);

/** Names this process on what it holds. The random part tells it from an earlier one that had the same pid. */
export const THIS_PROCESS = `${HOST}-${process.pid}-${randomBytes(4).toString('hex')}`;

/** True only for a process of this machine that is known to have ended. */
export function isGone(holder: string): boolean {
  const [host, pid] = holder.split('-');
  if (host !== HOST) return false;
  if (Number(pid) === process.pid) return holder !== THIS_PROCESS;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}

/** The task's state, with "running" checked against its lease and its process. */
export function actualState({ state, holder, leaseUntil }: Task): Task['state'] {
  if (state !== 'running') return state;
  return isGone(holder!) || Date.parse(leaseUntil!) < Date.now() ? 'interrupted' : 'running';
}

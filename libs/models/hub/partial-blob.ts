import { createHash, randomUUID } from 'node:crypto';
import { readdir, rename, stat, utimes, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { errorCode } from '../../foundation/errors.js';
import { fileSize } from './runnable.js';

// A download grows in CHECKSUM.HOST-PID-RANDOM.incomplete, which has one writer, and changes hands by a rename.
// So no lock is needed: at worst, two processes that start in the same instant both fetch the file.
const PARTIAL_NAME = /^(?<checksum>\w+)\.(?<host>\w+)-(?<pid>\d+)-\w+\.incomplete$/;
const HOST = createHash('sha256').update(hostname()).digest('hex').slice(0, 8);
const POLL_MILLISECONDS = 100;

export interface ClaimOptions {
  /** A file untouched for this long has lost its writer, on whatever host. */
  idleMilliseconds: number;
  signal?: AbortSignal;
  /** Tells how many bytes another process has fetched. */
  onWait: (bytes: number) => void;
}

/**
 * A file of this process's own to download `blobPath` into, holding whatever an earlier try left.
 * Waits while another process is at it, and gives undefined once the blob exists.
 */
export async function claimPartial(blobPath: string, options: ClaimOptions): Promise<string | undefined> {
  const own = `${blobPath}.${HOST}-${process.pid}-${randomUUID().slice(0, 8)}.incomplete`;
  for (;;) {
    options.signal?.throwIfAborted();
    const partials = await findPartials(blobPath, options.idleMilliseconds);
    if ((await fileSize(blobPath)) !== undefined) return undefined;
    const active = partials.find(({ abandoned }) => !abandoned);
    if (active) {
      options.onWait(active.size);
      await sleep(POLL_MILLISECONDS);
    } else if (partials.length === 0) {
      await writeFile(own, '');
      return own;
    } else if (await takeOver(partials[0]!.path, own)) return own;
  }
}

/** Lets the next try take the file over at once, though this process lives on. */
export async function releasePartial(path: string): Promise<void> {
  await utimes(path, 0, 0).catch(() => undefined);
}

/** Longest first. */
async function findPartials(blobPath: string, idleMilliseconds: number) {
  const partials = [];
  for (const name of await readdir(dirname(blobPath))) {
    const owner = PARTIAL_NAME.exec(name)?.groups;
    if (owner?.checksum !== basename(blobPath)) continue;
    const path = join(dirname(blobPath), name);
    const state = await stat(path).catch(() => undefined);
    if (!state) continue;
    const idle = Math.abs(Date.now() - state.mtimeMs) > idleMilliseconds;
    partials.push({
      path,
      size: state.size,
      abandoned: idle || (owner.host === HOST && hasEnded(Number(owner.pid))),
    });
  }
  return partials.sort((a, b) => b.size - a.size);
}

function hasEnded(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return false;
  } catch (error) {
    return errorCode(error) === 'ESRCH';
  }
}

async function takeOver(path: string, own: string): Promise<boolean> {
  try {
    // Touched first, so that it never looks abandoned under its new name.
    await utimes(path, new Date(), new Date());
    await rename(path, own);
    return true;
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return false;
    throw error;
  }
}

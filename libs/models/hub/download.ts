import { type FileHandle, mkdir, open, rename, rm, statfs } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { syncDirectory } from '../../foundation/atomic-file.js';
import { errorCode, explainWriteError } from '../../foundation/errors.js';
import type { Supervision } from '../../foundation/progress.js';
import type { CachedRepository } from './cache.js';
import { matchesChecksum } from './checksum.js';
import { HubClient, HubUnreachable, type RemoteFile } from './client.js';
import { CONFIG_FILE, type ModelKind } from './kinds.js';
import { claimPartial, releasePartial } from './partial-blob.js';
import { checkRunnable } from './runnable.js';

/** Tries in a row that may bring no new byte. */
const MAX_FRUITLESS_TRIES = 3;
const RETRY_MILLISECONDS = 250;
const PROGRESS_STEP_BYTES = 1 << 18;

/** Brings a revision's files into the cache, and gives its commit. */
export async function downloadModel(
  kind: ModelKind,
  repository: CachedRepository,
  revision: string,
  supervision: Supervision,
): Promise<string> {
  const { id } = repository;
  const client = new HubClient(kind, supervision.signal);
  const add = async (file: RemoteFile) => {
    await new BlobDownload(client, file, supervision).saveAs(repository.blobPath(file.checksum));
    await repository.addToSnapshot(file.revision, file.name, file.checksum);
    await checkRunnable(kind, { id, directory: repository.snapshotPath(file.revision) }, [file.name]);
  };
  try {
    const config = await client.describe({ id, revision, name: CONFIG_FILE });
    const commit = config.revision;
    await add(config);
    // Asking by commit keeps the files together if the branch moves; asking for all first finds a missing one early.
    const others = kind.files.filter((name) => name !== CONFIG_FILE);
    const files = await Promise.all(others.map((name) => client.describe({ id, revision: commit, name })));
    const isChecked = ({ name }: RemoteFile) => Number(name in kind.checks);
    for (const file of files.sort((a, b) => isChecked(b) - isChecked(a))) await add(file);
    await repository.recordCommit(revision, commit);
    return commit;
  } catch (error) {
    throw explainCacheError(error, repository.directory);
  } finally {
    await client.close();
  }
}

function explainCacheError(error: unknown, directory: string): unknown {
  if (!['EACCES', 'EROFS', 'ENOTDIR'].includes(errorCode(error) ?? ''))
    return explainWriteError(error, directory);
  return new Error(
    `Cannot write to the model cache, ${directory}. Set HF_HOME to a folder that you may write to.`,
    {
      cause: error,
    },
  );
}

class BlobDownload {
  readonly #client: HubClient;
  readonly #file: RemoteFile;
  readonly #supervision: Supervision;
  #bytes = 0;
  #reported = -Infinity;

  constructor(client: HubClient, file: RemoteFile, supervision: Supervision) {
    this.#client = client;
    this.#file = file;
    this.#supervision = supervision;
  }

  /** `path` appears only once it is whole, checked and on disk. */
  async saveAs(path: string): Promise<void> {
    const { signal } = this.#supervision;
    await mkdir(dirname(path), { recursive: true });
    const partial = await claimPartial(path, {
      idleMilliseconds: (MAX_FRUITLESS_TRIES + 2) * this.#client.stallMilliseconds,
      signal,
      onWait: (bytes) => this.#report(bytes),
    });
    if (!partial) return;
    try {
      await this.#fill(partial);
      if (!(await matchesChecksum(partial, this.#file, signal))) {
        await rm(partial);
        throw new Error(
          `The download of ${this.#title()} does not match its checksum, and was thrown away. Run the command ` +
            'again. If it fails again, a proxy or the mirror in HF_ENDPOINT is changing the file.',
        );
      }
      await rename(partial, path);
      await syncDirectory(dirname(path));
    } catch (error) {
      await releasePartial(partial);
      throw error;
    }
  }

  async #fill(partial: string): Promise<void> {
    const handle = await open(partial, 'r+');
    try {
      this.#bytes = (await handle.stat()).size;
      await this.#checkSpace(dirname(partial));
      this.#report(this.#bytes);
      for (let fruitless = 0; this.#bytes < this.#file.size;) {
        const before = this.#bytes;
        try {
          await this.#receive(handle);
        } catch (error) {
          if (!(error instanceof HubUnreachable)) throw error;
          fruitless = this.#bytes > before ? 0 : fruitless + 1;
          if (fruitless === MAX_FRUITLESS_TRIES) throw this.#cutOff(error);
          await sleep(fruitless * RETRY_MILLISECONDS);
        }
      }
      await handle.sync();
    } finally {
      await handle.close();
    }
  }

  async #receive(handle: FileHandle): Promise<void> {
    for await (const { position, bytes } of this.#client.read(this.#file, this.#bytes)) {
      // A nearly full disk takes part of a write, and fails on the next.
      for (let written = 0; written < bytes.length;) {
        written += (await handle.write(bytes, written, bytes.length - written, position + written))
          .bytesWritten;
      }
      this.#bytes = Math.max(this.#bytes, position + bytes.length);
      if (this.#bytes > this.#file.size) return;
      this.#report(this.#bytes);
    }
  }

  async #checkSpace(directory: string): Promise<void> {
    const { blocks, bavail, bsize } = await statfs(directory);
    const needed = this.#file.size - this.#bytes;
    // Some network file systems report no size at all.
    if (blocks === 0 || bavail * bsize >= needed) return;
    throw new Error(
      `The disk is too full for ${this.#title()}: it needs ${megabytes(needed)} MB, and ${directory} has ` +
        `${megabytes(bavail * bsize)} MB free. Free some space, or set HF_HOME to a folder on another disk.`,
    );
  }

  #cutOff(error: HubUnreachable): Error {
    if (this.#bytes === 0) return error;
    return new Error(
      `The download of ${this.#title()} was cut off at ${megabytes(this.#bytes)} of ` +
        `${megabytes(this.#file.size)} MB (${error.reason}). Run the command again to go on from there.`,
      { cause: error },
    );
  }

  #report(done: number): void {
    const { name, size: total } = this.#file;
    if (done < total && done - this.#reported < PROGRESS_STEP_BYTES) return;
    this.#reported = done;
    this.#supervision.onProgress?.({ stage: `Downloading ${name}`, done, total, unit: 'bytes' });
  }

  #title(): string {
    return `${this.#file.name} of ${this.#file.id}`;
  }
}

function megabytes(bytes: number): string {
  return (bytes / 1e6).toFixed(1);
}

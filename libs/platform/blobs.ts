import { createReadStream } from 'node:fs';
import { mkdir, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { syncDirectory, writeFileAtomically } from '../foundation/atomic-file.js';
import { errorCode, explainWriteError } from '../foundation/errors.js';

/** No part starts with a dot, so no key leads out of the folder. */
const KEY = /^[\w-][\w.-]*(\/[\w-][\w.-]*)*$/;

/** None where the folder is missing. */
export async function namesIn(folder: string): Promise<string[]> {
  try {
    return await readdir(folder);
  } catch (error) {
    if (errorCode(error) === 'ENOENT') return [];
    throw error;
  }
}

/** Files too large for the database, under keys such as `adapters/ID/1.safetensors`. A blob is whole or absent. */
export class Blobs {
  constructor(private readonly folder: string) {}

  write(key: string, content: AsyncIterable<Uint8Array>): Promise<void> {
    return writeFileAtomically(this.localPath(key), content);
  }

  /** Turns a finished, synced file of the same disk into a blob. */
  async moveIn(key: string, file: string): Promise<void> {
    const path = this.localPath(key);
    try {
      await mkdir(dirname(path), { recursive: true });
      await rename(file, path);
      await syncDirectory(dirname(path));
    } catch (error) {
      throw explainWriteError(error, path);
    }
  }

  /** `end` is exclusive. */
  read(key: string, range?: { start: number; end: number }): AsyncIterable<Uint8Array> {
    if (range && range.end <= range.start) return Readable.from([]);
    return createReadStream(this.localPath(key), range && { start: range.start, end: range.end - 1 });
  }

  /** Where a child process can read the blob. */
  localPath(key: string): string {
    if (!KEY.test(key)) throw new Error(`${JSON.stringify(key)} is no blob key.`);
    return join(this.folder, key);
  }

  /** The names directly under `prefix`. */
  list(prefix: string): Promise<string[]> {
    return namesIn(this.localPath(prefix));
  }

  /** Removes the blob, or every blob under this prefix. */
  remove(key: string): Promise<void> {
    return rm(this.localPath(key), { recursive: true, force: true });
  }
}

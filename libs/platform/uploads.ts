import { createHash } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import type { Upload } from '../contracts/corpora.js';
import { describeLimit, MAX_FILE_BYTES } from '../formats/limits.js';
import type { InputFile } from '../formats/units.js';
import { errorCode, InputError } from '../foundation/errors.js';
import { newId } from '../store/rows.js';
import { Blobs } from './blobs.js';
import { isGone, THIS_PROCESS } from './holder.js';

const PREFIX = 'uploads';
const SCRATCH_ENDING = '.scratch';

/** Whether a key among the uploads is a file that is still arriving, or scratch that its process will remove. */
export function isInUse(key: string): boolean {
  return key.endsWith('.partial') || key.endsWith(SCRATCH_ENDING);
}

/** Files that wait to be read. Each is filed under the process that took it, so that leftovers can be told. */
@Injectable()
export class Uploads {
  constructor(private readonly blobs: Blobs) {}

  async receive(content: AsyncIterable<Uint8Array>): Promise<Upload> {
    const id = `${THIS_PROCESS}/${newId()}`;
    const digest = createHash('sha256');
    let bytes = 0;
    async function* measured(): AsyncIterable<Uint8Array> {
      for await (const chunk of content) {
        digest.update(chunk);
        bytes += chunk.length;
        if (bytes > MAX_FILE_BYTES) {
          throw new InputError(
            `The file is over the limit of ${describeLimit(MAX_FILE_BYTES)}. Split it, or pack it with gzip.`,
          );
        }
        yield chunk;
      }
    }
    await this.blobs.write(`${PREFIX}/${id}`, measured());
    return { id, digest: digest.digest('hex'), bytes };
  }

  /** Moves the upload to `key`, where it outlasts this process. One that is gone is reported when it is read. */
  async keep({ id }: Upload, key: string): Promise<void> {
    try {
      await this.blobs.moveIn(key, this.blobs.localPath(`${PREFIX}/${id}`));
    } catch (error) {
      if (errorCode(error) !== 'ENOENT') throw error;
    }
  }

  /** `key` is for an upload that was kept. */
  open({ id, bytes }: Upload, name: string, key = `${PREFIX}/${id}`): InputFile {
    const { blobs } = this;
    async function* read(range?: { start: number; end: number }): AsyncIterable<Uint8Array> {
      try {
        yield* blobs.read(key, range);
      } catch (error) {
        if (errorCode(error) !== 'ENOENT') throw error;
        throw new InputError(
          `The upload of ${name} is gone: an import, order or study has used it, or an erasure has removed it. Send the file again.`,
        );
      }
    }
    return { name, size: bytes, read };
  }

  remove({ id }: Upload): Promise<void> {
    return this.blobs.remove(`${PREFIX}/${id}`);
  }

  /** A prefix for blobs of passing use, which go with this process's uploads if it leaves them behind. */
  scratchPrefix(): string {
    return `${PREFIX}/${THIS_PROCESS}/${newId()}${SCRATCH_ENDING}`;
  }

  async removeThoseOfEndedProcesses(): Promise<void> {
    for (const holder of await this.blobs.list(PREFIX)) {
      if (isGone(holder)) await this.blobs.remove(`${PREFIX}/${holder}`);
    }
  }

  removeOwn(): Promise<void> {
    return this.blobs.remove(`${PREFIX}/${THIS_PROCESS}`);
  }
}

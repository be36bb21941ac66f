import { pipeline, Readable, type Transform } from 'node:stream';
import { createGunzip, createGzip } from 'node:zlib';
import { errorCode, errorMessage, InputError } from '../foundation/errors.js';
import { streamedFile } from './input-file.js';
import { describeLimit, FREE_UNPACKED_BYTES, MAX_UNPACK_RATIO, MAX_UNPACKED_BYTES } from './limits.js';
import type { InputFile } from './units.js';

/** What has come out of one of the user's files, through however many layers. */
interface Origin {
  file: InputFile;
  /** By the name of the archive that gave them, so that reading one twice counts once. */
  unpacked: Map<string, number>;
  total: number;
}

const origins = new WeakMap<InputFile, Origin>();

function originOf(file: InputFile): Origin {
  if (!origins.has(file)) origins.set(file, { file, unpacked: new Map(), total: 0 });
  return origins.get(file)!;
}

/** Makes whatever is unpacked from `inner` count against the limits of the file that `archive` came from. */
export function within(archive: InputFile, inner: InputFile): InputFile {
  origins.set(inner, originOf(archive));
  return inner;
}

export function isWithinArchive(file: InputFile): boolean {
  return originOf(file).file !== file;
}

/** Refuses an archive whose first `packed` bytes give too many. */
export function countUnpacked(archive: InputFile, packed: number, unpacked: number): void {
  const origin = originOf(archive);
  const before = origin.unpacked.get(archive.name) ?? 0;
  origin.unpacked.set(archive.name, Math.max(before, unpacked));
  origin.total += Math.max(0, unpacked - before);
  const allowance = (size = MAX_UNPACKED_BYTES) =>
    Math.min(MAX_UNPACKED_BYTES, Math.max(FREE_UNPACKED_BYTES, size * MAX_UNPACK_RATIO));
  if (unpacked <= allowance(packed) && origin.total <= allowance(origin.file.size)) return;
  const limit =
    origin.total > MAX_UNPACKED_BYTES
      ? describeLimit(MAX_UNPACKED_BYTES)
      : `${MAX_UNPACK_RATIO} times its size`;
  throw new InputError(
    `${origin.file.name} unpacks to more than ${limit}, which is the limit. If it is sound, unpack it yourself.`,
  );
}

/** Runs `bytes` through a zlib stream. Stopping early closes both. */
export async function* throughZlib(
  bytes: AsyncIterable<string | Uint8Array>,
  stream: Transform,
): AsyncIterable<Uint8Array> {
  // The pipeline passes any error on to `stream`, where the loop meets it.
  yield* pipeline(Readable.from(bytes, { objectMode: false }), stream, () => undefined);
}

/** Blames the file for a fault that zlib found in it. */
export function explainZlibError(error: unknown, name: string): unknown {
  return errorCode(error)?.startsWith('Z_') ? damaged(name, errorMessage(error)) : error;
}

export function damaged(name: string, cause: string): InputError {
  return new InputError(`${name} is damaged or cut short (${cause}). Get a new copy, or save it again.`);
}

/** What a gzip file holds, under the same name. */
export function gunzipped(file: InputFile): InputFile {
  async function* open(): AsyncIterable<Uint8Array> {
    const gunzip = createGunzip({ chunkSize: 64 * 1024 });
    let unpacked = 0;
    try {
      for await (const chunk of throughZlib(file.read(), gunzip)) {
        unpacked += chunk.length;
        countUnpacked(file, gunzip.bytesWritten, unpacked);
        yield chunk;
      }
    } catch (error) {
      throw explainZlibError(error, file.name);
    }
  }
  return within(file, streamedFile(file.name, undefined, open));
}

export function gzipped(content: AsyncIterable<string | Uint8Array>): AsyncIterable<Uint8Array> {
  return throughZlib(content, createGzip());
}

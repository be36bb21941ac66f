import { createReadStream, statSync } from 'node:fs';
import { InputError } from '../foundation/errors.js';
import { describeLimit, MAX_FILE_BYTES, MAX_HELD_BYTES } from './limits.js';
import type { InputFile } from './units.js';

const CHUNK_BYTES = 64 * 1024;

/** A pipe can be read only once, so its bytes are kept. */
export function localFile(path: string): InputFile {
  const stats = statSync(path);
  if (!stats.isFile()) {
    let held: Promise<InputFile> | undefined;
    return {
      name: path,
      async *read(range) {
        held ??= holdInMemory({ name: path, read: () => createReadStream(path) });
        yield* (await held).read(range);
      },
    };
  }
  checkFileSize(path, stats.size);
  return {
    name: path,
    size: stats.size,
    async *read(range) {
      if (range && range.end <= range.start) return;
      yield* createReadStream(path, range && { start: range.start, end: range.end - 1 });
    },
  };
}

export function memoryFile(name: string, content: Uint8Array | string): InputFile {
  const bytes = typeof content === 'string' ? Buffer.from(content) : content;
  return {
    name,
    size: bytes.length,
    async *read(range) {
      const part = range ? bytes.subarray(range.start, range.end) : bytes;
      for (let at = 0; at < part.length; at += CHUNK_BYTES) yield part.subarray(at, at + CHUNK_BYTES);
    },
  };
}

/** A file that can only be made from its start: reading a part of it passes over all that comes before. */
export function streamedFile(
  name: string,
  size: number | undefined,
  open: () => AsyncIterable<Uint8Array>,
): InputFile {
  async function* part(start: number, end: number): AsyncIterable<Uint8Array> {
    let at = 0;
    for await (const chunk of open()) {
      if (at + chunk.length > start) yield chunk.subarray(Math.max(0, start - at), end - at);
      at += chunk.length;
      if (at >= end) return;
    }
  }
  return { name, size, read: (range) => (range ? part(range.start, range.end) : open()) };
}

export async function holdInMemory(file: InputFile): Promise<InputFile> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of file.read()) {
    size += chunk.length;
    if (Math.max(size, file.size ?? 0) > MAX_HELD_BYTES) {
      throw new InputError(
        `${file.name} is larger than ${describeLimit(MAX_HELD_BYTES)}, the limit for a pipe or for an archive ` +
          'inside another. Save it as a file of its own.',
      );
    }
    chunks.push(chunk);
  }
  return memoryFile(file.name, Buffer.concat(chunks));
}

export function checkFileSize(name: string, size = 0): void {
  if (size <= MAX_FILE_BYTES) return;
  throw new InputError(
    `${name} is larger than ${describeLimit(MAX_FILE_BYTES)}, the limit for one file. Split it, or pack it with gzip.`,
  );
}

/** The first `count` bytes, or all of a shorter file. */
export async function readStart(file: InputFile, count: number): Promise<Buffer> {
  const chunks: Uint8Array[] = [];
  for await (const chunk of file.read({ start: 0, end: count })) chunks.push(chunk);
  return Buffer.concat(chunks);
}

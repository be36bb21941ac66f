import { createHash, randomUUID } from 'node:crypto';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { crc32 } from 'node:zlib';

const CHECKSUM_BYTES = 4;

/**
 * Bytes that can always be computed again. So an entry that is missing or damaged is a miss, and a folder
 * that is read-only or full only makes the next start slower. A checksum stands in for syncing.
 */
export class DerivedCache {
  constructor(private readonly directory: string) {}

  /** The result starts on an 8-byte boundary. */
  get(key: string): Uint8Array | undefined {
    try {
      const file = readFileSync(this.#path(key));
      const bytes = file.subarray(0, -CHECKSUM_BYTES);
      return crc32(bytes) === file.readUInt32LE(bytes.length) ? bytes : undefined;
    } catch {
      return undefined;
    }
  }

  set(key: string, ...parts: NodeJS.ArrayBufferView[]): void {
    const bytes = Buffer.concat([
      ...parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength)),
      new Uint8Array(CHECKSUM_BYTES),
    ]);
    bytes.writeUInt32LE(crc32(bytes.subarray(0, -CHECKSUM_BYTES)), bytes.length - CHECKSUM_BYTES);
    const partial = `${this.#path(key)}.${randomUUID()}.partial`;
    try {
      mkdirSync(this.directory, { recursive: true });
    } catch {
      return;
    }
    try {
      writeFileSync(partial, bytes);
      renameSync(partial, this.#path(key));
    } catch {
      rmSync(partial, { force: true });
    }
  }

  #path(key: string): string {
    return join(this.directory, createHash('sha256').update(key).digest('hex').slice(0, 32));
  }
}

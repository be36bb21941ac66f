import { createHash, type Hash } from 'node:crypto';
import { createReadStream } from 'node:fs';

/** The hub names a large (LFS) file by its SHA-256, and any other by its git blob id. */
export function isChecksum(text: string): boolean {
  return /^([0-9a-f]{40}|[0-9a-f]{64})$/.test(text);
}

export async function matchesChecksum(
  path: string,
  { checksum, size }: { checksum: string; size: number },
  signal?: AbortSignal,
): Promise<boolean> {
  const hash = checksum.length === 64 ? createHash('sha256') : createHash('sha1').update(`blob ${size}\0`);
  return (await digestFile(hash, path, signal)) === checksum;
}

export async function digestFile(hash: Hash, path: string, signal?: AbortSignal): Promise<string> {
  for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) {
    signal?.throwIfAborted();
    hash.update(chunk as Buffer);
  }
  return hash.digest('hex');
}

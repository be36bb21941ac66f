import { crc32 } from 'node:zlib';
import type { Shard } from './shard.js';

/** Raise it when the layout or the hashes change. */
const FORMAT = 1;

/** The widest first, so that each array starts at a multiple of its element's size. */
const ARRAYS = {
  keys: Float64Array,
  precedences: Float64Array,
  positions: Uint32Array,
  signatures: Int32Array,
  wordStarts: Uint32Array,
  words: Int32Array,
  vocabulary: Int32Array,
  postingStarts: Uint32Array,
  postings: Uint16Array,
  byKey: Uint16Array,
} satisfies Record<keyof Shard, unknown>;
const NAMES = Object.keys(ARRAYS) as (keyof Shard)[];

/** 32-bit numbers in the machine's byte order: a CRC of all that follows it, the format, and each array's length. */
const HEADER_BYTES = 4 * (2 + NAMES.length);

export function encodeShard(shard: Shard): Uint8Array {
  const header = Uint32Array.of(0, FORMAT, ...NAMES.map((name) => shard[name].length));
  const parts = [header, ...NAMES.map((name) => shard[name])];
  const bytes = Buffer.concat(
    parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength)),
  );
  bytes.writeUInt32LE(crc32(bytes.subarray(4)));
  return bytes;
}

/** Undefined for bytes that are damaged or of another format. The shard shares their memory where it can. */
export function decodeShard(bytes: Buffer): Shard | undefined {
  if (bytes.length < HEADER_BYTES || bytes.readUInt32LE() !== crc32(bytes.subarray(4))) return undefined;
  const { buffer, byteOffset } = bytes.byteOffset % 8 === 0 ? bytes : new Uint8Array(bytes);
  const [, format, ...lengths] = new Uint32Array(buffer, byteOffset, HEADER_BYTES / 4);
  if (format !== FORMAT) return undefined;
  let offset = byteOffset + HEADER_BYTES;
  const arrays = NAMES.map((name, index) => {
    const array = new ARRAYS[name](buffer as ArrayBuffer, offset, lengths[index]);
    offset += array.byteLength;
    return [name, array];
  });
  return Object.fromEntries(arrays) as Shard;
}

export function shardBytes(shard: Shard): number {
  return NAMES.reduce((sum, name) => sum + shard[name].byteLength, 0);
}

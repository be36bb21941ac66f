import type { InputFile } from './units.js';

/** The first `count` bytes, or all of a shorter file, one character each: for finding a declared encoding. */
export async function leadingBytes(file: InputFile, count: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let length = 0;
  for await (const chunk of file.read()) {
    chunks.push(chunk);
    length += chunk.length;
    if (length >= count) break;
  }
  return Buffer.concat(chunks, Math.min(length, count)).toString('latin1');
}

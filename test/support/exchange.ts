import { streamedFile } from '../../libs/formats/input-file.js';
import type { InputFile, Reader, ReadOptions, Unit } from '../../libs/formats/units.js';

/** A file that comes in chunks of `size` bytes, to put a boundary inside every tag, reference and character. */
export function choppedFile(name: string, content: string | Uint8Array, size = 65_536): InputFile {
  const bytes = Buffer.from(content);
  return streamedFile(name, bytes.length, async function* () {
    for (let at = 0; at < bytes.length; at += size) yield bytes.subarray(at, at + size);
  });
}

export async function unitsIn(
  reader: Reader,
  content: string | Uint8Array,
  options: Partial<ReadOptions> = {},
  chunkSize?: number,
): Promise<Unit[]> {
  const units: Unit[] = [];
  for await (const batch of reader(choppedFile('sample', content, chunkSize), {
    shape: 'pairs',
    ...options,
  })) {
    units.push(...batch);
  }
  return units;
}

/** Each unit's texts or, if it or one of them is skipped, the reason. */
export function outcomes(units: readonly Unit[]): (string | string[])[] {
  return units.map(({ skip, variants }) => {
    return (
      (skip ?? variants.find((variant) => variant.skip)?.skip)?.reason ?? variants.map(({ text }) => text)
    );
  });
}

export async function bytesOf(chunks: AsyncIterable<string | Uint8Array>): Promise<Buffer> {
  const all: Buffer[] = [];
  for await (const chunk of chunks) all.push(Buffer.from(chunk));
  return Buffer.concat(all);
}

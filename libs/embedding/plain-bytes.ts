import { readStart } from '../formats/input-file.js';
import type { InputFile } from '../formats/units.js';
import { gunzipped } from '../formats/unpacking.js';
import type { Supervision } from '../foundation/progress.js';

const GZIP = Buffer.from([0x1f, 0x8b]);

/** What the file holds, unpacked if it is gzipped. Reading it whole reports progress, and stops when aborted. */
export async function plainBytes(
  file: InputFile,
  stage: string,
  { signal, onProgress }: Supervision,
): Promise<InputFile> {
  async function* watched(): AsyncIterable<Uint8Array> {
    let done = 0;
    for await (const chunk of file.read()) {
      signal?.throwIfAborted();
      done += chunk.length;
      onProgress?.({ stage, done, total: file.size ?? done, unit: 'bytes' });
      yield chunk;
    }
  }
  const supervised: InputFile = { ...file, read: (range) => (range ? file.read(range) : watched()) };
  return GZIP.equals(await readStart(file, GZIP.length)) ? gunzipped(supervised) : supervised;
}

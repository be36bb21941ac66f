import { buffer } from 'node:stream/consumers';
import { Readable } from 'node:stream';
import { memoryFile } from '../../libs/formats/input-file.js';
import { readRows } from '../../libs/formats/read.js';
import type { FoundRow, ReadOptions, Row, Writer } from '../../libs/formats/units.js';
import { writerFor } from '../../libs/formats/write.js';
import { writeZip } from '../../libs/formats/zip.js';

export type Files = Record<string, string | Uint8Array>;

/** Every row of some files, read as pairs unless `options` says otherwise. */
export async function rowsIn(files: Files, options: Partial<ReadOptions> = {}): Promise<FoundRow[]> {
  const inputs = Object.entries(files).map(([name, content]) => memoryFile(name, content));
  const rows: FoundRow[] = [];
  for await (const batch of readRows(inputs, { shape: 'pairs', ...options }))
    for (const row of batch) rows.push(row);
  return rows;
}

/** Each row as `source=target`, or as its line and the reason why it was skipped. */
export async function pairsIn(files: Files, options?: Partial<ReadOptions>): Promise<string[]> {
  const rows = await rowsIn(files, options);
  return rows.map(({ source, target, line, skip }) =>
    skip ? `${line}: ${skip.reason}` : `${source}=${target}`,
  );
}

export function written(
  name: string,
  rows: Row[],
  { format, ...options }: Partial<Parameters<Writer>[1]> & { format?: string } = {},
): Promise<Buffer> {
  return buffer(
    writerFor(name, format)(Readable.from([rows]), { from: 'en', to: 'de', shape: 'pairs', ...options }),
  );
}

export function zipped(files: Files): Promise<Buffer> {
  return buffer(writeZip(Object.entries(files).map(([path, content]) => ({ path, content: [content] }))));
}

import type { Pair } from '../foundation/pairs.js';
import { readLines } from './lines.js';
import { withoutMarkers, type Codes } from './markers.js';
import type { Writer } from './units.js';

/** Pairs from a file that is known to be two plain columns, as the shipped ones are. A user's goes to `readRows`. */
export async function* readTsv(bytes: AsyncIterable<Uint8Array>, name: string): AsyncIterable<Pair> {
  for await (const line of readLines(bytes, name)) {
    const [source = '', target = ''] = line.split('\t');
    if (line !== '') yield { source, target };
  }
}

/** Two plain columns with no header. A term that is not simply preferred has its status in a third. */
export const writeTsv: Writer = async function* (batches, { shape }) {
  for await (const rows of batches) {
    let text = '';
    for (const { source, target, sourceCodes, targetCodes, status = 'preferred' } of rows) {
      const third = shape === 'terms' && status !== 'preferred' ? `\t${status}` : '';
      text += `${oneLine(source, sourceCodes)}\t${oneLine(target, targetCodes)}${third}\n`;
    }
    yield text;
  }
};

/** One language, a segment a line: the target of target text, else the source. */
export const writeText: Writer = async function* (batches, { shape }) {
  for await (const rows of batches) {
    const texts = rows.map((row) =>
      shape === 'target' ? oneLine(row.target, row.targetCodes) : oneLine(row.source, row.sourceCodes),
    );
    yield texts.map((text) => `${text}\n`).join('');
  }
};

/** These formats cannot hold a tab or a line break in a text, so each becomes a space. */
function oneLine(text: string, codes?: Codes): string {
  return withoutMarkers(text, codes).replaceAll(/\r\n|[\t-\r\u0085\u2028\u2029]/g, ' ');
}

import { InputError } from '../foundation/errors.js';
import type { Pair } from '../foundation/pairs.js';
import { headerKind } from './header.js';
import { readLines } from './lines.js';

export interface TsvRow extends Pair {
  /** Counted from 1. */
  line: number;
}

/** Fewer rows than this could all be quotations. */
const MIN_QUOTED_PAIRS = 5;
const LAYOUT = 'Each row must hold the source text, one tab, and its translation.';

/**
 * Pairs from two tab-separated columns. There is no quoting: a `"` is plain text. Blank rows and a
 * `source`/`target` header are passed over. Cells come as they are, so either may be empty.
 */
export async function* readTsv(bytes: AsyncIterable<Uint8Array>, name: string): AsyncIterable<TsvRow> {
  let line = 0;
  let [pairs, quoted] = [0, 0];
  for await (const text of readLines(bytes, name)) {
    // Spreadsheets on macOS end rows with a bare CR.
    for (const row of text.split('\r')) {
      line++;
      if (row.trim() === '') continue;
      const pair = parseRow(row, `${name}, line ${line}`);
      if (pairs === 0 && isPlainHeader(pair, `${name}, line ${line}`)) continue;
      pairs++;
      if (isQuoted(pair.source) && isQuoted(pair.target)) quoted++;
      yield { line, ...pair };
    }
  }
  if (pairs === 0) throw new InputError(`${name} is empty: it holds no pairs. ${LAYOUT}`);
  if (quoted === pairs && pairs >= MIN_QUOTED_PAIRS) {
    throw new InputError(
      `${name}, lines 1 to ${line}: every cell is in double quotes, which would be learned as text. ` +
        'Save the file without quoting.',
    );
  }
}

/** One line for each pair. The format cannot hold a tab or a line break in a text, so each becomes a space. */
export async function* writeTsv(pairs: Iterable<Pair> | AsyncIterable<Pair>): AsyncIterable<string> {
  for await (const { source, target } of pairs) yield `${toCell(source)}\t${toCell(target)}\n`;
}

function isQuoted(cell: string): boolean {
  return cell.startsWith('"') && cell.endsWith('"');
}

function toCell(text: string): string {
  return text.replaceAll(/\r\n|[\t-\r\u0085\u2028\u2029]/g, ' ');
}

function parseRow(row: string, place: string): Pair {
  const [source = '', target, ...rest] = row.split('\t');
  if (target === undefined) {
    throw new InputError(
      `${place}: found one column, expected two. ${LAYOUT} ` +
        'Mend or remove the row; a file with commas or semicolons must be saved as tab-separated text.',
    );
  }
  const extra = rest.findLastIndex((cell) => cell.trim() !== '') + 1;
  if (extra > 0) {
    throw new InputError(
      `${place}: found ${2 + extra} columns, expected two. ${LAYOUT} ` +
        'Remove the other columns, and any tab inside a text.',
    );
  }
  return { source, target };
}

/** Refuses a header that leaves the order of the columns in doubt. */
function isPlainHeader({ source, target }: Pair, place: string): boolean {
  const kind = headerKind(source, target);
  if (kind !== 'other') return kind === 'source-target';
  throw new InputError(
    `${place}: ${JSON.stringify(source)} and ${JSON.stringify(target)} look like column names. ` +
      'Remove this row, and check that the source text is in the first column.',
  );
}

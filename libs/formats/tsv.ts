import { InputError } from '../foundation/errors.js';
import type { Pair } from '../foundation/pairs.js';
import { headerKind } from './header.js';
import { readRows, unwrap, type Quoting } from './rows.js';

export interface TsvRow extends Pair {
  /** Counted from 1. */
  line: number;
}

const LAYOUT = 'Each row must hold the source text, one tab, and its translation.';

/**
 * Pairs from two tab-separated columns; for a user's file, `quoting` comes from `findQuoting`. Blank rows and a
 * `source`/`target` header are passed over. Cells are not trimmed, and either may be empty.
 */
export async function* readTsv(
  bytes: AsyncIterable<Uint8Array>,
  name: string,
  quoting: Quoting = 'none',
): AsyncIterable<TsvRow> {
  let pairs = 0;
  for await (const { line, cells } of readRows(bytes, name, quoting)) {
    const texts = quoting === 'none' ? cells : cells.map(unwrap);
    if (texts.every((text) => text.trim() === '')) continue;
    const pair = toPair(texts, `${name}, line ${line}`);
    if (pairs === 0 && isPlainHeader(pair, `${name}, line ${line}`)) continue;
    pairs++;
    yield { line, ...pair };
  }
  if (pairs === 0) throw new InputError(`${name} is empty: it holds no pairs. ${LAYOUT}`);
}

/** One line for each pair. The format cannot hold a tab or a line break in a text, so each becomes a space. */
export async function* writeTsv(pairs: Iterable<Pair> | AsyncIterable<Pair>): AsyncIterable<string> {
  for await (const { source, target } of pairs) yield `${toCell(source)}\t${toCell(target)}\n`;
}

function toCell(text: string): string {
  return text.replaceAll(/\r\n|[\t-\r\u0085\u2028\u2029]/g, ' ');
}

function toPair([source = '', target, ...rest]: string[], place: string): Pair {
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

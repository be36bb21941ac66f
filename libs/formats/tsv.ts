import { InputError } from '../foundation/errors.js';
import type { Languages, Pair } from '../foundation/pairs.js';
import { columnOrder } from './header.js';
import { readRows, unwrap, type Quoting } from './rows.js';

export interface TsvRow extends Pair {
  /** Counted from 1. */
  line: number;
}

const LAYOUT = 'Each row must hold the source text, one tab, and its translation.';

export interface TsvOptions {
  /** For a user's file, from `findQuoting`. */
  quoting?: Quoting;
  /** What a header that names languages is compared with. */
  languages?: Partial<Languages>;
}

/**
 * Pairs from two tab-separated columns: source then target, unless a header says otherwise. Blank rows are
 * passed over. Cells are not trimmed, and either may be empty.
 */
export async function* readTsv(
  bytes: AsyncIterable<Uint8Array>,
  name: string,
  { quoting = 'none', languages = {} }: TsvOptions = {},
): AsyncIterable<TsvRow> {
  let [isEmpty, isTop, isReversed] = [true, true, false];
  for await (const { line, cells } of readRows(bytes, name, quoting)) {
    const texts = quoting === 'none' ? cells : cells.map(unwrap);
    if (texts.every(isBlank)) continue;
    const pair = toPair(texts, `${name}, line ${line}`);
    // A title above the header fills one cell only.
    if (isTop && !isBlank(pair.source) && !isBlank(pair.target)) {
      isTop = false;
      const order = columnOrder(pair, languages);
      if (order === 'unknown') throw otherLanguages(pair, `${name}, line ${line}`);
      isReversed = order === 'target-source';
      if (order) continue;
    }
    isEmpty = false;
    yield isReversed ? { line, source: pair.target, target: pair.source } : { line, ...pair };
  }
  if (isEmpty) throw new InputError(`${name} is empty: it holds no pairs. ${LAYOUT}`);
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
  const extra = rest.findLastIndex((cell) => !isBlank(cell)) + 1;
  if (extra > 0) {
    throw new InputError(
      `${place}: found ${2 + extra} columns, expected two. ${LAYOUT} ` +
        'Remove the other columns, and any tab inside a text.',
    );
  }
  return { source, target };
}

function isBlank(cell: string): boolean {
  return cell.trim() === '';
}

function otherLanguages({ source, target }: Pair, place: string): InputError {
  return new InputError(
    `${place}: ${JSON.stringify(source)} and ${JSON.stringify(target)} look like column names, but not those ` +
      'of the languages asked for. Check --from and --to, or remove this row.',
  );
}

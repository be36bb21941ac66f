import { MAX_LINE_BYTES, readLines } from './lines.js';

export interface Row {
  /** Where the row starts, counted from 1. */
  line: number;
  /** As they are written, with any quotes. */
  cells: string[];
}

/** `none`: a `"` is plain text. `spreadsheet`: quotes wrap a cell, and those inside it are doubled. */
export type Quoting = 'none' | 'spreadsheet';

/** Fewer wrapped cells than this could all be quotations. */
const MIN_WRAPPED_CELLS = 10;

/** Which cells a program wraps even when they hold no quote: all, or those with the locale's list separator. */
const WRAPPING_HABITS: readonly ((cell: string) => boolean)[] = [
  () => true,
  (cell) => cell.includes(','),
  (cell) => cell.includes(';'),
];

/** The rows of tab-separated text, blank ones included. Only a wrapped cell can hold a line break. */
export async function* readRows(
  bytes: AsyncIterable<Uint8Array>,
  name: string,
  quoting: Quoting,
): AsyncIterable<Row> {
  let line = 0;
  let open: { line: number; text: string } | undefined;
  for await (const physical of readLines(bytes, name)) {
    // Spreadsheets on macOS end rows with a bare CR.
    for (const text of physical.split('\r')) {
      line++;
      const row = open ? { line: open.line, text: `${open.text}\n${text}` } : { line, text };
      const flips = quoting === 'spreadsheet' && text.split('"').length % 2 === 0;
      const isOpen = flips !== (open !== undefined);
      open = isOpen && row.text.length <= MAX_LINE_BYTES ? row : undefined;
      if (!open) yield { line: row.line, cells: row.text.split('\t') };
    }
  }
  if (open) yield { line: open.line, cells: open.text.split('\t') };
}

/**
 * Text may itself start and end with a quote, so only the whole file can tell. It is a spreadsheet's when no
 * quote breaks that form, and something speaks for it: a doubled quote, a line break inside a cell, or a habit
 * of wrapping that every cell follows.
 */
export async function findQuoting(bytes: AsyncIterable<Uint8Array>, name: string): Promise<Quoting> {
  let habits = WRAPPING_HABITS;
  let wrapped = 0;
  let hasEscape = false;
  for await (const { cells } of readRows(bytes, name, 'spreadsheet')) {
    for (const [column, cell] of cells.entries()) {
      if (cell === '') continue;
      const isQuoted = cell.includes('"');
      // Two plain rows, joined at a quotation that runs from one into the next, have a third column.
      if ((isQuoted && !isWrapped(cell)) || (column > 1 && unwrap(cell).trim() !== '')) return 'none';
      if (isQuoted) wrapped++;
      hasEscape ||= isQuoted && /["\n]/.test(unwrap(cell));
      if (cell !== '""') habits = habits.filter((wraps) => wraps(cell) === isQuoted);
    }
  }
  return hasEscape || (habits.length > 0 && wrapped >= MIN_WRAPPED_CELLS) ? 'spreadsheet' : 'none';
}

/** The text of a cell that a spreadsheet wrote. */
export function unwrap(cell: string): string {
  return isWrapped(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell;
}

function isWrapped(cell: string): boolean {
  const hasEnds = cell.length > 1 && cell.startsWith('"') && cell.endsWith('"');
  return hasEnds && !cell.slice(1, -1).replaceAll('""', '').includes('"');
}

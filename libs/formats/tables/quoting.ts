import { decodeText } from '../decode.js';
import type { InputFile } from '../units.js';
import { RecordParser, type TableRecord } from './records.js';

/** Which cells a program wraps even when they hold no quote, and how many of them are too many to be quotations. */
const WRAPPING_HABITS: readonly { wraps: (cell: string) => boolean; enough: number }[] = [
  { wraps: () => true, enough: 4 },
  { wraps: (cell) => Number.isNaN(Number(cell)), enough: 4 },
  { wraps: (cell) => cell.includes(','), enough: 10 },
  { wraps: (cell) => cell.includes(';'), enough: 10 },
];

/**
 * Whether tab-separated text is quoted as spreadsheets do it. Text may itself start and end with a quote, so only
 * the whole file can tell. It is when no quote breaks that form, and something speaks for it: a doubled quote, a
 * line break or tab inside a cell, or a habit of wrapping that every cell follows.
 */
export async function isSpreadsheetQuoted(
  file: InputFile,
  delimiter: string,
  encoding?: string,
): Promise<boolean> {
  const parser = new RecordParser(file.name, { delimiter, isQuoted: true });
  const evidence = new Evidence();
  for await (const chunk of decodeText(file, encoding))
    if (!evidence.weigh(parser.write(chunk))) return false;
  return evidence.weigh(parser.write('', true)) && evidence.speaksForQuoting();
}

class Evidence {
  private habits = WRAPPING_HABITS;
  private wrapped = 0;
  private hasEscape = false;
  /** Of the narrowest row that has two cells or more on one line. */
  private rowWidth = Infinity;
  /** The most cells that every line of one joined row would have, were its quotes plain text. */
  private joinedWidth = 0;

  /** False once a quote breaks the form. */
  weigh(records: TableRecord[]): boolean {
    for (const { cells, wrapped = [] } of records) {
      for (const [column, cell] of cells.entries()) {
        if (cell === '') continue;
        const isWrapped = wrapped.includes(column);
        if (!isWrapped && cell.includes('"')) return false;
        if (isWrapped) this.wrapped++;
        this.hasEscape ||= isWrapped && (/["\r\n]/.test(cell) || (cells.length > 1 && cell.includes('\t')));
        if (this.habits.length > 0)
          this.habits = this.habits.filter(({ wraps }) => wraps(cell) === isWrapped);
      }
      const lines = wrapped.length > 0 ? cells.join('\t').split(/[\r\n]+/) : [];
      if (lines.length > 1) {
        const width = lines.reduce((least, line) => Math.min(least, line.split('\t').length), Infinity);
        this.joinedWidth = Math.max(this.joinedWidth, width);
      } else if (cells.length > 1) this.rowWidth = Math.min(this.rowWidth, cells.length);
    }
    return true;
  }

  speaksForQuoting(): boolean {
    // Whole plain rows, joined only by a quotation that runs from one into the next.
    if (this.joinedWidth >= (this.rowWidth === Infinity ? 2 : this.rowWidth)) return false;
    return this.hasEscape || this.habits.some(({ enough }) => this.wrapped >= enough);
  }
}

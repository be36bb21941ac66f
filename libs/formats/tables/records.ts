import { InputError } from '../../foundation/errors.js';
import { describeLimit, MAX_COLUMNS, MAX_RECORD_LENGTH } from '../limits.js';

/** One row of a table. */
export interface TableRecord {
  /** Where it starts, counted from 1. */
  line: number;
  cells: string[];
  /** The columns of the cells that were wrapped in quotes. */
  wrapped?: number[];
  /** Why a cell cannot be trusted, by its column. */
  faults?: Map<number, string>;
}

export interface Dialect {
  /** One character; LF for a table of one column. */
  delimiter: string;
  /** Quotes may wrap a cell, with those inside it doubled. Otherwise a `"` is plain text. */
  isQuoted: boolean;
  /** Spaces follow each delimiter, as when a table is typed. */
  isPadded?: boolean;
}

const [QUOTE, SPACE, LF, CR] = [0x22, 0x20, 0x0a, 0x0d];
const LINE_BREAK = /\r\n?|\n/g;
const MORE_NEEDED = -2;
const NOT_WRAPPED = -1;

export function isBlank(cell: string | undefined): boolean {
  return cell === undefined || cell.trim() === '';
}

/**
 * Cuts delimited text into records, leaving out blank ones. Unlike a strict CSV parser it finds its way again after
 * a quote that is never closed, so that one bad row costs one row.
 */
export class RecordParser {
  private text = '';
  private at = 0;
  private line = 1;
  /** A record that is still open is parsed again only when its text has doubled, to keep the work linear. */
  private retryLength = 0;
  private isLast = false;
  private readonly cellEnd: RegExp;

  constructor(
    private readonly name: string,
    readonly dialect: Dialect,
  ) {
    this.cellEnd = new RegExp(
      `[\\r\\n\\u${dialect.delimiter.charCodeAt(0).toString(16).padStart(4, '0')}]`,
      'g',
    );
  }

  write(chunk: string, isLast = false): TableRecord[] {
    this.text += chunk;
    this.isLast = isLast;
    if (!isLast && this.text.length < this.retryLength) return [];
    const records: TableRecord[] = [];
    let start = 0;
    for (this.at = 0; start < this.text.length; start = this.at) {
      const record = this.readRecord();
      if (!record) break;
      if (record.faults || !record.cells.every(isBlank)) records.push(record);
    }
    this.text = this.text.slice(start);
    this.retryLength = Math.min(this.text.length * 2, MAX_RECORD_LENGTH + 1);
    if (this.text.length <= MAX_RECORD_LENGTH) return records;
    throw new InputError(
      `${this.name}, line ${this.line}: the row is longer than ${describeLimit(MAX_RECORD_LENGTH)}. ` +
        'Look there for a quote that is never closed, and check that this is a table.',
    );
  }

  /** Undefined where the text ends before the record is sure to. */
  private readRecord(): TableRecord | undefined {
    const { text } = this;
    const record: TableRecord = { line: this.line, cells: [] };
    let breaks = 1;
    for (;;) {
      const column = record.cells.length;
      const cell = this.readCell(record);
      if (cell === undefined) return undefined;
      if (record.wrapped?.at(-1) === column) breaks += cell.match(LINE_BREAK)?.length ?? 0;
      if (column < MAX_COLUMNS) record.cells.push(cell);
      else if (!isBlank(cell))
        record.faults ??= new Map([[0, `the row has more than ${MAX_COLUMNS} columns`]]);
      const end = text.charCodeAt(this.at++);
      if (!this.isLast && (this.at > text.length || (end === CR && this.at === text.length)))
        return undefined;
      if (end === CR && text.charCodeAt(this.at) === LF) this.at++;
      if (end === CR || end === LF || this.at > text.length) break;
    }
    this.line += breaks;
    return record;
  }

  private readCell(record: TableRecord): string | undefined {
    const { text, dialect } = this;
    const column = record.cells.length;
    let start = this.at;
    if (dialect.isPadded && column > 0) while (text.charCodeAt(start) === SPACE) start++;
    const opensQuote = dialect.isQuoted && text.charCodeAt(start) === QUOTE;
    const close = opensQuote ? this.closingQuote(start) : NOT_WRAPPED;
    if (close === MORE_NEEDED) return undefined;
    if (close !== NOT_WRAPPED) {
      (record.wrapped ??= []).push(column);
      return text.slice(start + 1, close).replaceAll('""', '"');
    }
    this.moveToCellEnd(start);
    const cell = text.slice(start, this.at);
    if (opensQuote && cell.split('"').length % 2 === 0)
      record.faults ??= new Map([[0, 'a quote is not closed where its cell ends']]);
    return cell;
  }

  /** Moves to the end of the cell if a quote closes it. */
  private closingQuote(start: number): number {
    const { text } = this;
    let close = text.indexOf('"', start + 1);
    while (close >= 0 && text.charCodeAt(close + 1) === QUOTE) close = text.indexOf('"', close + 2);
    if (close < 0) return this.isLast ? NOT_WRAPPED : MORE_NEEDED;
    this.moveToCellEnd(close + 1);
    if (this.at === text.length && !this.isLast) return MORE_NEEDED;
    return this.at === close + 1 || isBlank(text.slice(close + 1, this.at)) ? close : NOT_WRAPPED;
  }

  private moveToCellEnd(from: number): void {
    this.cellEnd.lastIndex = from;
    this.at = this.cellEnd.test(this.text) ? this.cellEnd.lastIndex - 1 : this.text.length;
  }
}

/** The number of cells that most records have; of two as common, the smaller. One cell counts only if all have it. */
export function usualWidth(records: readonly TableRecord[]): number {
  const counts = new Map<number, number>();
  for (const { cells } of records)
    if (cells.length > 1) counts.set(cells.length, (counts.get(cells.length) ?? 0) + 1);
  return [...counts].toSorted((a, b) => b[1] - a[1] || a[0] - b[0])[0]?.[0] ?? 1;
}

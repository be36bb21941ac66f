import { InputError } from '../../foundation/errors.js';
import { withFullFirstBatch } from '../batches.js';
import { decodeText, readOpening } from '../decode.js';
import type { InputFile, Reader, ReadOptions } from '../units.js';
import { unguard } from './formula-guard.js';
import { findLayout, SAMPLE_ROWS, type Layout } from './layout.js';
import { findHeader } from './header.js';
import { isSpreadsheetQuoted } from './quoting.js';
import { RecordParser, usualWidth, type Dialect, type TableRecord } from './records.js';
import { unitsOf } from './table-units.js';

const DELIMITERS = ['\t', ',', ';', '|'];
const ONE_COLUMN = '\n';

/** Excel's way of naming the delimiter, on a line of its own. */
const SEPARATOR_LINE = /^"?sep=([^\r\n])"?[,;\t]*(?:[\r\n]|$)/i;

/** Reads CSV and TSV, told apart by `options.format`. */
export const readDelimited: Reader = async function* (file, options) {
  let layout: Layout | undefined;
  for await (const records of withFullFirstBatch(readRecords(file, options), SAMPLE_ROWS)) {
    if (records.length === 0) continue;
    layout ??= findLayout(file.name, records, options);
    yield unitsOf(records, layout, options.shape);
  }
};

async function* readRecords(file: InputFile, options: ReadOptions): AsyncIterable<TableRecord[]> {
  const { encoding, format } = options;
  const opening = await readOpening(file, encoding);
  const stated = SEPARATOR_LINE.exec(opening)?.[1];
  const delimiter = checked(options.delimiter) ?? stated ?? findDelimiter(file.name, opening, options);
  const parser = new RecordParser(file.name, dialectOf(file.name, opening, delimiter));
  const isCsv = format === 'csv';
  let isInDoubt = delimiter === '\t' || (delimiter === ONE_COLUMN && !isCsv);
  const finish = (records: TableRecord[]) => {
    if (isCsv) for (const record of records) record.cells = record.cells.map(unguard);
    return stated && records[0]?.line === 1 ? records.slice(1) : records;
  };
  for await (const chunk of decodeText(file, encoding)) {
    if (isInDoubt && chunk.includes('"')) {
      parser.dialect.isQuoted = await isSpreadsheetQuoted(file, delimiter, encoding);
      isInDoubt = false;
    }
    yield finish(parser.write(chunk));
  }
  yield finish(parser.write('', true));
}

function checked(delimiter: string | undefined): string | undefined {
  if (delimiter === undefined || (delimiter.length === 1 && !/["\r\n]/.test(delimiter))) return delimiter;
  throw new InputError(
    `${JSON.stringify(delimiter)} cannot be a delimiter. Give one character, such as ; or a tab.`,
  );
}

function sample(name: string, opening: string, dialect: Dialect): TableRecord[] {
  return new RecordParser(name, dialect).write(opening, true).slice(0, SAMPLE_ROWS);
}

function dialectOf(name: string, opening: string, delimiter: string): Dialect {
  const plain = { delimiter, isQuoted: true };
  if (delimiter === '\t') return plain;
  const bare = sample(name, opening, plain).filter(({ cells, wrapped }) => cells[1] && !wrapped?.includes(1));
  const padded = bare.filter(({ cells }) => cells[1]!.startsWith(' '));
  return { ...plain, isPadded: padded.length * 2 > bare.length };
}

/** The delimiter under which a header appears, else the one that cuts most rows into the same number of cells. */
function findDelimiter(name: string, opening: string, options: ReadOptions): string {
  const trials = DELIMITERS.filter((delimiter) => opening.includes(delimiter)).map((delimiter) => {
    const dialect = { ...dialectOf(name, opening, delimiter), isQuoted: delimiter !== '\t' };
    const records = sample(name, opening, dialect);
    const header = findHeader(records, options);
    const hasHeader = header !== undefined && header.record.cells.length > 1;
    return { delimiter, fit: hasHeader ? 2 : fitOf(records, dialect) };
  });
  const tab = trials.find(({ delimiter }) => delimiter === '\t');
  if (tab && options.format === 'tsv') return '\t';
  const [best, second] = trials.toSorted((a, b) => b.fit - a.fit);
  const needsTwo = options.format === 'csv' && (options.shape === 'pairs' || options.columns !== undefined);
  // In a TSV of one column, commas are text unless a header says otherwise.
  const isList =
    options.format === 'tsv' && options.shape !== 'pairs' && options.shape !== 'terms' && !options.columns;
  if (!best || best.fit <= (needsTwo ? 0 : isList ? 1 : 0.5))
    return options.format === 'tsv' ? '\t' : ONE_COLUMN;
  if (best.fit !== second?.fit || best === tab) return best.delimiter;
  throw new InputError(
    `${name}: both "${best.delimiter}" and "${second.delimiter}" could be what parts its cells. ` +
      'Name the right one with --delimiter.',
  );
}

/** From 0 to 1. A comma or semicolon with a space after it is more likely punctuation, and counts half. */
function fitOf(records: TableRecord[], { delimiter, isPadded }: Dialect): number {
  const width = usualWidth(records);
  let fit = 0;
  for (const { cells, wrapped = [], faults } of records) {
    if (width < 2 || cells.length !== width || faults) continue;
    const isSpaced = cells.some(
      (cell, column) => column > 0 && cell.startsWith(' ') && !wrapped.includes(column),
    );
    fit += delimiter !== '\t' && (isPadded || isSpaced) ? 0.5 : 1;
  }
  return fit / Math.max(1, records.length);
}

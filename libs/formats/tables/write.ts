import { primaryLanguage } from '../../foundation/pairs.js';
import { withFullFirstBatch } from '../batches.js';
import { withoutMarkers } from '../markers.js';
import type { Row, Writer } from '../units.js';
import { nameOfColumn } from './column-names.js';
import { guard } from './formula-guard.js';

interface Column {
  title: string;
  cell(row: Row): string | undefined;
}

/** A table this short gets only the columns that it fills. A longer one gets all, since it is written as it comes. */
const SHORT_TABLE_ROWS = 20_000;

/** The cells of a header and then of each row, in batches. */
export type Table = AsyncIterable<string[][]>;

export const writeCsv: Writer = (rows, options) => delimitedOf(tableOf(rows, options), ',');

/** For a spreadsheet: Excel takes the text for UTF-8 only after a byte-order mark. */
export async function* delimitedOf(table: Table, delimiter: ',' | '\t'): AsyncIterable<string> {
  yield '\uFEFF';
  for await (const records of table)
    yield records
      .map((cells) => `${cells.map((text) => cellOf(text, delimiter)).join(delimiter)}\r\n`)
      .join('');
}

/** CSV quotes whatever a reader might take for the delimiter. TSV is also cut at tabs by scripts that know no quotes. */
const NEEDS_QUOTES = { ',': /[",;|\t\r\n]|^ | $/, '\t': /["\t\r\n]/ };

function cellOf(text: string, delimiter: ',' | '\t'): string {
  const cell = guard(text);
  return NEEDS_QUOTES[delimiter].test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

/** A cell cannot hold inline codes, so they are left out. */
export async function* tableOf(...[batches, { from, to, shape }]: Parameters<Writer>): Table {
  const source: Column = {
    title: titleOf('source', from),
    cell: (row) => withoutMarkers(row.source, row.sourceCodes),
  };
  const target: Column = {
    title: titleOf('target', to),
    cell: (row) => withoutMarkers(row.target, row.targetCodes),
  };
  const status: Column = { title: 'status', cell: (row) => row.status };
  const fixed = {
    pairs: [source, target],
    source: [source, target],
    target: [target],
    terms: [source, target, status],
    names: [source],
  }[shape];
  let columns: Column[] | undefined;
  for await (const rows of withFullFirstBatch(batches, SHORT_TABLE_ROWS)) {
    if (!columns) {
      const isShort = rows.length < SHORT_TABLE_ROWS;
      columns = [
        ...fixed,
        ...detailColumns(rows, [from, to]).filter(
          (column) => !isShort || rows.some((row) => column.cell(row)),
        ),
      ];
      yield [columns.map(({ title }) => title)];
    }
    yield rows.map((row) => columns!.map((column) => column.cell(row) ?? ''));
  }
}

function detailColumns(firstRows: readonly Row[], languages: string[]): Column[] {
  const readsAsIndonesian =
    languages.map(primaryLanguage).includes('id') || firstRows.some(({ id }) => / |^\p{L}+$/u.test(id ?? ''));
  return [
    { title: readsAsIndonesian ? 'key' : 'id', cell: (row) => row.id },
    { title: 'note', cell: (row) => row.note },
    { title: 'changed', cell: (row) => row.changedAt },
  ];
}

/** The bare tag, where a reader that is told nothing would take it for that language. */
function titleOf(side: 'source' | 'target', language: string): string {
  if (language === '') return side;
  return nameOfColumn(language, {}).language === language ? language : `${side} (${language})`;
}

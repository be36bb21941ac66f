import { InputError } from '../../foundation/errors.js';
import type { ReadOptions } from '../units.js';
import type { Detail } from './column-names.js';
import { findHeader, readHeader, type Header } from './header.js';
import { isBlank, usualWidth, type TableRecord } from './records.js';
import { statusOf } from './term-status.js';

/** Rows that are looked at before a table's layout is settled. */
export const SAMPLE_ROWS = 500;

/** Where a table keeps what. Columns count from 0. */
export interface Layout {
  /** The source first, unless languages say otherwise. */
  texts: { column: number; language?: string }[];
  details: Partial<Record<Detail, number>>;
  header?: TableRecord;
  /** Cells in a row. A longer row has a delimiter inside a text. Absent where cells cannot shift, as in XLSX. */
  width?: number;
}

/** A number, a date, or a key such as `menu.file_open` or `SEG-12`. */
const ID = /^(?:[^\p{L}]+|(?=.*(?:[\d_]|\w[.:/]\w))[\w.:/#-]+)$/u;

/** Settles the layout from a table's first rows, or says what is missing. `name` is what errors call the table. */
export function findLayout(name: string, rows: readonly TableRecord[], options: ReadOptions): Layout {
  const records = rows.slice(0, SAMPLE_ROWS);
  const header = findHeader(records, options);
  const layout = options.columns
    ? chosenLayout(name, records, header, options)
    : header
      ? namedLayout(name, header, options)
      : plainLayout(name, records, options);
  const body = records.filter(({ line }) => line >= (layout.header?.line ?? 0));
  const used = [...layout.texts.map(({ column }) => column), ...Object.values(layout.details)];
  layout.width = Math.max(
    layout.header?.cells.length ?? layout.width ?? usualWidth(body),
    Math.max(...used) + 1,
  );
  // Every row may have more cells than the header has names, but a few that do have a delimiter in a text.
  if (layout.header && body.length > 4) layout.width = Math.max(layout.width, usualWidth(body));
  if (options.shape !== 'pairs' || layout.texts.length > 1) return layout;
  throw new InputError(
    `${name}, line ${body[0]!.line}: found one column of text, but pairs need two. Name the delimiter with ` +
      '--delimiter, or the columns with --columns. Give line-aligned files together, and text in one language --as pool.',
  );
}

export function namedLayout(name: string, { record, names, texts }: Header, { shape }: ReadOptions): Layout {
  const kinds = texts.map((column) => names[column]!.language ?? names[column]!.side);
  const twice = kinds.findIndex((kind, at) => kinds.indexOf(kind) < at);
  // In a glossary, two columns of one language are synonyms.
  if (twice >= 0 && !(shape === 'terms' && kinds[twice] !== 'source')) {
    const cells = texts.filter((_, at) => kinds[at] === kinds[twice]).map((column) => record.cells[column]!);
    throw new InputError(
      `${name}, line ${record.line}: the columns ${listCells(cells)} could hold the same side. ` +
        'Name the source and target columns with --columns, as in --columns A,C.',
    );
  }
  const unknown = record.cells.filter((cell, at) => !isBlank(cell) && Object.keys(names[at]!).length === 0);
  if (shape === 'terms' && texts.length === 1 && unknown.length > 0) {
    throw new InputError(
      `${name}, line ${record.line}: it is not clear whether ${listCells(unknown)} holds translations. ` +
        'Name the source and target columns with --columns, or read a list of names --as do-not-translate.',
    );
  }
  const columns = texts.map((column) => ({ column, language: names[column]!.language }));
  return { texts: columns, details: detailsOf(names, texts), header: record };
}

function detailsOf(names: Header['names'], texts: number[]): Layout['details'] {
  const details: Layout['details'] = {};
  for (const [column, { detail }] of names.entries())
    if (detail && !texts.includes(column)) details[detail] ??= column;
  return details;
}

/** With no header, the text columns are those left when ids, statuses and occasional notes are set aside. */
function plainLayout(name: string, records: readonly TableRecord[], { shape }: ReadOptions): Layout {
  const isList = records.filter(({ cells }) => cells.length === 1).length * 2 > records.length;
  const width = isList && (shape === 'source' || shape === 'target') ? 1 : usualWidth(records);
  const rows = records.filter(({ cells }) => cells.length >= width);
  const filled = (column: number) =>
    rows.map(({ cells }) => cells[column]!.trim()).filter((cell) => cell !== '');
  const isMostly = (column: number, test: (cell: string) => unknown) =>
    filled(column).filter(test).length >= filled(column).length * 0.9;
  const details: Layout['details'] = {};
  let texts = Array.from({ length: width }, (_, column) => column).filter(
    (column) => filled(column).length > 0,
  );
  if (texts.length > 2 && isMostly(texts.at(-1)!, statusOf)) details.status = texts.pop();
  const needed = shape === 'pairs' || shape === 'terms' ? 2 : 1;
  const ids = texts.filter((column) => isMostly(column, (cell) => cell.length < 100 && ID.test(cell)));
  if (ids.length > 0 && texts.length - ids.length >= needed) {
    if (ids[0] === texts[0]) details.id = ids[0];
    texts = texts.filter((column) => !ids.includes(column));
  }
  const isOccasional = (column: number) => filled(column).length * 2 < filled(texts[1]!).length;
  if (texts.length > 2 && texts.slice(2).every(isOccasional)) texts = texts.slice(0, 2);
  if (texts.length > 2 && shape !== 'names') {
    const [first] = rows;
    throw new InputError(
      `${name}, line ${first!.line}: found ${texts.length} columns of text (${listCells(texts.map((at) => first!.cells[at]!))}) ` +
        'and no header that names their languages. Name the source and target columns with --columns, as in --columns A,B.',
    );
  }
  // An order that nobody has filled in yet has its second column all the same.
  if (texts.length === 0) texts.push(0);
  if (shape === 'pairs' && texts.length === 1 && width > 1)
    texts = texts[0] === 0 ? [0, 1] : [texts[0]! - 1, texts[0]!];
  if (shape === 'terms' && texts.length === 2 && texts[1] === width - 1) details.status ??= width;
  return { texts: texts.map((column) => ({ column })), details, width };
}

/** The user's columns are the source and then each language of `to`, whatever a header calls them. */
export function chosenLayout(
  name: string,
  records: readonly TableRecord[],
  found: Header | undefined,
  options: ReadOptions,
): Layout {
  const { columns = [], from, to } = options;
  const same = (cell: string, wanted: string) => cell.trim().toLowerCase() === wanted.trim().toLowerCase();
  const titles = columns.filter((column) => !/^(?:\d+|[a-z])$/i.test(column));
  const record =
    titles.length > 0
      ? records.find(({ cells }) => titles.every((title) => cells.some((cell) => same(cell, title))))
      : undefined;
  const header = record ? readHeader(record, options) : found;
  const width = Math.max(...records.map(({ cells }) => cells.length));
  const places = columns.map((column) => {
    const named = header?.record.cells.findIndex((cell) => same(cell, column)) ?? -1;
    const place = named >= 0 ? named : columnNumber(column);
    if (place >= 0 && place < width) return place;
    const shown = header?.record ?? records.find(({ cells }) => cells.length === width)!;
    throw new InputError(
      `${name} has no column ${JSON.stringify(column)}: line ${shown.line} has ${listCells(shown.cells)}. ` +
        'Give --columns as headers, letters or numbers from 1.',
    );
  });
  if (new Set(places).size < places.length)
    throw new InputError('--columns names one column twice. Give each once.');
  const given = typeof to === 'object' && to.length === places.length - 1 ? [from, ...to] : [];
  const texts = places.map((column, at) => ({
    column,
    language: given[at] ?? header?.names[column]?.language,
  }));
  if (texts.length > 2 && texts.slice(1).some(({ language }) => !language))
    throw new InputError(
      `${name}: --columns names several target columns. Give their languages with --to, in that order.`,
    );
  return { texts, details: header ? detailsOf(header.names, places) : {}, header: header?.record };
}

/** From 0, for `3`, `C` or `AB`; -1 for anything else. */
export function columnNumber(column: string): number {
  if (/^\d+$/.test(column)) return Number(column) - 1;
  if (!/^[a-z]{1,3}$/i.test(column)) return -1;
  let number = 0;
  for (const letter of column.toUpperCase()) number = number * 26 + letter.charCodeAt(0) - 64;
  return number - 1;
}

function listCells(cells: string[]): string {
  const shown = cells.filter((cell) => !isBlank(cell)).slice(0, 8);
  return shown.map((cell) => JSON.stringify(cell.length > 30 ? `${cell.slice(0, 30)}…` : cell)).join(', ');
}

import { posix } from 'node:path';
import { InputError } from '../../foundation/errors.js';
import { describeLimit, MAX_COLUMNS, MAX_HELD_BYTES, MAX_ZIP_ENTRIES } from '../limits.js';
import { columnNumber } from '../tables/layout.js';
import { isBlank, type TableRecord } from '../tables/records.js';
import type { InputFile } from '../units.js';
import { countUnpacked, damaged } from '../unpacking.js';
import { childNamed, childrenNamed, textOf } from '../xml/elements.js';
import type { XmlElement } from '../xml/parser.js';
import { readElements } from '../xml/read.js';
import { readZip } from '../zip.js';
import { readCellText } from './cell-text.js';

export interface Sheet {
  name: string;
  isHidden: boolean;
  /** Its rows that are not blank, in batches. */
  records(): AsyncIterable<TableRecord[]>;
}

/** The worksheets in the order of their tabs. Only the shared texts are held in memory. */
export async function openWorkbook(file: InputFile): Promise<Sheet[]> {
  const parts = new Map((await readZip(file)).map((entry) => [entry.path.toLowerCase(), entry]));
  const part = (path: string) => parts.get(path.toLowerCase());
  const bookPath = (await relations('', part)).find(({ type }) => type === 'officeDocument')?.path ?? '';
  const book = part(bookPath);
  const tabs = book && bookPath.endsWith('.xml') ? await allElements(book, 'sheet') : [];
  if (tabs.length === 0)
    throw new InputError(
      `${file.name} is not an XLSX workbook: it has no sheets. Save it as .xlsx, or name its format with --format.`,
    );
  const related = await relations(bookPath, part);
  const byId = new Map(related.map((relation) => [relation.id, relation]));
  const shared = await sharedTexts(part(related.find(({ type }) => type === 'sharedStrings')?.path ?? ''));
  return tabs.flatMap(({ attributes }) => {
    const { name = '', state = 'visible' } = attributes;
    const relation = byId.get(Object.entries(attributes).find(([key]) => key.endsWith(':id'))?.[1]);
    if (relation && relation.type !== 'worksheet') return [];
    const sheet = relation && part(relation.path);
    if (!sheet) throw damaged(file.name, `the sheet ${JSON.stringify(name)} is missing`);
    parts.delete(sheet.path.toLowerCase());
    return [{ name, isHidden: state !== 'visible', records: () => readRecords(sheet, shared) }];
  });
}

async function allElements(file: InputFile, name: string): Promise<XmlElement[]> {
  const all: XmlElement[] = [];
  for await (const elements of readElements(file, { names: [name] })) {
    for (const element of elements) all.push(element);
    if (all.length > MAX_ZIP_ENTRIES)
      throw new InputError(`${file.name} lists more than ${MAX_ZIP_ENTRIES} sheets. Split the workbook.`);
  }
  return all;
}

/** What the part at `path` refers to; the package itself has the empty path. */
async function relations(path: string, part: (path: string) => InputFile | undefined) {
  const folder = posix.dirname(path);
  const list = part(posix.join(folder, '_rels', `${posix.basename(path)}.rels`));
  return (list ? await allElements(list, 'Relationship') : []).map(
    ({ attributes: { Id, Type = '', Target = '' } }) => ({
      id: Id,
      type: posix.basename(Type),
      path: posix.resolve('/', folder, Target).slice(1),
    }),
  );
}

async function sharedTexts(file: InputFile | undefined): Promise<string[]> {
  const texts: string[] = [];
  if (!file) return texts;
  if (file.size! > MAX_HELD_BYTES)
    throw new InputError(
      `${file.name}: the workbook's texts are over ${describeLimit(MAX_HELD_BYTES)}, the limit. Save it as CSV.`,
    );
  for await (const items of readElements(file, { names: ['si'] }))
    for (const item of items) texts.push(richText(item));
  return texts;
}

/** Joins the runs of a text, without the phonetic hints that Japanese text carries in `rPh`. */
function richText(item: XmlElement): string {
  const runs = [item, ...childrenNamed(item, 'r')].flatMap((run) => childrenNamed(run, 't'));
  return runs.map((run) => readCellText(textOf(run))).join('');
}

async function* readRecords(sheet: InputFile, shared: string[]): AsyncIterable<TableRecord[]> {
  let [line, length] = [0, 0];
  for await (const rows of readElements(sheet, { names: ['row'] })) {
    const records: TableRecord[] = [];
    for (const row of rows) {
      const stated = Number(row.attributes.r);
      line = Number.isInteger(stated) && stated > line ? stated : line + 1;
      const record = recordOf(row, line, shared);
      // One shared text may stand in any number of cells.
      for (const cell of record.cells) length += cell.length;
      countUnpacked(sheet, sheet.size!, length - sheet.size!);
      if (record.faults || !record.cells.every(isBlank)) records.push(record);
    }
    yield records;
  }
}

function recordOf(row: XmlElement, line: number, shared: string[]): TableRecord {
  const record: TableRecord = { line, cells: [] };
  let column = -1;
  for (const cell of childrenNamed(row, 'c')) {
    const letters = /^[A-Z]{1,3}/.exec(cell.attributes.r ?? '')?.[0];
    column = letters ? columnNumber(letters) : column + 1;
    const value = valueOf(cell, shared);
    if (value === '' || column >= MAX_COLUMNS) continue;
    while (record.cells.length < column) record.cells.push('');
    record.cells[column] = typeof value === 'string' ? value : '';
    if (typeof value !== 'string')
      (record.faults ??= new Map()).set(column, `cell ${letters ?? ''}${line} ${value.fault}`);
  }
  return record;
}

function valueOf(cell: XmlElement, shared: string[]): string | { fault: string } {
  const inline = childNamed(cell, 'is');
  if (inline) return richText(inline);
  const stored = childNamed(cell, 'v');
  const value = stored ? textOf(stored) : '';
  const type = cell.attributes.t ?? 'n';
  if (value === '')
    return type !== 'str' && childNamed(cell, 'f') ? { fault: 'holds a formula with no saved result' } : '';
  switch (type) {
    case 's':
      return shared[Number(value)] ?? { fault: 'refers to a text that the workbook lacks' };
    case 'e':
      return { fault: `holds the error ${value.slice(0, 20)}` };
    case 'b':
      return value === '0' ? 'FALSE' : 'TRUE';
    case 'n':
      // A spreadsheet stores 17 digits and shows 15.
      return Number.isFinite(Number(value)) ? String(Number(Number(value).toPrecision(15))) : value;
    default:
      return readCellText(value);
  }
}

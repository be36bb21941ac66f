import { InputError } from '../../foundation/errors.js';
import { withFullFirstBatch } from '../batches.js';
import { findLayout, SAMPLE_ROWS, type Layout } from '../tables/layout.js';
import type { TableRecord } from '../tables/records.js';
import { unitsOf } from '../tables/table-units.js';
import type { Reader, ReadOptions } from '../units.js';
import { openWorkbook, type Sheet } from './workbook.js';

interface Table {
  /** The file's, with the sheet's where there are several. */
  name: string;
  sheet: Sheet;
  layout: Layout | InputError;
}

/** Reads every visible sheet that has a header, or else the only one that can be read. The others are reported. */
export const readXlsx: Reader = async function* (file, options) {
  const sheets = await openWorkbook(file);
  const tables: Table[] = [];
  for (const sheet of chosenSheets(file.name, sheets, options.sheet)) {
    const name = sheets.length > 1 ? `${file.name}[${sheet.name}]` : file.name;
    const layout = await layoutOf(name, sheet, options);
    if (layout) tables.push({ name, sheet, layout });
  }
  const wanted = wantedTables(file.name, tables);
  for (const table of tables) {
    const { name, sheet, layout } = table;
    if (layout instanceof InputError || !wanted.includes(table)) {
      const detail = 'the sheet was not read: it has no header that names its columns (see --sheet)';
      yield [
        Object.assign(
          { line: 1, variants: [], skip: { reason: 'notTranslatable', detail } as const },
          { file: name },
        ),
      ];
      continue;
    }
    for await (const records of sheet.records())
      yield unitsOf(records, layout, options.shape).map((unit) => Object.assign(unit, { file: name }));
  }
};

function chosenSheets(name: string, sheets: Sheet[], wanted: string | undefined): Sheet[] {
  if (wanted === undefined) return sheets.filter((sheet) => !sheet.isHidden);
  const sheet =
    sheets.find((each) => each.name.toLowerCase() === wanted.toLowerCase()) ?? sheets[Number(wanted) - 1];
  if (sheet) return [sheet];
  throw new InputError(
    `${name} has no sheet ${JSON.stringify(wanted)}. Give --sheet one of ${listSheets(sheets)}.`,
  );
}

/** Undefined for an empty sheet. */
async function layoutOf(
  name: string,
  sheet: Sheet,
  options: ReadOptions,
): Promise<Table['layout'] | undefined> {
  for await (const records of withFullFirstBatch(sheet.records(), SAMPLE_ROWS)) {
    if (records.length === 0) break;
    try {
      return { ...findLayout(name, padded(records.slice(0, SAMPLE_ROWS)), options), width: undefined };
    } catch (error) {
      if (error instanceof InputError) return error;
      throw error;
    }
  }
  return undefined;
}

/** A sheet leaves out the empty cells that its CSV would have. */
function padded(records: TableRecord[]): TableRecord[] {
  const length = Math.max(...records.map(({ cells }) => cells.length));
  return records.map((record) => ({
    ...record,
    cells: Array.from({ length }, (_, at) => record.cells[at] ?? ''),
  }));
}

function wantedTables(name: string, tables: Table[]): Table[] {
  const readable = tables.filter(({ layout }) => !(layout instanceof InputError));
  const headed = readable.filter(({ layout }) => 'header' in layout && layout.header);
  if (headed.length > 0) return headed;
  if (readable.length === 0 && tables[0]?.layout instanceof InputError) throw tables[0].layout;
  if (readable.length <= 1) return readable;
  throw new InputError(
    `${name} has several sheets, and none has a header that names its columns. ` +
      `Choose with --sheet: ${listSheets(readable.map(({ sheet }) => sheet))}.`,
  );
}

function listSheets(sheets: Sheet[]): string {
  return sheets.map(({ name }) => JSON.stringify(name)).join(', ');
}

import { InputError } from '../../foundation/errors.js';
import { tableOf, type Table } from '../tables/write.js';
import type { Writer } from '../units.js';
import { writeZip } from '../zip.js';
import { writeCellText } from './cell-text.js';

/** Excel's own limits. */
const MAX_ROWS = 1_048_576;
const MAX_CELL_LENGTH = 32_767;

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `${SCHEMAS}/spreadsheetml/2006/main`;
const RELATIONS = `${SCHEMAS}/officeDocument/2006/relationships`;
const PART_TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';

/** Both have number format 49, Text, so that what a translator types into a cell is no formula or date either. */
const [BODY_STYLE, HEADER_STYLE] = [1, 2];
const textStyle = (font: number) =>
  `<xf numFmtId="49" fontId="${font}" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1" ` +
  'applyAlignment="1"><alignment vertical="top" wrapText="1"/></xf>';

const relationships = (targets: Record<string, string>) =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${Object.entries(targets)
    .map(([type, target]) => `<Relationship Id="${type}" Type="${RELATIONS}/${type}" Target="${target}"/>`)
    .join('')}</Relationships>`;

const FIXED_PARTS = {
  '[Content_Types].xml':
    `<Types xmlns="${SCHEMAS}/package/2006/content-types">` +
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>' +
    '<Default Extension="xml" ContentType="application/xml"/>' +
    `<Override PartName="/xl/workbook.xml" ContentType="${PART_TYPE}.sheet.main+xml"/>` +
    `<Override PartName="/xl/styles.xml" ContentType="${PART_TYPE}.styles+xml"/>` +
    `<Override PartName="/xl/worksheets/sheet1.xml" ContentType="${PART_TYPE}.worksheet+xml"/></Types>`,
  '_rels/.rels': relationships({ officeDocument: 'xl/workbook.xml' }),
  'xl/workbook.xml':
    `<workbook xmlns="${MAIN}" xmlns:r="${RELATIONS}">` +
    '<sheets><sheet name="Segments" sheetId="1" r:id="worksheet"/></sheets></workbook>',
  'xl/_rels/workbook.xml.rels': relationships({ worksheet: 'worksheets/sheet1.xml', styles: 'styles.xml' }),
  'xl/styles.xml':
    `<styleSheet xmlns="${MAIN}"><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>` +
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>' +
    '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>' +
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>' +
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>' +
    `<cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>${textStyle(0)}${textStyle(1)}</cellXfs>` +
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
};

export const writeXlsx: Writer = (rows, options) => workbookOf(tableOf(rows, options));

/** One sheet of inline strings, which are never formulas and need no table held in memory. */
export function workbookOf(table: Table): AsyncIterable<Uint8Array> {
  return writeZip([
    ...Object.entries(FIXED_PARTS).map(([path, xml]) => ({ path, content: [DECLARATION + xml] })),
    { path: 'xl/worksheets/sheet1.xml', content: sheetOf(table) },
  ]);
}

async function* sheetOf(batches: Table): AsyncIterable<string> {
  yield (
    `${DECLARATION}<worksheet xmlns="${MAIN}"><sheetViews><sheetView workbookViewId="0">` +
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>' +
    `<cols><col min="1" max="2" width="60" style="${BODY_STYLE}" customWidth="1"/>` +
    `<col min="3" max="9" width="24" style="${BODY_STYLE}" customWidth="1"/></cols><sheetData>`
  );
  let number = 0;
  for await (const records of batches) yield records.map((cells) => rowOf(cells, ++number)).join('');
  yield '</sheetData></worksheet>';
}

function rowOf(cells: string[], number: number): string {
  if (number > MAX_ROWS || cells.some((cell) => cell.length > MAX_CELL_LENGTH)) {
    throw new InputError(
      `Row ${number} does not fit in XLSX, which holds ${MAX_ROWS.toLocaleString('en')} rows and ` +
        `${MAX_CELL_LENGTH.toLocaleString('en')} characters a cell. Write CSV or TMX instead.`,
    );
  }
  const style = number === 1 ? HEADER_STYLE : BODY_STYLE;
  const xml = cells.map((text, column) => {
    const start = `<c r="${String.fromCharCode(65 + column)}${number}" s="${style}"`;
    return text === ''
      ? `${start}/>`
      : `${start} t="inlineStr"><is><t xml:space="preserve">${writeCellText(text)}</t></is></c>`;
  });
  return `<row r="${number}">${xml.join('')}</row>`;
}

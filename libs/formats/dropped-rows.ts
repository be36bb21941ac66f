import { InputError } from '../foundation/errors.js';
import { withoutMarkers } from './markers.js';
import { guard } from './tables/formula-guard.js';
import type { Row } from './units.js';
import { outputFormatOf, writerFor } from './write.js';

/** A row that an import left out. */
export interface DroppedRow extends Row {
  from: string;
  to: string;
  file: string;
  line: number | null;
  reason: string;
  detail: string;
}

type Pages = AsyncIterable<readonly DroppedRow[]>;
type DroppedWriter = (pages: Pages) => AsyncIterable<string | Uint8Array>;

const COLUMNS = ['source', 'target', 'reason', 'detail', 'file', 'line', 'id', 'from', 'to'] as const;

const WRITERS: Record<string, DroppedWriter> = {
  csv: (pages) => delimited(pages, ','),
  tsv: (pages) => delimited(pages, '\t'),
  jsonl: jsonLines,
  xlsx: (pages) => writerFor('dropped.xlsx')(asNotedRows(pages), { from: '', to: '', shape: 'pairs' }),
};

export function droppedWriterFor(name: string, format?: string): DroppedWriter {
  const writer = /\.(?:gz|zip)$/i.test(name) ? undefined : WRITERS[outputFormatOf(name, format).name];
  if (writer) return writer;
  throw new InputError(
    `${name} could not hold the reasons of dropped rows. End the name in .csv, .xlsx, .tsv or .jsonl.`,
  );
}

function recordOf(row: DroppedRow): Record<(typeof COLUMNS)[number], string | number | null> {
  const { reason, detail, file, line, id = null, from, to } = row;
  const source = withoutMarkers(row.source, row.sourceCodes);
  return {
    source,
    target: withoutMarkers(row.target, row.targetCodes),
    reason,
    detail,
    file,
    line,
    id,
    from,
    to,
  };
}

/** For a spreadsheet, which takes the text for UTF-8 only after a byte-order mark. */
async function* delimited(pages: Pages, delimiter: string): AsyncIterable<string> {
  const quoted = (text: string) => (/[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  yield `\uFEFF${COLUMNS.join(delimiter)}\r\n`;
  for await (const page of pages) {
    const lines = page
      .map(recordOf)
      .map((record) => COLUMNS.map((column) => quoted(guard(String(record[column] ?? '')))));
    yield lines.map((cells) => `${cells.join(delimiter)}\r\n`).join('');
  }
}

async function* jsonLines(pages: Pages): AsyncIterable<string> {
  for await (const page of pages) yield page.map((row) => `${JSON.stringify(recordOf(row))}\n`).join('');
}

async function* asNotedRows(pages: Pages): AsyncIterable<Row[]> {
  for await (const page of pages) {
    yield page.map((row) => ({
      ...row,
      id: `${row.file}${row.line === null ? '' : `, line ${row.line}`} (${row.from} to ${row.to})`,
      note: `${row.reason}: ${row.detail}`,
    }));
  }
}

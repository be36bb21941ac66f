import { InputError } from '../foundation/errors.js';
import { withoutMarkers } from './markers.js';
import { delimitedOf, type Table } from './tables/write.js';
import type { Row } from './units.js';
import { outputFormatOf } from './write.js';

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
  csv: (pages) => delimitedOf(tableOf(pages), ','),
  tsv: (pages) => delimitedOf(tableOf(pages), '\t'),
  jsonl: jsonLines,
  async *xlsx(pages) {
    yield* (await import('./xlsx/write.js')).workbookOf(tableOf(pages));
  },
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

async function* tableOf(pages: Pages): Table {
  yield [[...COLUMNS]];
  for await (const page of pages)
    yield page.map(recordOf).map((record) => COLUMNS.map((column) => String(record[column] ?? '')));
}

async function* jsonLines(pages: Pages): AsyncIterable<string> {
  for await (const page of pages) yield page.map((row) => `${JSON.stringify(recordOf(row))}\n`).join('');
}

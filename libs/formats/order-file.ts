import { Readable } from 'node:stream';
import { InputError } from '../foundation/errors.js';
import { primaryLanguage, type Languages } from '../foundation/pairs.js';
import { delimitedOf, type Table } from './tables/write.js';
import type { Row } from './units.js';
import { outputFormatOf, writerFor } from './write.js';

/** A row for a translator. Its context is source text only. */
export interface OrderLine extends Row {
  id: string;
  document: string;
  before: string;
  after: string;
  reason: string;
}

type Content = AsyncIterable<string | Uint8Array>;
type OrderWriter = (lines: readonly OrderLine[], languages: Languages) => Content;

const CONTEXT = [
  ['document', 'Document'],
  ['before', 'Before'],
  ['after', 'After'],
  ['reason', 'Why it was picked'],
] as const;

const TABLE_WRITERS: Record<string, (table: Table) => Content> = {
  csv: (table) => delimitedOf(table, ','),
  tsv: (table) => delimitedOf(table, '\t'),
  async *xlsx(table) {
    yield* (await import('./xlsx/write.js')).workbookOf(table);
  },
};

/** Refuses a file that could not hold the order. `format` stands in for the name's ending. */
export function orderWriterFor(name: string, options: { format?: string; hasDrafts: boolean }): OrderWriter {
  const format = outputFormatOf(name, options.format).name;
  const writeTable = TABLE_WRITERS[format];
  if (format === 'tbx' || (writeTable && /\.(?:gz|zip)$/i.test(name))) {
    throw new InputError(
      `An order cannot be written as ${name}. End the name in .xlf, .tmx, .po, .csv, .xlsx, .tsv or .txt.`,
    );
  }
  if (format === 'text' && options.hasDrafts) {
    throw new InputError(
      `${name} would hold the sources alone, and no drafts to post-edit. End the name in .xlf, .po, .csv or .xlsx.`,
    );
  }
  if (writeTable) return (lines, languages) => writeTable(Readable.from([tableOf(lines, languages)]));
  return (lines, languages) =>
    writerFor(name, options.format)(Readable.from([lines.map(withNote)]), { ...languages, shape: 'source' });
}

function withNote(line: OrderLine): Row {
  const notes = CONTEXT.filter(([field]) => line[field]).map(([field, label]) => `${label}: ${line[field]}`);
  return { ...line, note: notes.join('\n') };
}

/** Inline codes stay in the cells as their markers, for the translator to carry over. */
function tableOf(lines: readonly OrderLine[], { from, to }: Languages): string[][] {
  // A reader would take the title `id` for Indonesian.
  const idTitle = [from, to].map(primaryLanguage).includes('id') ? 'key' : 'id';
  return [
    [idTitle, `source (${from})`, `target (${to})`, ...CONTEXT.map(([field]) => field)],
    ...lines.map((line) => [line.id, line.source, line.target, ...CONTEXT.map(([field]) => line[field])]),
  ];
}

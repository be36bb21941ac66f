import { DOCUMENT_FORMATS } from '../documents/formats.js';
import { InputError } from '../foundation/errors.js';
import type { Reader, Writer } from './units.js';

export interface Format {
  name: string;
  /** The first is the one that it is written under. */
  endings: readonly string[];
  mediaType: string;
  /** Running text in one language. */
  isDocument?: boolean;
  /** It cannot be written without saying which languages it holds. */
  namesLanguages?: boolean;
  reader(): Promise<Reader>;
  writer?(): Promise<Writer>;
}

const documentReader = async () => (await import('../documents/pool.js')).readDocumentUnits;
const delimitedReader = async () => (await import('./tables/delimited.js')).readDelimited;
const xliffReader = async () => (await import('./xliff/read.js')).readXliff;

const FORMATS: readonly Format[] = [
  {
    name: 'tmx',
    endings: ['tmx'],
    mediaType: 'application/x-tmx+xml',
    namesLanguages: true,
    reader: async () => (await import('./tmx/read.js')).readTmx,
    writer: async () => (await import('./tmx/write.js')).writeTmx,
  },
  {
    name: 'xliff',
    endings: ['xlf', 'xliff'],
    mediaType: 'application/x-xliff+xml',
    namesLanguages: true,
    reader: xliffReader,
    writer: async () => (await import('./xliff/write.js')).writeXliff,
  },
  {
    name: 'xliff2',
    endings: ['xlf'],
    mediaType: 'application/xliff+xml',
    namesLanguages: true,
    reader: xliffReader,
    writer: async () => (await import('./xliff/write.js')).writeXliff2,
  },
  { name: 'sdlxliff', endings: ['sdlxliff'], mediaType: 'application/x-xliff+xml', reader: xliffReader },
  { name: 'mqxliff', endings: ['mqxliff'], mediaType: 'application/x-xliff+xml', reader: xliffReader },
  {
    name: 'po',
    endings: ['po', 'pot'],
    mediaType: 'text/x-gettext-translation; charset=utf-8',
    namesLanguages: true,
    reader: async () => (await import('./po/read.js')).readPo,
    writer: async () => (await import('./po/write.js')).writePo,
  },
  {
    name: 'tbx',
    endings: ['tbx'],
    mediaType: 'application/x-tbx+xml',
    namesLanguages: true,
    reader: async () => (await import('./tbx/read.js')).readTbx,
    writer: async () => (await import('./tbx/write.js')).writeTbx,
  },
  {
    name: 'csv',
    endings: ['csv'],
    mediaType: 'text/csv; charset=utf-8',
    reader: delimitedReader,
    writer: async () => (await import('./tables/write.js')).writeCsv,
  },
  {
    name: 'tsv',
    endings: ['tsv', 'tab'],
    mediaType: 'text/tab-separated-values; charset=utf-8',
    reader: delimitedReader,
    writer: async () => (await import('./tsv.js')).writeTsv,
  },
  {
    name: 'xlsx',
    endings: ['xlsx'],
    mediaType: 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
    reader: async () => (await import('./xlsx/read.js')).readXlsx,
    writer: async () => (await import('./xlsx/write.js')).writeXlsx,
  },
  {
    name: 'jsonl',
    endings: ['jsonl', 'ndjson'],
    mediaType: 'application/x-ndjson',
    reader: async () => (await import('./json-lines.js')).readJsonLines,
    writer: async () => (await import('./json-lines.js')).writeJsonLines,
  },
  {
    name: 'text',
    endings: ['txt'],
    mediaType: 'text/plain; charset=utf-8',
    isDocument: true,
    reader: documentReader,
    writer: async () => (await import('./tsv.js')).writeText,
  },
  ...(['markdown', 'html', 'docx'] as const).map((name) => ({
    name,
    ...DOCUMENT_FORMATS[name],
    isDocument: true,
    reader: documentReader,
  })),
];

/** In small letters and without its dot; empty where the name has none. */
export function endingOf(name: string): string {
  return /\.([^./\\]+)$/.exec(name)?.[1]?.toLowerCase() ?? '';
}

/** The format of a file's name, under any `.gz`. */
export function formatOfName(name: string): Format | undefined {
  const ending = endingOf(name.replace(/\.gz$/i, ''));
  return FORMATS.find(({ endings }) => endings.includes(ending));
}

/** By its name or one of its endings. */
export function formatNamed(name: string): Format {
  const wanted = name.toLowerCase().replace(/^\./, '');
  const format = FORMATS.find((each) => each.name === wanted) ?? formatOfName(`.${wanted}`);
  if (format) return format;
  const names = FORMATS.map((each) => each.name).join(', ');
  throw new InputError(`${JSON.stringify(name)} is no known format. Give one of ${names}.`);
}

export function listEndings(use: 'reader' | 'writer'): string {
  const endings = FORMATS.filter((format) => use in format).map((format) => `.${format.endings[0]}`);
  return [...new Set(endings)].join(' ');
}

import { extname } from 'node:path';
import { InputError } from '../foundation/errors.js';

/** Light enough for a command's help. */
export const DOCUMENT_FORMATS = {
  text: { endings: ['txt', 'text'], mediaType: 'text/plain' },
  html: { endings: ['html', 'htm', 'xhtml'], mediaType: 'text/html' },
  markdown: { endings: ['md', 'markdown', 'mdown', 'mkd'], mediaType: 'text/markdown' },
  docx: {
    endings: ['docx', 'docm', 'dotx'],
    mediaType: 'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
  },
  xliff: { endings: ['xlf', 'xliff', 'sdlxliff', 'mqxliff'], mediaType: 'application/xliff+xml' },
  po: { endings: ['po', 'pot'], mediaType: 'text/x-gettext-translation' },
};

export type DocumentFormat = keyof typeof DOCUMENT_FORMATS;

export const FORMAT_NAMES = Object.keys(DOCUMENT_FORMATS) as DocumentFormat[];

const AS_LINES =
  'Export its text as XLIFF or PO, or give --format text to translate each of its lines whole.';

/** Endings of files that translating line by line would break, with the way out. */
const REFUSED = Object.entries({
  'pdf doc odt rtf pages': 'Save it as .docx, and translate that.',
  'xlsx xlsm xls ods pptx ppt odp epub idml mo': 'Export its text as XLIFF or PO, and translate that.',
  'zip gz tgz 7z rar': 'Unpack it first.',
  'tmx tbx': 'It holds translations already: bring them in with attune import.',
  'csv tsv json jsonl xml yaml yml resx properties strings tex mdx php': AS_LINES,
}).map(([endings, wayOut]) => ({ endings: endings.split(' '), wayOut }));

/** `format` is a format's name or one of its endings. Without it, a file of no known ending is text. */
export function documentFormat(name: string, format?: string): DocumentFormat {
  const wanted = (format ?? extname(name).slice(1)).toLowerCase();
  const found = FORMAT_NAMES.find(
    (known) => known === wanted || DOCUMENT_FORMATS[known].endings.includes(wanted),
  );
  if (found) return found;
  const refused = REFUSED.find(({ endings }) => endings.includes(wanted));
  if (!refused && format === undefined) return 'text';
  throw new InputError(
    `${name}: cannot translate ${refused ? wanted.toUpperCase() : JSON.stringify(format)} files; ` +
      `the formats are ${FORMAT_NAMES.join(', ')}. ${refused?.wayOut ?? 'Give one of them with --format.'}`,
  );
}

/** Whether a program would fail to open a file of `format` that had this name. */
export function namesOtherFormat(name: string, format: DocumentFormat): boolean {
  const ending = extname(name).slice(1).toLowerCase();
  if (DOCUMENT_FORMATS[format].endings.includes(ending)) return false;
  const others: DocumentFormat[] = format === 'docx' ? FORMAT_NAMES : ['docx', 'xliff', 'po'];
  return (
    others.some((other) => DOCUMENT_FORMATS[other].endings.includes(ending)) ||
    REFUSED.some(({ endings, wayOut }) => wayOut !== AS_LINES && endings.includes(ending))
  );
}

import type { InputFile } from '../formats/units.js';
import type { Document, DocumentOpener, DocumentOptions } from './document.js';
import { documentFormat, type DocumentFormat } from './formats.js';
import { checkDocumentSize } from './limits.js';
import type { MarkedOpener } from './marked-document.js';

/** Loaded on demand, since each brings its parser. */
export const MARKED_OPENERS = {
  html: async () => (await import('./html.js')).openHtml,
  markdown: async () => (await import('./markdown.js')).openMarkdown,
  docx: async () => (await import('./docx.js')).openDocx,
} satisfies Record<string, () => Promise<MarkedOpener>>;

const OPENERS: Record<DocumentFormat, () => Promise<DocumentOpener>> = {
  ...MARKED_OPENERS,
  text: async () => (await import('./text.js')).openText,
  xliff: async () => (await import('./xliff.js')).openXliff,
  po: async () => (await import('./po.js')).openPo,
};

export async function openDocument(
  file: InputFile,
  options: DocumentOptions & { format?: string },
): Promise<Document> {
  const format = documentFormat(file.name, options.format);
  checkDocumentSize(file.name, file.size ?? 0);
  return (await OPENERS[format]())(file, options);
}

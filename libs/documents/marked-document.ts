import type { InputFile } from '../formats/units.js';
import type { Document, DocumentOptions } from './document.js';
import { Transcoder } from './encoding.js';
import { checkDocumentSize, MAX_MARKUP_BYTES } from './limits.js';
import { SourceEditor, type MarkedSegment } from './source-editor.js';

/** A document whose segments also give the code behind their markers, as a pool keeps it. */
export interface MarkedDocument extends Document {
  segments: MarkedSegment[];
}

/** A pool is read without languages. */
export type MarkedOpener = (file: InputFile, options: Partial<DocumentOptions>) => Promise<MarkedDocument>;

/** For HTML and Markdown, which can spell any character as a reference. */
export async function openMarkup(
  file: InputFile,
  encoding: string | undefined,
  addEdits: (editor: SourceEditor) => void,
): Promise<MarkedDocument> {
  checkDocumentSize(file.name, file.size ?? 0, MAX_MARKUP_BYTES);
  const transcoder = new Transcoder(file, encoding);
  const editor = new SourceEditor(file.name, await transcoder.readWhole(MAX_MARKUP_BYTES));
  addEdits(editor);
  return {
    segments: editor.segments(),
    write: (translations) => transcoder.writeMarkup([editor.write(translations)]),
    writtenEncoding: () => transcoder.writtenEncoding,
  };
}

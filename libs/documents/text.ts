import type { InputFile } from '../formats/units.js';
import type { Document, DocumentOptions } from './document.js';
import { Transcoder } from './encoding.js';
import { checkPieceCount, MAX_MARKUP_BYTES } from './limits.js';
import { readParagraphs, writeParagraph, type Paragraph } from './text-paragraphs.js';

export async function openText(file: InputFile, { encoding, unwrap }: DocumentOptions): Promise<Document> {
  const transcoder = new Transcoder(file, encoding);
  const source = await transcoder.readWhole(MAX_MARKUP_BYTES);
  checkPieceCount(file.name, source, 'text');
  const paragraphs: Paragraph[] = [];
  for await (const paragraph of readParagraphs([source], file.name, unwrap)) paragraphs.push(paragraph);
  const isBlank = ({ text }: Paragraph) => text.trim() === '';
  return {
    segments: paragraphs.filter((paragraph) => !isBlank(paragraph)).map(({ text, line }) => ({ text, line })),
    write(translations) {
      let next = 0;
      const written = paragraphs.map((paragraph) =>
        writeParagraph(paragraph, isBlank(paragraph) ? paragraph.text : translations[next++]!),
      );
      return transcoder.writePlain([written.join('')]);
    },
    writtenEncoding: () => transcoder.writtenEncoding,
  };
}

import type { InputFile } from '../formats/units.js';
import type { XmlElement } from '../formats/xml/parser.js';
import { declaredEncoding, parseElements, readElements } from '../formats/xml/read.js';
import { readZip, writeZip, type ZipEntry } from '../formats/zip.js';
import { InputError } from '../foundation/errors.js';
import { markBlock } from './blocks.js';
import { childElements, ParagraphReader } from './docx-inlines.js';
import { withProofingLanguage } from './docx-language.js';
import { withFormatPairs, writeRuns } from './docx-runs.js';
import { Transcoder } from './encoding.js';
import { checkDocumentSize, checkPieceCount, MAX_MARKUP_BYTES } from './limits.js';
import type { MarkedOpener } from './marked-document.js';
import { SourceEditor } from './source-editor.js';

/** The content types of the parts that hold text or name its language, in the order of reading. */
const TEXT_PARTS = [
  /(?:wordprocessingml|ms-word)\..*main\+xml$/,
  ...['header', 'footer', 'footnotes', 'endnotes', 'comments', 'styles'].map(
    (name) => new RegExp(`wordprocessingml\\.${name}\\+xml$`),
  ),
];
/** Transitional and strict. */
const NAMESPACE = /\sxmlns(?::([\w.-]+))?\s*=\s*["'][^"'<>]{0,100}\/wordprocessingml\/(?:2006\/)?main["']/;

export const openDocx: MarkedOpener = async (file, { from, to }) => {
  const entries = await readZip(file);
  const textParts = await findTextParts(file, entries);
  const bytes = textParts.reduce((sum, { size = 0 }) => sum + size, 0);
  checkDocumentSize(`The text of ${file.name}`, bytes, MAX_MARKUP_BYTES);

  const counter = { paragraphs: 0 };
  const parts: { entry: ZipEntry; transcoder: Transcoder; editor: SourceEditor; count: number }[] = [];
  for (const entry of textParts) {
    const { transcoder, text } = await readPart(entry);
    const editor = new SourceEditor(entry.name, text);
    checkPieceCount(entry.name, text, 'docx');
    await addParagraphs(entry, editor, counter);
    parts.push({ entry, transcoder, editor, count: editor.segments().length });
  }
  return {
    segments: parts.flatMap(({ editor }) => editor.segments()),
    write(translations) {
      let used = 0;
      const written = new Map(
        parts.map(({ entry, transcoder, editor, count }) => {
          const xml = editor.write(translations.slice(used, (used += count)));
          const relabelled = from && to ? withProofingLanguage(xml, wordPrefix(xml), { from, to }) : xml;
          return [entry, transcoder.writeMarkup([relabelled])];
        }),
      );
      return writeZip(
        entries.map((entry) => ({ path: entry.path, content: written.get(entry) ?? entry.read() })),
      );
    },
  };
};

async function readPart(entry: ZipEntry): Promise<{ transcoder: Transcoder; text: string }> {
  const transcoder = new Transcoder(entry, await declaredEncoding(entry));
  return { transcoder, text: await transcoder.readWhole(MAX_MARKUP_BYTES) };
}

async function findTextParts(file: InputFile, entries: ZipEntry[]): Promise<ZipEntry[]> {
  const byName = new Map(entries.map((entry) => [`/${entry.path.toLowerCase()}`, entry]));
  const index = byName.get('/[content_types].xml');
  const types = index ? parseElements(index.name, (await readPart(index)).text, { names: ['Override'] }) : [];
  const found = TEXT_PARTS.map((pattern) =>
    types.flatMap(({ attributes: { PartName = '', ContentType = '' } }) =>
      pattern.test(ContentType) ? (byName.get(PartName.toLowerCase()) ?? []) : [],
    ),
  );
  // Some writers give the main part's type as the default for its ending.
  const main = found[0]![0] ?? byName.get('/word/document.xml');
  if (!main)
    throw new InputError(`${file.name} is a zip archive, but no Word document. Save it from Word as .docx.`);
  return [...new Set([main, ...found.flat()])];
}

/** Parses the part as a stream, since its elements would take ten times the memory of its text. */
async function addParagraphs(
  entry: ZipEntry,
  editor: SourceEditor,
  counter: { paragraphs: number },
): Promise<void> {
  const addAll = (elements: XmlElement[], reader: ParagraphReader): void => {
    for (const element of elements) {
      if (element.local === 'del' || element.local === 'moveFrom') continue;
      const { prefix } = reader;
      const children = childElements(element);
      if (element.name === `${prefix}p`) addParagraph(children, reader, ++counter.paragraphs);
      // A text box is a story of its own, outside any field that its paragraph leaves open.
      addAll(children, element.local === 'txbxContent' ? new ParagraphReader(editor.source, prefix) : reader);
    }
  };
  const addParagraph = (children: XmlElement[], reader: ParagraphReader, line: number): void => {
    const content = children.filter(({ local }) => local !== 'pPr');
    const block = markBlock(withFormatPairs(reader.read(content)));
    if (block.segments.length === 0) return;
    editor.add({
      start: content[0]!.start,
      end: content.at(-1)!.end,
      segments: block.segments.map(({ text, codes }) => ({ text, codes, line })),
      render: (translations, copy) => writeRuns(block.fill(translations), reader.prefix, copy),
    });
  };
  const story = new ParagraphReader(editor.source, wordPrefix(editor.source));
  for await (const outermost of readElements(entry, { names: ['p'] })) addAll(outermost, story);
}

/** With its colon. It is `w:` in all but a few files. */
function wordPrefix(xml: string): string {
  const declared = NAMESPACE.exec(xml);
  return !declared ? 'w:' : declared[1] ? `${declared[1]}:` : '';
}

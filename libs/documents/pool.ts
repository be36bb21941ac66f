import { decodeText } from '../formats/decode.js';
import type { InputFile, ReadOptions, Unit } from '../formats/units.js';
import { InputError } from '../foundation/errors.js';
import { documentFormat } from './formats.js';
import { MARKED_OPENERS } from './open.js';
import type { MarkedSegment } from './source-editor.js';
import { readParagraphs } from './text-paragraphs.js';

const BATCH_UNITS = 1000;

/** One unit for each text that translating the document would hand to the model. */
export async function* readDocumentUnits(file: InputFile, options: ReadOptions): AsyncIterable<Unit[]> {
  let units: Unit[] = [];
  for await (const { text, codes, line } of await readSegments(file, options)) {
    if (text.trim() === '') continue;
    const hasCodes = codes !== undefined && Object.keys(codes).length > 0;
    if (units.push({ line, variants: [hasCodes ? { text, codes } : { text }] }) < BATCH_UNITS) continue;
    yield units;
    units = [];
  }
  if (units.length > 0) yield units;
}

async function readSegments(
  file: InputFile,
  { format: named, encoding, unwrap }: ReadOptions,
): Promise<Iterable<MarkedSegment> | AsyncIterable<MarkedSegment>> {
  const format = documentFormat(file.name, named);
  if (format === 'text') return readParagraphs(decodeText(file, encoding), file.name, unwrap);
  if (format === 'xliff' || format === 'po')
    throw new InputError(`${file.name} is not a document of one language.`);
  const open = await MARKED_OPENERS[format]();
  return (await open(file, { encoding })).segments;
}

import { TextDecoder } from 'node:util';
import { InputError } from '../foundation/errors.js';
import type { InputFile } from './units.js';

const BYTE_ORDER_MARKS = [
  { encoding: 'utf-8', bytes: [0xef, 0xbb, 0xbf] },
  { encoding: 'utf-16le', bytes: [0xff, 0xfe] },
  { encoding: 'utf-16be', bytes: [0xfe, 0xff] },
];

/** Two NULs this near the start are no accident of one segment. */
const OPENING_LENGTH = 256;

const SAMPLE_LENGTH = 128 * 1024;

const WAY_OUT = 'Name its encoding with --encoding (such as windows-1252 or utf-16le), or save it as UTF-8.';

/**
 * A file's text in chunks, without its byte-order mark. That mark gives the encoding; else `encoding` does; else it
 * is UTF-8. Bytes that are not valid in it are refused, never replaced.
 */
export async function* decodeText(
  file: Pick<InputFile, 'name' | 'read'>,
  encoding = 'utf-8',
): AsyncIterable<string> {
  let decoder: TextDecoder | undefined;
  let [line, opening] = [1, ''];
  for await (const bytes of withWholeMark(file.read())) {
    const isFirst = !decoder;
    decoder ??= openDecoder(file.name, markedEncoding(bytes) ?? encoding);
    let text;
    try {
      // Without `stream`, Node 20 reads windows-1252 as Latin-1, and so loses its quotes, dashes and euro sign.
      text = decoder.decode(bytes, { stream: true });
    } catch {
      throw undecodable(file.name, line + linesBeforeFault(bytes, decoder.encoding, isFirst), decoder);
    }
    if (opening.length < OPENING_LENGTH) {
      opening += text.slice(0, OPENING_LENGTH - opening.length);
      if (opening.indexOf('\0') !== opening.lastIndexOf('\0'))
        throw nulFault(file.name, 1 + countLineFeeds(opening.slice(0, opening.indexOf('\0'))));
    }
    line += countLineFeeds(text);
    if (text !== '') yield text;
  }
  try {
    decoder?.decode();
  } catch {
    throw undecodable(file.name, line, decoder!);
  }
}

/** The encoding that a byte-order mark at the start of `bytes` gives. */
export function markedEncoding(bytes: Uint8Array): string | undefined {
  return BYTE_ORDER_MARKS.find((mark) => mark.bytes.every((byte, at) => bytes[at] === byte))?.encoding;
}

export function nulFault(name: string, line: number): InputError {
  return new InputError(
    `${name}, line ${line}: found a NUL byte, as in a binary file or UTF-16 without a byte-order mark. ${WAY_OUT}`,
  );
}

function countLineFeeds(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** Holds the first bytes back only while they could be part of a mark, so that a typed line is not kept waiting. */
async function* withWholeMark(chunks: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  let start: Uint8Array | undefined = new Uint8Array();
  for await (const chunk of chunks) {
    const bytes: Uint8Array = start?.length ? Buffer.concat([start, chunk]) : chunk;
    start = start && isPartOfMark(bytes) ? bytes : undefined;
    if (!start) yield bytes;
  }
  if (start) yield start;
}

function isPartOfMark(bytes: Uint8Array): boolean {
  return BYTE_ORDER_MARKS.some(
    (mark) => bytes.length < mark.bytes.length && bytes.every((byte, at) => byte === mark.bytes[at]),
  );
}

function openDecoder(name: string, encoding: string): TextDecoder {
  try {
    return new TextDecoder(encoding, { fatal: true });
  } catch {
    throw new InputError(`${name}: ${JSON.stringify(encoding)} is no encoding that can be read. ${WAY_OUT}`);
  }
}

function linesBeforeFault(bytes: Uint8Array, encoding: string, isFirst: boolean): number {
  const lenient = new TextDecoder(encoding).decode(bytes, { stream: true });
  // A later chunk may start with the end of a sound character.
  const text = isFirst ? lenient : lenient.replace(/^\uFFFD{1,3}/, '');
  return countLineFeeds(text.slice(0, Math.max(0, text.indexOf('\uFFFD'))));
}

function undecodable(name: string, line: number, { encoding }: TextDecoder): InputError {
  const label = encoding.startsWith('utf') ? encoding.toUpperCase() : encoding;
  return new InputError(`${name}, line ${line}: these bytes are not ${label}. ${WAY_OUT}`);
}

/** The first whole lines of a file, enough to tell how it is laid out. */
export async function readOpening(file: InputFile, encoding?: string): Promise<string> {
  let text = '';
  for await (const chunk of decodeText(file, encoding)) {
    text += chunk;
    if (text.length <= SAMPLE_LENGTH) continue;
    const end = Math.max(text.lastIndexOf('\n', SAMPLE_LENGTH), text.lastIndexOf('\r', SAMPLE_LENGTH));
    return text.slice(0, end > 0 ? end : SAMPLE_LENGTH);
  }
  return text;
}

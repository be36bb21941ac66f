import { decodeText, markedEncoding } from '../formats/decode.js';
import type { InputFile } from '../formats/units.js';
import { InputError } from '../foundation/errors.js';
import { checkDocumentSize } from './limits.js';

/** What to write for a character that the encoding lacks. */
type Substitute = (character: string, encoding: string) => string;

/** Reads a text once, and writes another with the same encoding and byte-order mark. */
export class Transcoder {
  #opening: Uint8Array = new Uint8Array();

  constructor(
    private readonly file: Pick<InputFile, 'name' | 'read'>,
    private readonly encoding = 'utf-8',
  ) {}

  read(): AsyncIterable<string> {
    return decodeText({ name: this.file.name, read: () => this.#bytes() }, this.encoding);
  }

  async readWhole(maxBytes: number): Promise<string> {
    let text = '';
    for await (const chunk of this.read()) {
      text += chunk;
      checkDocumentSize(this.file.name, text.length, maxBytes);
    }
    return text;
  }

  /** May run while the text is still being read. */
  async *write(
    chunks: Iterable<string> | AsyncIterable<string>,
    substitute: Substitute,
  ): AsyncIterable<Uint8Array> {
    let encode: ((text: string) => Uint8Array) | undefined;
    const start = async () => {
      const marked = markedEncoding(this.#opening);
      encode = await encoder(this.file.name, new TextDecoder(marked ?? this.encoding).encoding, substitute);
      return encode(marked ? '\uFEFF' : '');
    };
    for await (const chunk of chunks) {
      if (!encode) yield await start();
      yield encode!(chunk);
    }
    if (!encode) yield await start();
  }

  async *#bytes(): AsyncIterable<Uint8Array> {
    for await (const chunk of this.file.read()) {
      if (this.#opening.length < 3) this.#opening = Buffer.concat([this.#opening, chunk.subarray(0, 3)]);
      yield chunk;
    }
  }
}

export function characterReference(character: string): string {
  return `&#${character.codePointAt(0)};`;
}

async function encoder(name: string, encoding: string, substitute: Substitute) {
  if (encoding === 'utf-8') return (text: string) => Buffer.from(text);
  const { default: iconv } = await import('iconv-lite');
  const known = encoding.replace(/^x-|-i$/, '');
  if (!iconv.encodingExists(known))
    throw new InputError(`${name}: ${encoding} can be read, but not written. Save the file as UTF-8.`);
  // iconv-lite writes a question mark for what it cannot encode.
  const isWritable = (text: string) =>
    iconv.decode(iconv.encode(text, known), known, { stripBOM: false }) === text;
  const spell = (character: string) => (isWritable(character) ? character : substitute(character, encoding));
  return (text: string) =>
    iconv.encode(isWritable(text) ? text : text.replaceAll(/\P{ASCII}/gu, spell), known);
}

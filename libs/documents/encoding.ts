import { decodeText, markedEncoding } from '../formats/decode.js';
import type { InputFile } from '../formats/units.js';
import { InputError } from '../foundation/errors.js';
import { checkDocumentSize } from './limits.js';

export type Chunks = Iterable<string> | AsyncIterable<string>;

interface Codec {
  encode: (text: string) => Uint8Array;
  canHold: (text: string) => boolean;
}

const UTF8: Codec = { encode: (text) => Buffer.from(text), canHold: () => true };

/** Reads a text once, and writes another with the same encoding and byte-order mark. */
export class Transcoder {
  #opening: Uint8Array = new Uint8Array();
  #isOutgrown = false;

  constructor(
    private readonly file: Pick<InputFile, 'name' | 'read'>,
    private readonly encoding = 'utf-8',
  ) {}

  /** Whether the text that was written needed UTF-8, which the one that was read was not in. */
  get isOutgrown(): boolean {
    return this.#isOutgrown;
  }

  get writtenEncoding(): string {
    return this.#isOutgrown
      ? 'utf-8'
      : new TextDecoder(markedEncoding(this.#opening) ?? this.encoding).encoding;
  }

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

  /** For a format that can spell any character as a reference. */
  async *writeMarkup(chunks: Chunks): AsyncIterable<Uint8Array> {
    let codec: Codec | undefined;
    for await (const chunk of this.#withMark(chunks)) {
      const { encode, canHold } = (codec ??= await this.#codec());
      const spell = (character: string) => (canHold(character) ? character : characterReference(character));
      yield encode(canHold(chunk) ? chunk : chunk.replaceAll(/\P{ASCII}/gu, spell));
    }
  }

  /**
   * For a format that cannot. If the encoding lacks a character, all of the text is written as UTF-8, so in any
   * encoding but Unicode's it is held back until that is known.
   */
  async *writePlain(chunks: Chunks): AsyncIterable<Uint8Array> {
    let codec: Codec | undefined;
    const held: string[] = [];
    for await (const chunk of this.#withMark(chunks)) {
      codec ??= await this.#codec();
      if (!codec.canHold(chunk)) [codec, this.#isOutgrown] = [UTF8, true];
      held.push(chunk);
      if (this.writtenEncoding.startsWith('utf')) yield* held.splice(0).map(codec.encode);
    }
    yield* held.map(codec!.encode);
  }

  /** For a text that has outgrown the encoding, and says so itself. */
  writeUtf8(text: string): Uint8Array {
    this.#isOutgrown = true;
    return UTF8.encode(text);
  }

  /** Waits for the first chunk, since the source may still be unread before that. */
  async *#withMark(chunks: Chunks): AsyncIterable<string> {
    const mark = () => (markedEncoding(this.#opening) ? '\uFEFF' : '');
    let isFirst = true;
    for await (const chunk of chunks) {
      yield isFirst ? mark() + chunk : chunk;
      isFirst = false;
    }
    if (isFirst) yield mark();
  }

  async #codec(): Promise<Codec> {
    const encoding = this.writtenEncoding;
    if (encoding === 'utf-8') return UTF8;
    const { default: iconv } = await import('iconv-lite');
    const known = encoding.replace(/^x-|-i$/, '');
    if (!iconv.encodingExists(known)) {
      throw new InputError(
        `${this.file.name}: ${encoding} can be read, but not written. Save the file as UTF-8.`,
      );
    }
    return {
      encode: (text) => iconv.encode(text, known),
      // iconv-lite writes a question mark for what it cannot encode.
      canHold: (text) => iconv.decode(iconv.encode(text, known), known, { stripBOM: false }) === text,
    };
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

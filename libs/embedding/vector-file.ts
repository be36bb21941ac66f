import { readStart } from '../formats/input-file.js';
import type { InputFile } from '../formats/units.js';
import { InputError } from '../foundation/errors.js';
import type { Supervision } from '../foundation/progress.js';
import { lookupKey } from './lookup-words.js';
import { plainBytes } from './plain-bytes.js';
import { fieldsOf, layoutOf, OPENING_BYTES, type VectorLayout } from './vector-layout.js';
import type { WordTable } from './word-table.js';

const [TAB, LINE_FEED, RETURN, SPACE] = [0x09, 0x0a, 0x0d, 0x20];
const MAX_ROW_BYTES = 2 ** 20;
const WAY_OUT = 'Download or export it again.';

/**
 * Streams word2vec text or binary, GloVe or fastText `.vec`, and keeps the vectors of the `needed` look-up keys.
 * Of several spellings with one key the first is kept, which in these files is the most frequent.
 */
export async function readWordVectors(
  given: InputFile,
  needed: ReadonlySet<string>,
  supervision: Supervision = {},
): Promise<WordTable> {
  const file = await plainBytes(given, 'Reading word vectors', supervision);
  const layout = layoutOf(await readStart(file, OPENING_BYTES), file.name);
  const rows = new RowReader(file.name, layout, needed);
  let [rest, toSkip]: [Buffer, number] = [Buffer.alloc(0), layout.start];
  for await (const chunk of file.read()) {
    rest = rows.take(Buffer.concat([rest, chunk.subarray(toSkip)]));
    toSkip = Math.max(0, toSkip - chunk.length);
  }
  rows.end(rest);
  return { width: layout.width, vectors: rows.vectors };
}

/** Numbers are parsed only in the rows that are needed, and in the last, where a cut would show. */
class RowReader {
  readonly vectors = new Map<string, Float32Array>();
  #rows = 0;
  #line: number;

  constructor(
    private readonly name: string,
    private readonly layout: VectorLayout,
    private readonly needed: ReadonlySet<string>,
  ) {
    this.#line = layout.headerLines;
  }

  /** Reads the whole rows at the start of `bytes`, and returns the rest. */
  take(bytes: Buffer): Buffer {
    const rest = bytes.subarray(this.layout.isBinary ? this.#takeBinary(bytes) : this.#takeLines(bytes));
    if (rest.length <= MAX_ROW_BYTES) return rest;
    throw new InputError(`${this.name} is damaged: row ${this.#rows + 1} has no end. ${WAY_OUT}`);
  }

  end(rest: Buffer): void {
    const { isBinary, width, rows } = this.layout;
    if (skipBlanks(rest, 0, rest.length) < rest.length) {
      if (isBinary || fieldsOf(rest.toString()).length <= width || /[-.e]$/i.test(rest.toString())) {
        throw new InputError(`${this.name} is cut off in the middle of row ${this.#rows + 1}. ${WAY_OUT}`);
      }
      this.#takeLines(Buffer.concat([rest, Buffer.of(LINE_FEED)]));
    }
    if (rows === undefined || rows === this.#rows) return;
    throw new InputError(
      `${this.name} is ${this.#rows < rows ? 'cut off' : 'damaged'}: its first line announces ${rows} words, and ` +
        `it holds ${this.#rows}. ${WAY_OUT} If you changed its length on purpose, correct the first line.`,
    );
  }

  #takeLines(bytes: Buffer): number {
    let start = 0;
    for (let end; (end = bytes.indexOf(LINE_FEED, start)) >= 0; start = end + 1) {
      this.#line++;
      const wordStart = skipBlanks(bytes, start, end);
      if (wordStart === end) continue;
      let wordEnd = wordStart;
      while (!isBlank(bytes[wordEnd])) wordEnd++;
      this.#rows++;
      const key = this.#keyIfNeeded(bytes.toString('utf8', wordStart, wordEnd));
      if (key !== undefined) this.#parse(key, fieldsOf(bytes.toString('utf8', wordEnd, end)));
    }
    return start;
  }

  #parse(key: string, fields: string[]): void {
    const { width } = this.layout;
    // GloVe has a few entries of several words, such as `at name@domain.com`.
    if (fields.length > width && Number.isNaN(Number(fields[0]))) return;
    const place = `line ${this.#line}`;
    if (fields.length === width) return this.#keep(key, Float32Array.from(fields.map(Number)), place);
    throw new InputError(
      `${this.name}, ${place}: found ${fields.length} numbers after the word; expected ${width}. ${WAY_OUT}`,
    );
  }

  /** A row is a word, a space and little-endian floats. Some writers put a line feed after it. */
  #takeBinary(bytes: Buffer): number {
    const { width } = this.layout;
    for (let start = 0; ;) {
      const wordStart = bytes[start] === LINE_FEED ? start + 1 : start;
      const space = bytes.indexOf(SPACE, wordStart);
      const end = space + 1 + 4 * width;
      if (space < 0 || end > bytes.length) return start;
      this.#rows++;
      const key = this.#keyIfNeeded(bytes.toString('utf8', wordStart, space));
      if (key !== undefined) {
        const vector = new Float32Array(width).map((_, at) => bytes.readFloatLE(space + 1 + 4 * at));
        this.#keep(key, vector, `row ${this.#rows}`);
      }
      start = end;
    }
  }

  #keyIfNeeded(word: string): string | undefined {
    const key = lookupKey(word);
    return this.needed.has(key) && !this.vectors.has(key) ? key : undefined;
  }

  #keep(key: string, vector: Float32Array, place: string): void {
    if (!vector.every(Number.isFinite)) {
      throw new InputError(
        `${this.name}, ${place}: a value is not a finite number, such as -0.25. ${WAY_OUT}`,
      );
    }
    this.vectors.set(key, vector);
  }
}

function isBlank(byte: number | undefined): boolean {
  return byte === SPACE || byte === TAB || byte === LINE_FEED || byte === RETURN;
}

function skipBlanks(bytes: Buffer, start: number, end: number): number {
  let at = start;
  while (at < end && isBlank(bytes[at])) at++;
  return at;
}

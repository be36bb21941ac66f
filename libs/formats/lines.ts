import { InputError } from '../foundation/errors.js';
import { decodeText, nulFault, readOpening } from './decode.js';
import { describeLimit, MAX_RECORD_LENGTH } from './limits.js';
import type { InputFile } from './units.js';

/** Far above any paragraph, and low enough that a file without line breaks is refused at once. */
const MAX_LINE_LENGTH = 1024 * 1024;

/**
 * The lines of a text, blank ones included, without their LF or CRLF. `name` is what error messages call the file.
 * For `encoding`, see `decodeText`.
 */
export async function* readLines(
  bytes: AsyncIterable<Uint8Array>,
  name: string,
  encoding?: string,
): AsyncIterable<string> {
  let number = 0;
  const text = decodeText({ name, read: () => bytes }, encoding);
  for await (const lines of splitLines(text, name, /\r?\n/, MAX_LINE_LENGTH)) {
    for (const line of lines) {
      number++;
      if (line.includes('\0')) throw nulFault(name, number);
      yield line;
    }
  }
}

/** The lines of a file in batches, whether they end in LF, CRLF or, throughout, CR. */
export async function* linesOf(file: InputFile, encoding?: string): AsyncGenerator<string[]> {
  const opening = await readOpening(file, encoding);
  const lineEnd = opening.includes('\r') && !opening.includes('\n') ? /\r\n?|\n/ : /\r?\n/;
  yield* splitLines(decodeText(file, encoding), file.name, lineEnd, MAX_RECORD_LENGTH);
}

/** Cuts text into batches of lines. A line is given as soon as its end is certain. */
async function* splitLines(
  text: AsyncIterable<string>,
  name: string,
  lineEnd: RegExp,
  maxLength: number,
): AsyncIterable<string[]> {
  let [open, held, count] = ['', '', 0];
  for await (const chunk of text) {
    const joined = held + chunk;
    // The next chunk may start with the rest of a CRLF.
    held = joined.endsWith('\r') ? '\r' : '';
    const lines = joined.slice(0, joined.length - held.length).split(lineEnd);
    lines[0] = open + lines[0];
    if (lines[0].length > maxLength) {
      throw new InputError(
        `${name}, line ${count + 1}: the line is longer than ${describeLimit(maxLength)}. ` +
          'Check that this is a text file with LF or CRLF line ends, or split the line.',
      );
    }
    open = lines.pop()!;
    count += lines.length;
    if (lines.length > 0) yield lines;
  }
  if (open !== '') yield [open];
}

import { InputError } from '../foundation/errors.js';

/** Far above any paragraph, and low enough that a file without line breaks is refused at once. */
export const MAX_LINE_BYTES = 1024 * 1024;

const LINE_FEED = 0x0a;
const utf8 = new TextDecoder('utf-8', { fatal: true });

/**
 * The lines of UTF-8 text, blank ones included, without their LF or CRLF and without a byte-order mark.
 * `name` is what error messages call the file.
 */
export async function* readLines(bytes: AsyncIterable<Uint8Array>, name: string): AsyncIterable<string> {
  let number = 1;
  let parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of bytes) {
    for (let start = 0; start < chunk.length;) {
      const feed = chunk.indexOf(LINE_FEED, start);
      const end = feed < 0 ? chunk.length : feed;
      parts.push(chunk.subarray(start, end));
      size += end - start;
      if (size > MAX_LINE_BYTES) {
        throw new InputError(
          `${name}, line ${number}: the line is longer than ${MAX_LINE_BYTES / 2 ** 20} MB. ` +
            'Check that this is a text file with LF or CRLF line ends, or split the line.',
        );
      }
      if (feed < 0) break;
      yield decodeLine(parts, name, number++);
      parts = [];
      size = 0;
      start = feed + 1;
    }
  }
  const last = decodeLine(parts, name, number);
  if (last !== '') yield last;
}

function decodeLine(parts: Uint8Array[], name: string, number: number): string {
  let line;
  try {
    line = utf8.decode(parts.length === 1 ? parts[0] : Buffer.concat(parts));
  } catch {
    throw new InputError(`${name}, line ${number}: these bytes are not UTF-8. Save the file as UTF-8 text.`);
  }
  if (line.includes('\0')) {
    throw new InputError(
      `${name}, line ${number}: found a NUL byte, as in UTF-16 or a binary file. Save the file as UTF-8 text.`,
    );
  }
  return line.endsWith('\r') ? line.slice(0, -1) : line;
}

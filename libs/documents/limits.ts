import { describeLimit } from '../formats/limits.js';
import { InputError } from '../foundation/errors.js';

/** Of a file that is translated whole, and so held in memory. */
export const MAX_DOCUMENT_BYTES = 128 * 2 ** 20;

/** Of HTML, Markdown, or the text parts of a DOCX once unpacked. Parsed, they take many times as much. */
export const MAX_MARKUP_BYTES = 48 * 2 ** 20;

/** In UTF-16 units, markers included. */
export const MAX_PARAGRAPH_LENGTH = 1_000_000;

export function checkDocumentSize(name: string, bytes: number, limit = MAX_DOCUMENT_BYTES): void {
  if (bytes <= limit) return;
  const what = limit === MAX_MARKUP_BYTES ? 'the text and markup of one document' : 'one document';
  throw new InputError(`${name} is larger than ${describeLimit(limit)}, the limit for ${what}. Split it.`);
}

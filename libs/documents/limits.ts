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

/** A file made of little but these takes far more memory than its size suggests. */
const PIECES = {
  text: { pattern: /\r\n?|\n/g, limit: 2_000_000, what: 'lines' },
  html: { pattern: /</g, limit: 1_000_000, what: 'tags' },
  markdown: { pattern: /\r\n?|[\n*_[<|`&\\]/g, limit: 500_000, what: 'lines and marks' },
  docx: { pattern: /<(?!\/)/g, limit: 2_000_000, what: 'XML elements' },
};

export function checkPieceCount(name: string, text: string, format: keyof typeof PIECES): void {
  const { pattern, limit, what } = PIECES[format];
  if (text.length <= limit) return;
  let count = 0;
  for (const _ of text.matchAll(pattern)) {
    if (++count > limit)
      throw new InputError(
        `${name} has more than ${limit.toLocaleString('en')} ${what}, the limit for one document. Split it.`,
      );
  }
}

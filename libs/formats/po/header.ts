import { markedEncoding } from '../decode.js';
import { readStart } from '../input-file.js';
import type { InputFile } from '../units.js';
import type { PoEntry } from './parser.js';

/** The header follows the list of translators, which can be long. */
const HEADER_BYTES = 256 * 1024;

/** What templates say. Editors then save them as UTF-8. */
export const NO_CHARSET = /^(?:charset|(?:us-)?ascii)$/i;

/** A byte-order mark's, else the given one, else the header's `charset`, else UTF-8. */
export async function poEncoding(file: InputFile, given: string | undefined): Promise<string> {
  const head = (await readStart(file, HEADER_BYTES)).toString('latin1');
  const marked = markedEncoding(Buffer.from(head.slice(0, 3), 'latin1'));
  const header = /^msgid[ \t]*""\s*msgstr((?:\s*"[^\r\n]*)+)/m.exec(head)?.[1] ?? '';
  const charset = /charset=([\w.:-]+)/i.exec(header.replace(/"[ \t]*[\r\n]\s*"/g, ''))?.[1];
  const declared = charset && !NO_CHARSET.test(charset) ? charset : 'utf-8';
  return marked ?? given ?? declared;
}

export function isHeader({ id, context, isObsolete, fault }: PoEntry): boolean {
  return id?.text === '' && !context && !isObsolete && !fault;
}

export interface PoHeader {
  from?: string;
  to?: string;
  charset?: string;
  pluralForms?: string;
  revisionDate?: string;
}

export function readHeader(entry: PoEntry): PoHeader {
  const lines = entry.translations[0]!.text.split('\n');
  const field = (name: string) =>
    lines
      .find((line) => line.toLowerCase().startsWith(`${name}:`))
      ?.slice(name.length + 1)
      .trim() || undefined;
  return {
    from: field('x-source-language'),
    to: field('language'),
    charset: /charset=([\w.:-]+)/i.exec(field('content-type') ?? '')?.[1],
    pluralForms: field('plural-forms'),
    revisionDate: field('po-revision-date'),
  };
}

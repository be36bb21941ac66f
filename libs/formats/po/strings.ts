import { TextDecoder } from 'node:util';

const ESCAPED: Record<string, string> = {
  n: '\n',
  t: '\t',
  r: '\r',
  a: '\x07',
  b: '\b',
  f: '\f',
  v: '\v',
  '"': '"',
  '\\': '\\',
};
const ESCAPES = new Map(Object.entries(ESCAPED).map(([letter, character]) => [character, `\\${letter}`]));

const BYTE = /\\(?:x([\da-fA-F]{1,2})|([0-7]{1,3}))/g;
/** Several bytes in a row may spell one character. */
const ESCAPE = new RegExp(`(?:${BYTE.source}){1,1024}|\\\\(.?)|"`, 'gs');

/** The text that a quoted string stands for, or why it is none. Bytes given in octal or hex are in `encoding`. */
export function unquote(quoted: string, encoding: string): string | { fault: string } {
  if (!quoted.startsWith('"')) return { fault: 'a text with no opening quote' };
  if (quoted.length < 2 || !quoted.endsWith('"')) return { fault: 'a text with no closing quote' };
  let fault: string | undefined;
  const text = quoted.slice(1, -1).replace(ESCAPE, (found, _hex, _octal, letter: string | undefined) => {
    if (found === '"') fault ??= 'a quote inside a text (write \\")';
    else if (letter === undefined) {
      const bytes = [...found.matchAll(BYTE)].map(([, hex, octal]) =>
        Number(hex ? `0x${hex}` : `0o${octal}`),
      );
      const decoded = new TextDecoder(encoding).decode(Uint8Array.from(bytes), { stream: true });
      if (decoded !== '' && !decoded.includes('\uFFFD')) return decoded;
      fault ??= `escaped bytes that are not ${encoding}`;
    } else if (Object.hasOwn(ESCAPED, letter)) return ESCAPED[letter]!;
    else fault ??= letter ? `the unknown escape \\${letter}` : 'a text with no closing quote';
    return found;
  });
  return fault === undefined ? text : { fault };
}

/** A keyword and its text, on one line or, as gettext does, with a new line after each line break. */
export function formatField(keyword: string, text: string, lineEnd = '\n'): string {
  const lines = text.split(/(?<=\n)/).map(quote);
  return `${keyword} ${lines.length > 1 ? ['""', ...lines].join(lineEnd) : (lines[0] ?? '""')}`;
}

function quote(text: string): string {
  const escaped = text.replace(/["\\]|[^\x20-\uFFFF]/g, (found) => {
    return ESCAPES.get(found) ?? `\\${found.charCodeAt(0).toString(8).padStart(3, '0')}`;
  });
  return `"${escaped}"`;
}

/** What XML 1.0 cannot hold, even as a reference: most control characters, lone surrogates, U+FFFE and U+FFFF. */
export const UNWRITABLE = /[^\t\n\r\x20-\uD7FF\uE000-\uFFFD\u{10000}-\u{10FFFF}]/gu;

const REFERENCES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  "'": '&apos;',
  '\t': '&#9;',
  '\n': '&#10;',
  '\r': '&#13;',
};

export function hexCode(character: string): string {
  return character.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0');
}

/**
 * Text for an element's content. A parser would turn a bare CR into LF. Characters that XML cannot hold become
 * U+FFFD: to keep them, write them in the format's own way first, or through `spellUnwritable`.
 */
export function escapeText(text: string): string {
  return text.replace(/[&<>\r]/g, (found) => REFERENCES[found]!).replace(UNWRITABLE, '\uFFFD');
}

/** As `escapeText`, for a value in either kind of quotes, where a parser would turn tabs and breaks into spaces. */
export function escapeAttribute(text: string): string {
  return escapeText(text).replace(/["'\t\n]/g, (found) => REFERENCES[found]!);
}

/** As in ` id="7" name="a"`, without those that are undefined. */
export function formatAttributes(attributes: Record<string, string | number | undefined>): string {
  let text = '';
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined) text += ` ${name}="${escapeAttribute(String(value))}"`;
  }
  return text;
}

const SPELT = '_x(00[01][0-9A-F]|005F|D[89A-F][0-9A-F]{2}|FFF[EF])';
const LOOKS_SPELT = new RegExp(`(?=${SPELT})_|${UNWRITABLE.source}`, 'gu');
const IS_SPELT = new RegExp(`${SPELT}_`, 'g');

/** Spells each character that XML cannot hold as Office Open XML does, as in `_x001F_`. */
export function spellUnwritable(text: string): string {
  return text.replace(LOOKS_SPELT, (found) => `_x${hexCode(found)}_`);
}

export function readSpelt(text: string): string {
  if (!text.includes('_x')) return text;
  return text.replace(IS_SPELT, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}

/** A note or native code as an element's content, which `readSpelt` gives back exactly. */
export function escapeSpelt(text: string): string {
  return escapeText(spellUnwritable(text));
}

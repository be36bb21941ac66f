import { onOneLine, type Placed } from './blocks.js';
import type { MarkdownInline } from './markdown-inlines.js';
import type { Copy } from './source-editor.js';

/** How much to escape. The first that is read back as meant is used, so that the file stays as plain as it was. */
export const CAUTIONS = ['none', 'text', 'all'] as const;

export interface Spelling {
  caution: (typeof CAUTIONS)[number];
  /** How the source escaped characters. Its renderer may need that where CommonMark does not. */
  escapes: ReadonlyMap<string, string>;
  isInTable: boolean;
  copy: Copy;
}

/** Safe in a table and out of one. */
export const PIPE = '&#124;';

const INLINE_MARKS = /[\\`*[\]<~|$]|&(?=#?\w+;)|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])/gu;
const ALL_MARKS = /[\\`*[\]<>~|$&_!(){}#:]/g;
/** What would start a heading, quote, list, rule, table or fence at the start of a line. */
const BLOCK_START = /^[ \t]*(?:\d{1,9}(?=[.)](?:\s|$))|(?=[>=]|[-+*#_:|~`]+(?:\s|$)|[-:|][-:| ]*$|```|~~~))/;

export function spellMarkdown(placed: Placed<MarkdownInline>[], spelling: Spelling): string {
  const { caution, copy } = spelling;
  const parts: string[] = [];
  let isLineStart = true;
  for (const [index, piece] of placed.entries()) {
    let part;
    if (typeof piece === 'string') {
      part = escapeText(piece, spelling);
      if (isLineStart) part = part.trimStart().replace(BLOCK_START, '$&\\');
    } else {
      part = piece.label === undefined ? copy(piece) : `][${piece.label}]`;
      if (caution === 'all') part = spellSafely(piece, part, placed[index - 1], isLineStart);
    }
    parts.push(part);
    if (typeof piece !== 'string' && /[\r\n][ \t>]*$/.test(part.slice(-80))) isLineStart = true;
    else if (part.trim() !== '') isLineStart = false;
  }
  return parts.join('');
}

export function spellDescription(text: string): string {
  return escapeText(onOneLine(text), { caution: 'text', escapes: new Map([['|', PIPE]]), isInTable: false });
}

/** `marks` are the quotes or brackets round it. */
export function spellTitle(text: string, marks: string): string {
  return onOneLine(text)
    .replaceAll(new RegExp(`[\\\\${marks}]|&(?=#?\\w+;)`, 'g'), '\\$&')
    .replaceAll('|', PIPE);
}

function escapeText(text: string, { caution, escapes, isInTable }: Omit<Spelling, 'copy'>): string {
  const marks = { none: isInTable ? /[`|\\]/g : /`/g, text: INLINE_MARKS, all: ALL_MARKS }[caution];
  const escaped = new Set(Array.from(text.matchAll(marks), ({ index }) => index));
  return text.replaceAll(/[^\p{L}\p{N} ]/gu, (character, index: number) => {
    return escapes.get(character) ?? (escaped.has(index) ? `\\${character}` : character);
  });
}

/** In a form that its neighbours cannot change the meaning of. */
function spellSafely(
  inline: MarkdownInline,
  raw: string,
  previous: Placed<MarkdownInline> | undefined,
  isLineStart: boolean,
): string {
  if (inline.element) return `<${inline.kind === 'close' ? '/' : ''}${inline.element}>`;
  if (inline.isBareLink) return raw.startsWith('www') ? `[${raw}](<http://${raw}>)` : `<${raw}>`;
  const touchesCode = raw.startsWith('`') && typeof previous === 'object' && previous.kind === 'word';
  if (touchesCode) return `<!---->${raw}`;
  return isLineStart && /^(?:<|```)/.test(raw) ? `&#32;${raw}` : raw;
}

/** `** a **` is not emphasis, so spaces move out of it. */
export function withSpacesOutside(placed: Placed<MarkdownInline>[]): Placed<MarkdownInline>[] {
  const moved: Placed<MarkdownInline>[] = [];
  const isMark = (piece: Placed<MarkdownInline> | undefined, kind: string) =>
    typeof piece === 'object' && piece.element !== undefined && piece.kind === kind;
  let isSpaceDue = false;
  for (const [index, piece] of placed.entries()) {
    if (isSpaceDue && !isMark(piece, 'close')) {
      if (typeof piece !== 'string' || !piece.startsWith(' ')) moved.push(' ');
      isSpaceDue = false;
    }
    if (typeof piece !== 'string') {
      moved.push(piece);
      continue;
    }
    let text = piece;
    if (text !== text.trimStart() && isMark(moved.at(-1), 'open')) {
      const before = moved.findLastIndex((earlier) => !isMark(earlier, 'open'));
      const outside = moved[before];
      if (typeof outside !== 'string' || !outside.endsWith(' ')) moved.splice(before + 1, 0, ' ');
      text = text.trimStart();
    }
    if (text !== text.trimEnd() && isMark(placed[index + 1], 'close'))
      [text, isSpaceDue] = [text.trimEnd(), true];
    moved.push(text);
  }
  return moved;
}

import { escapeText } from '../formats/xml/escape.js';
import type { Placed } from './blocks.js';
import type { RunFormat, WordInline } from './docx-inlines.js';
import type { Copy } from './source-editor.js';

const [FORMAT, BASE_FORMAT] = ['format', 'base format'];
/** What shows even on a space. */
const LINES_AND_SHADES = /<(?:[\w.-]+:)?(?:u|strike|dstrike|highlight|shd|bdr)[\s/>]/;

/**
 * Puts a pair round each stretch of text in one format. The commonest format between two breaks needs none: it is
 * noted once at their start, where the model never sees it.
 */
export function withFormatPairs(inlines: WordInline[]): WordInline[] {
  const lines: WordInline[][] = [];
  let from = 0;
  for (const [index, inline] of inlines.entries()) {
    if (inline.kind !== 'break') continue;
    lines.push(pairFormats(inlines.slice(from, index)), [inline]);
    from = index + 1;
  }
  return [...lines, pairFormats(inlines.slice(from))].flat();
}

function pairFormats(line: WordInline[]): WordInline[] {
  const base = commonestFormat(line);
  if (!base) return line;
  const paired: WordInline[] = [{ kind: 'break', name: BASE_FORMAT, format: base }];
  let current = base;
  const change = (format: RunFormat) => {
    if (format.key === current.key) return;
    if (current !== base) paired.push({ kind: 'close', name: FORMAT });
    current = format.key === base.key ? base : format;
    if (current !== base) paired.push({ kind: 'open', name: FORMAT, format });
  };
  let spaces: WordInline[] = [];
  for (const inline of [...line, undefined]) {
    const isPlainSpace = inline?.text?.trim() === '' && !LINES_AND_SHADES.test(inline.format!.key);
    if (isPlainSpace) {
      spaces.push(inline);
      continue;
    }
    const format = inline?.kind === 'text' ? inline.format! : base;
    // A space looks the same in bold, so it goes with its neighbours.
    if (format.key !== current.key) change(base);
    for (const space of spaces) paired.push(space);
    spaces = [];
    change(format);
    if (inline) paired.push(inline);
  }
  return paired;
}

/** Text in a link counts only where there is no other, so that the link and its style need just one pair. */
function commonestFormat(line: WordInline[]): RunFormat | undefined {
  const weights = new Map<string, { format: RunFormat; weight: number }>();
  let links = 0;
  for (const { kind, name, text, format } of line) {
    if (name === 'hyperlink' || name === 'field')
      links = Math.max(0, links + Number(kind === 'open') - Number(kind === 'close'));
    if (text === undefined || !/\p{L}/u.test(text)) continue;
    const entry = weights.get(format!.key) ?? { format: format!, weight: 0 };
    entry.weight += links > 0 ? text.length * 1e-9 : text.length;
    weights.set(format!.key, entry);
  }
  return [...weights.values()].sort((first, second) => second.weight - first.weight)[0]?.format;
}

/** The content of a paragraph, with one run for each stretch of text in one format. */
export function writeRuns(placed: Placed<WordInline>[], prefix: string, copy: Copy): string {
  const run = ({ properties }: RunFormat, content: string) =>
    `<${prefix}r>${properties}${content}</${prefix}r>`;
  let xml = '';
  let pending: { format: RunFormat; text: string } | undefined;
  const flush = () => {
    if (pending?.text) xml += run(pending.format, textElements(pending.text, prefix));
    pending = undefined;
  };
  const write = (text: string, format: RunFormat) => {
    if (pending?.format.key !== format.key) flush();
    pending ??= { format, text: '' };
    pending.text += text;
  };
  let base: RunFormat | undefined;
  let marked: RunFormat | undefined;
  for (const piece of placed) {
    if (typeof piece === 'string') write(piece, marked ?? base!);
    else if (piece.name === BASE_FORMAT) base = piece.format;
    else if (piece.name === FORMAT) marked = piece.format;
    else if (piece.range) {
      flush();
      xml += piece.format ? run(piece.format, copy(piece.range)) : copy(piece.range);
    } else write(piece.text!, piece.format!);
  }
  flush();
  return xml;
}

function textElements(text: string, prefix: string): string {
  return text
    .split('\u2011')
    .map((part) => part && `<${prefix}t xml:space="preserve">${escapeText(part)}</${prefix}t>`)
    .join(`<${prefix}noBreakHyphen/>`);
}

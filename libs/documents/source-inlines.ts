import { markBlock, type Placed } from './blocks.js';
import type { Inline } from './inlines.js';
import type { Copy, Range, SourceEditor } from './source-editor.js';

/** An inline of HTML or Markdown, which is written back by copying its source. */
export interface SourceInline extends Inline, Range {}

/** A template's variable or statement that holds a character which escaping would change. */
export const TEMPLATE_CODE = /\{(?=\{?[^{}]{0,400}?[<>&*_|[\\~`])(?:\{[^{}]{1,400}\}|%[^{}]{1,400}%)\}/;

const isSpace = (character: string) => ' \t\n\f\r'.includes(character);

/** A stretch of text, with its outer whitespace apart. Inside it, any run of whitespace is one space. */
export function textInlines(
  source: string,
  { start, end }: Range,
  decode: (raw: string) => string = (raw) => raw,
): SourceInline[] {
  let [first, last] = [start, end];
  while (first < last && isSpace(source[first]!)) first++;
  while (first < last && isSpace(source[last - 1]!)) last--;
  const words = decode(source.slice(first, last)).replaceAll(/[ \t\n\f\r]+/g, ' ');
  const inlines: SourceInline[] = [
    { kind: 'text', text: ' ', start, end: first },
    { kind: 'text', text: words, start: first, end: last },
    { kind: 'text', text: ' ', start: last, end },
  ];
  return inlines.filter((inline) => inline.end > inline.start);
}

/** Makes an edit of inlines that follow each other without a gap, if they hold any words. */
export function addBlock<T extends SourceInline>(
  editor: SourceEditor,
  inlines: readonly T[],
  render: (placed: Placed<T>[], copy: Copy) => string,
): void {
  const block = markBlock(withSingleSpaces(inlines), (stretch) =>
    stretch.length > 0 ? editor.source.slice(stretch[0]!.start, stretch.at(-1)!.end) : '',
  );
  if (block.segments.length === 0) return;
  editor.add({
    start: inlines[0]!.start,
    end: inlines.at(-1)!.end,
    segments: block.segments.map(({ text, codes, first }) => ({
      text,
      codes,
      line: editor.lineAt(first.start),
    })),
    render: (translations, copy) => render(block.fill(translations), copy),
  });
}

function withSingleSpaces<T extends SourceInline>(inlines: readonly T[]): T[] {
  const joined: T[] = [];
  for (const inline of inlines) {
    const last = joined.at(-1);
    if (last?.text === ' ' && inline.text === ' ') joined[joined.length - 1] = { ...last, end: inline.end };
    else joined.push(inline);
  }
  return joined;
}

import { nulFault } from '../formats/decode.js';
import { onOneLine } from './blocks.js';
import type { DocumentSegment } from './document.js';
import type { Chunks } from './encoding.js';
import { MAX_PARAGRAPH_LENGTH } from './limits.js';
import { longParagraph } from './source-editor.js';

/** A line of plain text, blank or not; when unwrapping, the lines between two blank ones. */
export interface Paragraph extends DocumentSegment {
  lines: Line[];
}

interface Line {
  content: string;
  /** LF, CRLF or CR; empty at the end of the file. */
  end: string;
}

const LINE_END = /(\r\n?|\n)/;

/** Gives each paragraph as soon as its end is certain, so that a typed line is not kept waiting. */
export async function* readParagraphs(text: Chunks, name: string, unwrap = false): AsyncIterable<Paragraph> {
  let waiting: Line[] = [];
  let [number, length] = [0, 0];
  for await (const lines of readLines(text, () => longParagraph(name, number + 1))) {
    for (const line of lines) {
      number++;
      if (line.content.length > MAX_PARAGRAPH_LENGTH) throw longParagraph(name, number);
      if (line.content.includes('\0')) throw nulFault(name, number);
      if (unwrap && line.content.trim() !== '') {
        waiting.push(line);
        length += line.content.length + 1;
        if (length > MAX_PARAGRAPH_LENGTH) throw longParagraph(name, number + 1 - waiting.length);
        continue;
      }
      if (waiting.length > 0) yield unwrapped(waiting, number - waiting.length);
      [waiting, length] = [[], 0];
      yield { text: line.content, line: number, lines: [line] };
    }
  }
  if (waiting.length > 0) yield unwrapped(waiting, number + 1 - waiting.length);
}

/** The paragraph with its own outer whitespace and line ends. A wrapped one is spread over as many lines again. */
export function writeParagraph({ text, lines }: Paragraph, translation: string): string {
  if (translation === text) return lines.map(({ content, end }) => content + end).join('');
  const parts = spread(
    onOneLine(translation).trim(),
    lines.map(({ content }) => content.trim().length),
  );
  return parts
    .map((part, index) => {
      const { content: first } = lines[index]!;
      const { content: last, end } = index === parts.length - 1 ? lines.at(-1)! : lines[index]!;
      const indent = first.slice(0, first.length - first.trimStart().length);
      return indent + part + last.slice(last.trimEnd().length) + end;
    })
    .join('');
}

async function* readLines(text: Chunks, tooLong: () => Error): AsyncIterable<Line[]> {
  let [open, held] = ['', ''];
  for await (const chunk of text) {
    const joined = held + chunk;
    // The next chunk may start with the rest of a CRLF.
    held = joined.endsWith('\r') ? '\r' : '';
    const pieces = joined.slice(0, joined.length - held.length).split(LINE_END);
    pieces[0] = open + pieces[0];
    open = pieces.pop()!;
    yield Array.from({ length: pieces.length / 2 }, (_, at) => ({
      content: pieces[2 * at]!,
      end: pieces[2 * at + 1]!,
    }));
    if (open.length > MAX_PARAGRAPH_LENGTH) throw tooLong();
  }
  if (open + held !== '') yield [{ content: open, end: held }];
}

function unwrapped(lines: Line[], line: number): Paragraph {
  return { text: lines.map(({ content }) => content.trim()).join(' '), line, lines };
}

/** Cuts at spaces into parts in the proportions of `widths`; into fewer only if there are fewer words. */
function spread(text: string, widths: number[]): string[] {
  if (widths.length === 1) return [text];
  const words = text.split(/ +/);
  const scale = (text.length + 1) / widths.reduce((sum, width) => sum + width + 1, 0);
  const parts: string[] = [];
  let [taken, used, goal] = [0, 0, 0];
  for (const [index, width] of widths.entries()) {
    const linesLeft = widths.length - index - 1;
    const first = taken;
    goal += (width + 1) * scale;
    do used += words[taken++]!.length + 1;
    while (taken < words.length - linesLeft && (linesLeft === 0 || used + words[taken]!.length / 2 < goal));
    parts.push(words.slice(first, taken).join(' '));
    if (taken === words.length) break;
  }
  return parts;
}

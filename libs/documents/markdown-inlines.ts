import { decodeHTMLStrict } from 'entities/decode';
import type { HtmlMarkup } from './html-markup.js';
import type { MarkdownNode } from './markdown-syntax.js';
import type { Range } from './source-editor.js';
import { textInlines, type SourceInline } from './source-inlines.js';

export interface MarkdownInline extends SourceInline {
  /** Of emphasis: the element that can stand in where its marks would not be read as such. */
  element?: string;
  /** Of the end of `[text]` or `[text][]`: the label, which must be spelt out once the text changes. */
  label?: string;
  isBareLink?: boolean;
}

export interface InlineSource {
  source: string;
  html: HtmlMarkup;
  isDefined: (label: string) => boolean;
  /** Called with an image's description, or with a title without its quotes. */
  onAttribute?: (range: Range, kind: 'description' | 'title', node: MarkdownNode) => void;
}

const ELEMENTS: Record<string, string> = { Emphasis: 'em', StrongEmphasis: 'strong', Strikethrough: 'del' };
const KINDS: Record<string, SourceInline['kind']> = {
  InlineCode: 'word',
  Autolink: 'word',
  Verbatim: 'word',
  HardBreak: 'break',
  LineLabel: 'break',
};

/** The inlines that cover `range`, whose parsed pieces are `nodes`. */
export function markdownInlines(
  context: InlineSource,
  range: Range,
  nodes: MarkdownNode[],
): MarkdownInline[] {
  const walk = new Walk(context);
  const { depth } = context.html.open;
  walk.children(range, nodes);
  // A tag that a paragraph leaves open must not silence those after it.
  context.html.open.popTo(depth);
  return walk.inlines;
}

/** The text with spaces for the `>` that start its lines, so that offsets stay as they are. */
export function withoutQuoteMarks(source: string, { start, end, children }: MarkdownNode): string {
  let [text, done] = ['', start];
  for (const mark of children.filter(({ name }) => name === 'QuoteMark')) {
    text += `${source.slice(done, mark.start)} `;
    done = mark.end;
  }
  return text + source.slice(done, end);
}

class Walk {
  readonly inlines: MarkdownInline[] = [];

  constructor(private readonly context: InlineSource) {}

  children({ start, end }: Range, nodes: MarkdownNode[]): void {
    let done = start;
    for (const node of nodes) {
      if (node.start < start || node.end > end) continue;
      this.#text({ start: done, end: node.start });
      this.#node(node);
      done = node.end;
    }
    this.#text({ start: done, end });
  }

  #text(range: Range, text?: string): void {
    const { source, html } = this.context;
    if (range.start >= range.end) return;
    if (html.content !== 'text') this.inlines.push({ kind: html.content, ...range });
    else if (text !== undefined) this.inlines.push({ kind: 'text', text, ...range });
    else this.inlines.push(...textInlines(source, range));
  }

  #node(node: MarkdownNode): void {
    const { source, html } = this.context;
    const { name, start, end } = node;
    const raw = source.slice(start, end);
    if (name === 'Escape') this.#text({ start, end }, raw.slice(1));
    else if (name === 'Entity') this.#text({ start, end }, decodeHTMLStrict(raw));
    else if (name === 'QuoteMark') this.#text({ start, end }, ' ');
    else if (name === 'Link' || name === 'Image') this.#link(node);
    else if (name in ELEMENTS) this.#emphasis(node);
    else if (name === 'HTMLTag') {
      const add = (inline: SourceInline) => this.inlines.push(inline);
      html.read(withoutQuoteMarks(source, node), start, add, (tag) => add({ kind: 'break', ...tag }));
    } else {
      const isBareLink = name === 'Verbatim' && /^(?:http|www)/.test(raw);
      this.inlines.push({ kind: KINDS[name] ?? 'aside', start, end, isBareLink });
    }
  }

  #emphasis({ name, children }: MarkdownNode): void {
    const [open, close] = [children[0]!, children.at(-1)!];
    const element = ELEMENTS[name];
    this.inlines.push({ kind: 'open', name, element, start: open.start, end: open.end });
    this.children({ start: open.end, end: close.start }, children);
    this.inlines.push({ kind: 'close', name, element, start: close.start, end: close.end });
  }

  #link(node: MarkdownNode): void {
    const { source, html, isDefined, onAttribute } = this.context;
    const { name, start, end, children } = node;
    const [open, close] = children.filter((child) => child.name === 'LinkMark') as [
      MarkdownNode,
      MarkdownNode,
    ];
    const inner = { start: open.end, end: close.start };
    const label = implicitLabel(source, node);
    if (label !== undefined && !isDefined(label)) {
      this.#text({ start, end: open.end });
      this.children(inner, children);
      return this.#text({ start: close.start, end });
    }
    const title = children.find((child) => child.name === 'LinkTitle');
    if (title && html.content === 'text')
      onAttribute?.({ start: title.start + 1, end: title.end - 1 }, 'title', title);
    if (name === 'Image') {
      if (html.content === 'text') onAttribute?.(inner, 'description', node);
      this.inlines.push({ kind: 'aside', start, end });
      return;
    }
    this.inlines.push({ kind: 'open', name, isItem: true, start, end: open.end });
    this.children(inner, children);
    this.inlines.push({ kind: 'close', name, isItem: true, label, start: close.start, end });
  }
}

/** The text of `[text]` or `[text][]`, which is also its label; undefined for any other link. */
export function implicitLabel(source: string, { start, end, children }: MarkdownNode): string | undefined {
  const [open, close] = children.filter(({ name }) => name === 'LinkMark') as [MarkdownNode, MarkdownNode];
  if (end !== close.end && source.slice(close.end, end) !== '[]') return undefined;
  const label = withoutQuoteMarks(source, { name: '', start, end: close.start, children });
  return label.slice(open.end - start).replaceAll(/\s+/g, ' ');
}

import { decodeHTMLStrict } from 'entities/decode';
import { InputError } from '../foundation/errors.js';
import type { Placed } from './blocks.js';
import { HtmlMarkup } from './html-markup.js';
import { checkPieceCount } from './limits.js';
import { openMarkup, type MarkedOpener } from './marked-document.js';
import {
  implicitLabel,
  markdownInlines,
  withoutQuoteMarks,
  type InlineSource,
  type MarkdownInline,
} from './markdown-inlines.js';
import { labelKey, MarkdownLimitError, markdownParser, type MarkdownNode } from './markdown-syntax.js';
import {
  CAUTIONS,
  PIPE,
  spellDescription,
  spellMarkdown,
  spellTitle,
  withSpacesOutside,
} from './markdown-text.js';
import { SourceEditor, type Copy, type Range } from './source-editor.js';
import { addBlock } from './source-inlines.js';

/** YAML or TOML. Its first line must hold something, or it is a rule with text below. */
const FRONT_MATTER = /^(---|\+\+\+)[ \t]*(?:\r\n?|\n)(?:\S[^]*?[\r\n])??(?:\1|\.\.\.)[ \t]*(?:[\r\n]|$)/;
/** Site generators that read Markdown as MDX run such a paragraph. */
const IMPORT = /^import [^\n]{1,400} from ["'][^"'\s]+["'];?[ \t]*(?:[\r\n]|$)/;
const PROSE_BLOCK = /^(?:Paragraph|Task|TableCell|ATXHeading|SetextHeading)/;

export const openMarkdown: MarkedOpener = (file, { encoding }) =>
  openMarkup(file, encoding, (editor) => {
    checkPieceCount(file.name, editor.source, 'markdown');
    try {
      new MarkdownReader(editor).read();
    } catch (error) {
      if (!(error instanceof MarkdownLimitError)) throw error;
      throw new InputError(`${file.name}, line ${editor.lineAt(error.offset)}: ${error.message}`);
    }
  });

class MarkdownReader {
  readonly #labels = new Set<string>();
  readonly #isDefined = (label: string) => this.#labels.has(labelKey(label));
  readonly #parse = markdownParser(this.#isDefined);
  readonly #context: InlineSource;

  constructor(private readonly editor: SourceEditor) {
    this.#context = {
      source: editor.source,
      html: new HtmlMarkup(editor),
      isDefined: this.#isDefined,
      onAttribute: (range, kind, node) => this.#addAttribute(range, kind, node),
    };
  }

  read(): void {
    const body = this.editor.source.replace(FRONT_MATTER, (matter) => matter.replaceAll(/[^\r\n]/g, ' '));
    const tree = this.#parse(body);
    this.#collectLabels(tree);
    // What is a link depends on the definitions, which may come after it.
    this.#addBlocks(this.#labels.size > 0 ? this.#parse(body) : tree);
  }

  #collectLabels(node: MarkdownNode): void {
    const label = node.name === 'LinkReference' && node.children.find(({ name }) => name === 'LinkLabel');
    if (label) this.#labels.add(labelKey(withoutQuoteMarks(this.editor.source, label).slice(1, -1)));
    else if (!PROSE_BLOCK.test(node.name)) for (const child of node.children) this.#collectLabels(child);
  }

  #addBlocks(node: MarkdownNode): void {
    if (PROSE_BLOCK.test(node.name)) this.#addProse(node);
    else if (node.name === 'HTMLBlock') this.#addHtml(node);
    else for (const child of node.children) this.#addBlocks(child);
  }

  #addHtml(node: MarkdownNode): void {
    const html = withoutQuoteMarks(this.editor.source, node);
    // A tag alone on the first line is what makes this a block of HTML, so nothing may join it there.
    const opening = /^<[^<>\r\n]*>[ \t]*[\r\n]/.exec(html)?.[0] ?? '';
    this.#context.html.addBlocks(html, node.start, node.start + opening.length);
  }

  #addProse(node: MarkdownNode): void {
    const { start, end, children } = node;
    if (IMPORT.test(this.editor.source.slice(start, end))) return;
    const marks = children.filter(({ name }) => name === 'HeaderMark' || name === 'TaskMarker');
    const range = {
      start: marks.find((mark) => mark.start === start)?.end ?? start,
      end: marks.find((mark) => mark.start > start)?.start ?? end,
    };
    const inlines = markdownInlines(this.#context, range, children);
    addBlock(this.editor, inlines, (placed, copy) => this.#render(node.name, inlines, placed, copy));
  }

  #render(block: string, inlines: MarkdownInline[], placed: Placed<MarkdownInline>[], copy: Copy): string {
    const pieces = withSpacesOutside(placed);
    const spelling = { escapes: this.#escapes(inlines), isInTable: block === 'TableCell', copy };
    // Even an escaped `|` can make a table of an underlined heading.
    if (block.startsWith('Setext')) spelling.escapes.set('|', PIPE);
    const meant = outline(pieces);
    let text = '';
    for (const caution of CAUTIONS) {
      text = spellMarkdown(pieces, { ...spelling, caution });
      if (caution === 'all' || this.#outlineOf(text) === meant) break;
    }
    // A `#` at the end of a heading would be taken for its closing mark.
    return block.startsWith('ATX') && typeof pieces.at(-1) === 'string'
      ? text.replace(/(?<=\s)#{1,200}$/, '\\$&')
      : text;
  }

  #escapes(inlines: MarkdownInline[]): Map<string, string> {
    const escapes = new Map<string, string>();
    for (const { text, start, end } of inlines) {
      const raw = this.editor.source.slice(start, end);
      if (text !== undefined && raw !== text && /^[\\&]/.test(raw)) escapes.set(text, raw);
    }
    return escapes;
  }

  /** How the text reads as a paragraph of its own; undefined if it reads as anything else. */
  #outlineOf(text: string): string | undefined {
    const source = text.replaceAll(/([\r\n])[ \t>]+/g, '$1').trim();
    const [block, another] = this.#parse(source).children;
    if (block?.name !== 'Paragraph' || another) return undefined;
    const html = new HtmlMarkup(new SourceEditor(this.editor.name, source));
    return outline(markdownInlines({ source, html, isDefined: this.#isDefined }, block, block.children));
  }

  /** Markup means nothing in a description or title, so each is translated as plain text. */
  #addAttribute(range: Range, kind: 'description' | 'title', node: MarkdownNode): void {
    const { source } = this.editor;
    const label = kind === 'description' ? implicitLabel(source, node) : undefined;
    const text =
      kind === 'title'
        ? decodeHTMLStrict(
            withoutQuoteMarks(source, node)
              .slice(1, -1)
              .replaceAll(/\\([!-/:-@[-`{-~])/g, '$1'),
          )
        : markdownInlines({ ...this.#context, onAttribute: undefined }, range, node.children)
            .map(
              (inline) =>
                inline.text ??
                (inline.kind === 'word' ? source.slice(inline.start, inline.end).replaceAll('`', '') : ''),
            )
            .join('');
    if (!/\p{L}/u.test(text)) return;
    this.editor.add({
      start: range.start,
      end: label === undefined ? range.end : node.end,
      segments: [{ text: text.replaceAll(/[ \t\r\n]+/g, ' '), line: this.editor.lineAt(range.start) }],
      render: ([translation]) => {
        if (kind === 'title') return spellTitle(translation!, source[range.start - 1]! + source[range.end]!);
        const escaped = spellDescription(translation!);
        return label === undefined ? escaped : `${escaped}][${label}]`;
      },
    });
  }
}

/** The text and the order of the markup, whatever their spelling. */
function outline(pieces: Placed<MarkdownInline>[]): string {
  return pieces
    .map((piece) => {
      if (typeof piece === 'string') return piece;
      // A bare link takes in whatever touches it.
      const extent = piece.isBareLink ? piece.end - piece.start : '';
      return piece.text ?? `\0${piece.kind}${piece.name ?? ''}${extent}\0`;
    })
    .join('')
    .replaceAll(/\s+/g, '');
}

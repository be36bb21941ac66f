import { decodeHTML } from 'entities/decode';
import { foreignContent, Tokenizer, type Token } from 'parse5';
import { primaryLanguage, type Languages } from '../foundation/pairs.js';
import { onOneLine, type Placed } from './blocks.js';
import { characterReference } from './encoding.js';
import * as elements from './html-elements.js';
import { OpenNames } from './open-names.js';
import type { Copy, Range, SourceEditor } from './source-editor.js';
import { addBlock, TEMPLATE_CODE, textInlines, type SourceInline } from './source-inlines.js';

/** What the text inside an element is: to translate, or a code of that kind. */
type Content = 'text' | 'word' | 'aside';

/** PHP, ERB, JSP and the like. A server takes these out before a browser could read a `>` or a quote in them. */
const SERVER_CODE = /<\?(?:php|=)(?:(?!<\?)[^])*?\?>|<%(?:(?!<%)[^])*?%>/gi;
const SERVER_OUTPUT = /^<(?:[?%]=|\?php\s+echo\b)/i;
/** What the tokenizer is shown in place of server code, at the same length. Both are noncharacters. */
const [MASK_START, MASK] = ['\uFDD0', '\uFDD1'];

/** A browser drops `</>`, and a tag that the file ends in. */
const CODE_IN_TEXT = new RegExp(`${MASK_START}${MASK}*|${TEMPLATE_CODE.source}|(</>|</?[a-z][^]*$)`, 'gi');
const ATTRIBUTE = /([^ \t\n\f\r=]+[ \t\n\f\r]*=[ \t\n\f\r]*)("[^"]*"|'[^']*'|[^ \t\n\f\r>]+)/y;

const REFERENCES = new Map(
  Object.entries({ '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', '\u00A0': '&nbsp;' }),
);

/**
 * Turns HTML into inlines, and its attributes into edits. It follows the tags in the order of the source, since a
 * browser's tree moves, drops and repeats them, and so could not be written back as it came.
 */
export class HtmlMarkup {
  readonly open = new OpenNames<Content>();
  readonly #isXml: boolean;

  /** With `languages`, `lang` attributes follow the translation. */
  constructor(
    private readonly editor: SourceEditor,
    private readonly languages?: Languages,
  ) {
    this.#isXml = editor.source.startsWith('<?xml');
  }

  get content(): Content {
    return this.open.top ?? 'text';
  }

  /** `raw` stands at `offset` in the source. A block's tag goes to `endBlock`, and all else to `add`. */
  read(
    raw: string,
    offset: number,
    add: (inline: SourceInline) => void,
    endBlock: (tag: Range) => void,
  ): void {
    const html = raw.replaceAll(SERVER_CODE, ({ length }) => MASK_START.padEnd(length, MASK));
    let [done, isPlain] = [0, false];
    const textUntil = (end: number) => {
      for (const inline of this.#text(html, raw, { start: done, end }, isPlain))
        add({ ...inline, start: offset + inline.start, end: offset + inline.end });
    };
    const pass = ({ location }: Token.Token): Range => {
      textUntil(location!.startOffset);
      [done, isPlain] = [Math.min(location!.endOffset, html.length), false];
      return { start: offset + location!.startOffset, end: offset + done };
    };
    const addTag = (name: string, kind: SourceInline['kind'], range: Range) => {
      tokenizer.inForeignNode = this.#isForeign;
      if (elements.BLOCKS.has(name) && !this.open.has('svg')) return endBlock(range);
      const isItem = elements.ITEMS.has(name) || name.includes('-');
      const mayBeWord = !elements.FORMATTING.has(name);
      add({ kind: name === 'br' ? 'break' : kind, name, isItem, mayBeWord, ...range });
    };
    const ignore = () => undefined;
    const tokenizer: Tokenizer = new Tokenizer(
      { sourceCodeLocationInfo: true },
      {
        onStartTag: (tag) => {
          const range = pass(tag);
          this.#endImplied(tag);
          const around = this.#contentRound(tag);
          if (around === 'text') this.#addAttributes(tag, html, offset);
          const mode = this.#isForeign ? undefined : elements.TEXT_MODES.get(tag.tagName);
          const isOpen = this.#start(tag, around);
          if (isOpen && mode !== undefined) [tokenizer.state, isPlain] = [mode, true];
          addTag(tag.tagName, isOpen ? 'open' : 'aside', range);
        },
        onEndTag: (tag) => {
          const range = pass(tag);
          this.open.popThrough(tag.tagName);
          addTag(tag.tagName, 'close', range);
        },
        onComment: (comment) => add({ kind: 'aside', ...pass(comment) }),
        onDoctype: (doctype) => endBlock(pass(doctype)),
        onEof: () => textUntil(html.length),
        onCharacter: ignore,
        onNullCharacter: ignore,
        onWhitespaceCharacter: ignore,
      },
    );
    tokenizer.write(html, true);
  }

  /** Reads HTML that stands by itself, and makes an edit of each of its blocks. None starts before `firstOffset`. */
  addBlocks(html: string, offset = 0, firstOffset = 0): void {
    let inlines: SourceInline[] = [];
    const endBlock = () => {
      addBlock(
        this.editor,
        inlines.filter(({ start }) => start >= firstOffset),
        renderHtml,
      );
      inlines = [];
    };
    this.read(html, offset, (inline) => inlines.push(inline), endBlock);
    endBlock();
  }

  get #isForeign(): boolean {
    return this.#innermost(['svg', 'math']) > this.#innermost(elements.HTML_IN_FOREIGN);
  }

  #text(html: string, raw: string, { start, end }: Range, isPlain: boolean): SourceInline[] {
    if (start >= end) return [];
    if (this.content !== 'text') return [{ kind: this.content, start, end }];
    const parts: SourceInline[][] = [];
    let done = start;
    for (const { 0: code, 1: dropped, index } of html.slice(start, end).matchAll(CODE_IN_TEXT)) {
      if (dropped && isPlain) continue;
      parts.push(textInlines(html, { start: done, end: start + index }, decodeHTML));
      done = start + index + code.length;
      // A statement may be half of an `if` or a loop, so no word may move past it.
      const isStatement = code.startsWith(MASK_START) && !SERVER_OUTPUT.test(raw.slice(start + index, done));
      parts.push([
        { kind: dropped ? 'aside' : isStatement ? 'break' : 'word', start: start + index, end: done },
      ]);
    }
    return [...parts.flat(), ...textInlines(html, { start: done, end }, decodeHTML)];
  }

  /** Whether the tag leaves an element open. */
  #start(tag: Token.TagToken, around: Content): boolean {
    const { tagName: name, selfClosing } = tag;
    const closesItself = selfClosing && (this.#isXml || this.#isForeign || !elements.TEXT_MODES.has(name));
    if (elements.VOID.has(name) || closesItself) return false;
    const isCode = elements.CODE.has(name) && around === 'text' && attribute(tag, 'translate') !== 'yes';
    this.open.push(name, elements.NOT_PROSE.has(name) ? 'aside' : isCode ? 'word' : around);
    return true;
  }

  /** Ends what a start tag ends, as `<li>` ends the item before it. */
  #endImplied(tag: Token.TagToken): void {
    const name = tag.tagName;
    if (foreignContent.causesExit(tag)) this.#end(['svg', 'math'], elements.HTML_IN_FOREIGN);
    if (elements.BLOCKS.has(name) && !elements.INSIDE_PARAGRAPH.has(name))
      this.#end(['p'], ['button', 'object', 'svg']);
    const implied = elements.IMPLIED_ENDS.get(name);
    if (implied) this.#end(implied.ends, implied.unlessIn);
  }

  #end(names: string[], unlessIn: string[]): void {
    const barrier = this.#innermost(unlessIn);
    for (const name of names) if (this.open.placeOf(name) > barrier) this.open.popThrough(name);
  }

  #innermost(names: string[]): number {
    return Math.max(-1, ...names.map((name) => this.open.placeOf(name)));
  }

  /** By the tag's own `translate` or `notranslate`, else by the elements round it. */
  #contentRound(tag: Token.TagToken): Content {
    const inherited = this.content;
    if (inherited === 'aside') return inherited;
    const translate = attribute(tag, 'translate').toLowerCase();
    if (translate === 'no' || /(?:^|\s)notranslate(?:\s|$)/.test(attribute(tag, 'class'))) return 'word';
    return translate === 'yes' ? 'text' : inherited;
  }

  #addAttributes(tag: Token.TagToken, html: string, offset: number): void {
    for (const { name, value } of tag.attrs) {
      const language = this.#newLanguage(tag.tagName, name, value);
      if (
        !language &&
        !(elements.isProse(tag.tagName, name, (other) => attribute(tag, other)) && /\p{L}/u.test(value))
      )
        continue;
      ATTRIBUTE.lastIndex = (tag.location as Token.LocationWithAttributes).attrs![name]!.startOffset;
      const [, , raw] = ATTRIBUTE.exec(html) ?? [];
      if (raw === undefined || TEMPLATE_CODE.test(raw) || raw.includes(MASK_START)) continue;
      const end = offset + ATTRIBUTE.lastIndex;
      const start = end - raw.length;
      const text = value.replaceAll(/[ \t\n\f\r]+/g, ' ');
      this.editor.add({
        start,
        end,
        segments: language ? [] : [{ text, line: this.editor.lineAt(start) }],
        render: ([translation]) => quote(language ?? translation!, raw.startsWith("'") ? "'" : '"'),
      });
    }
  }

  #newLanguage(element: string, name: string, value: string): string | undefined {
    const { languages } = this;
    if (!languages || (name !== 'lang' && name !== 'xml:lang') || value === languages.to) return undefined;
    if (elements.CODE.has(element)) return undefined;
    const isOfSource = primaryLanguage(value.toLowerCase()) === primaryLanguage(languages.from);
    return element === 'html' || isOfSource ? languages.to : undefined;
  }
}

function attribute({ attrs }: Token.TagToken, wanted: string): string {
  return attrs.find(({ name }) => name === wanted)?.value ?? '';
}

function renderHtml(placed: Placed<SourceInline>[], copy: Copy): string {
  return placed
    .map((piece) => (typeof piece === 'string' ? escape(piece, /[&<>\u00A0]/g) : copy(piece)))
    .join('');
}

/** A `|` would end the cell of a Markdown table that the tag stands in. */
function quote(value: string, mark: string): string {
  return mark + escape(onOneLine(value), mark === '"' ? /[&<>|"]/g : /[&<>|']/g) + mark;
}

function escape(text: string, characters: RegExp): string {
  return text.replaceAll(characters, (found) => REFERENCES.get(found) ?? characterReference(found));
}

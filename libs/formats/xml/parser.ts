import { SaxesParser, type SaxesTagPlain } from 'saxes';
import { InputError } from '../../foundation/errors.js';
import { MAX_NESTING, MAX_RECORD_LENGTH } from '../limits.js';
import { declareEntities } from './entities.js';

/** XLIFF's `internal-file` holds the whole original document, in base64. */
const MAX_EMBEDDED_FILE = 256 * 2 ** 20;

/** Offsets count the UTF-16 code units of the decoded text, and every `end` is exclusive. */
export interface XmlTag {
  /** With its prefix, as in `w:p`. */
  name: string;
  /** Without its prefix. */
  local: string;
  /** By name as spelt, as in `xml:lang`. */
  attributes: Record<string, string | undefined>;
  /** Where the start tag begins, counted from 1. */
  line: number;
  start: number;
  /** Just after the start tag. */
  contentStart: number;
  /** Where the end tag begins; known once the element has closed. For `<a/>` it equals `end`. */
  contentEnd: number;
  end: number;
}

/** An element. The parser leaves `children` empty; `readElements` fills it. */
export interface XmlElement extends XmlTag {
  parent: XmlElement | undefined;
  /** Texts side by side are joined. */
  children: (XmlElement | string)[];
  /** The first fault inside it, with its line, in words for the user. */
  fault: string | undefined;
}

export interface XmlHandler {
  open(element: XmlElement): void;
  close(element: XmlElement): void;
  /** Text or a CDATA section, with references replaced. The offsets span its source. */
  text(text: string, start: number, end: number): void;
  /** A fault that the parser can read past. Without this method the file is refused. */
  fault?(cause: string, line: number, strayEndTag?: string): void;
}

/** saxes would read from such an `&` to the next `;`, however many elements away that is. */
const STRAY_AMPERSAND = /&(?![#\w.:-]{1,60};)/g;
const LONGEST_REFERENCE = 62;
/** Stands in for a stray `&`. XML allows it nowhere, and it keeps the offsets. */
const MASK = '\0';

const CAUSES: Record<string, string> = {
  'malformed character entity.': 'a reference to a character that XML does not allow',
  'disallowed character.': 'a character that XML does not allow there',
  'disallowed character in tag name': 'a "<" that starts no tag (write &lt;)',
  'undefined entity.': 'an entity that the file does not define',
  'text data outside of root node.': 'text outside the root element',
  'documents may contain only one root.': 'a second root element',
};
/** Blank lines before the declaration lose nothing. */
const HARMLESS = /^an XML declaration must be at the start/;
/** A restart is slow, so a file that needs one in every short unit is refused. */
const FREE_RESTARTS = 10_000;
const CHARACTERS_PER_RESTART = 1000;
const RESTART = new Error('Leaves saxes after an end tag that has emptied its stack');

/** Reports a fault without building an Error, whose stack trace would cost more than the parsing. */
class Saxes extends SaxesParser {
  constructor(private readonly onFault: (message: string) => void) {
    super({ defaultXMLVersion: '1.0', forceXMLVersion: true });
  }

  override fail(message: string): this {
    this.onFault(message);
    return this;
  }
}

/** Parses XML that comes in chunks. It reads nothing but those: no DTD and no external entity. */
export class XmlParser {
  private saxes: Saxes;
  private readonly stack: XmlElement[] = [];
  /** From the offsets and lines of saxes to the file's, which differ after a restart. */
  private offsetShift = 0;
  private lineShift = 0;
  private restarts = 0;
  private fed = 0;
  /** Where the last node ended, and so where the next begins. */
  private mark = 0;
  private markLine = 1;
  /** saxes closes elements before it checks the end tag's name, so closing waits for the next event. */
  private closing = 0;
  private closingStart = 0;
  private heldBack = '';
  private isMasking = false;
  private strayLine: number | undefined;

  constructor(
    private readonly fileName: string,
    private readonly handler: XmlHandler,
  ) {
    this.saxes = new Saxes((message) => this.failed(message));
    this.listen();
  }

  write(chunk: string): void {
    const text = this.heldBack + chunk;
    const cut = text.indexOf('&', Math.max(text.length - LONGEST_REFERENCE, text.lastIndexOf(';')));
    this.heldBack = cut < 0 ? '' : text.slice(cut);
    this.feedMasked(cut < 0 ? text : text.slice(0, cut));
    const limit = this.stack.at(-1)?.local === 'internal-file' ? MAX_EMBEDDED_FILE : MAX_RECORD_LENGTH;
    if (this.fed - this.mark > limit) {
      throw this.refusal(
        `a text, tag or comment is longer than the limit of ${limit.toLocaleString('en')} characters. ` +
          'Look there for a quote or comment that is never closed.',
        this.markLine,
      );
    }
  }

  end(): void {
    this.feedMasked(this.heldBack);
    const open = this.stack.at(-1);
    if (open) {
      throw this.refusal(
        `the file ends inside the <${open.name}> of line ${open.line}, so it was cut short. ` +
          'Copy or export it again.',
      );
    }
    this.saxes.close();
  }

  private get position(): number {
    return this.saxes.position + this.offsetShift;
  }

  private get line(): number {
    return this.saxes.line + this.lineShift;
  }

  private feedMasked(text: string): void {
    let from = 0;
    for (const { index } of text.matchAll(STRAY_AMPERSAND)) {
      this.feed(text.slice(from, index));
      this.isMasking = true;
      this.feed(MASK);
      this.isMasking = false;
      this.strayLine ??= this.line;
      from = index + 1;
    }
    this.feed(text.slice(from));
  }

  private feed(text: string): void {
    this.fed += text.length;
    for (let rest = text; rest;) {
      try {
        this.saxes.write(rest);
        rest = '';
      } catch (error) {
        if (error !== RESTART) throw error;
        rest = rest.slice(rest.length - (this.fed - this.mark));
        this.restart();
      }
    }
    this.close();
  }

  /** Goes on in a new saxes, with the same elements open. */
  private restart(): void {
    const startTags = this.stack.map(({ name }) => `<${name}>`).join('');
    const { ENTITIES } = this.saxes;
    this.saxes = new Saxes((message) => this.failed(message));
    this.saxes.ENTITIES = ENTITIES;
    this.saxes.write(startTags);
    this.offsetShift = this.mark - startTags.length;
    this.lineShift = this.markLine - 1;
    this.listen();
  }

  private listen(): void {
    const { saxes } = this;
    // saxes reports a text after the `<` that ends it, and a comment before its `>`.
    saxes.on('text', (text) => this.text(text, this.position - 1, false));
    saxes.on('cdata', (text) => this.text(text, this.position, true));
    saxes.on('comment', () => this.passOver(this.position + 1));
    saxes.on('processinginstruction', () => this.passOver(this.position));
    saxes.on('xmldecl', () => this.passOver(this.position));
    saxes.on('doctype', (doctype) => {
      declareEntities(doctype, saxes.ENTITIES, (cause) => this.refusal(cause));
      this.passOver(this.position);
    });
    saxes.on('opentag', (tag) => this.open(tag));
    saxes.on('closetag', (tag) => {
      const end = this.position;
      if (tag.isSelfClosing || end !== this.mark) {
        this.close();
        this.closingStart = this.mark;
        this.advance(end);
      }
      this.closing++;
    });
  }

  private advance(offset: number): void {
    this.mark = offset;
    this.markLine = this.line;
  }

  private passOver(end: number): void {
    this.close();
    this.strayLine = undefined;
    this.advance(end);
  }

  private text(text: string, end: number, isCdata: boolean): void {
    this.close();
    const unmasked = this.strayLine === undefined ? text : text.replaceAll(MASK, '&');
    if (isCdata) this.strayLine = undefined;
    this.reportStray();
    if (this.stack.length > 0) this.handler.text(unmasked, this.mark, end);
    this.advance(end);
  }

  private open({ name, attributes }: SaxesTagPlain): void {
    this.close();
    const { stack } = this;
    if (stack.length >= MAX_NESTING) {
      throw this.refusal(
        `elements are nested deeper than the limit of ${MAX_NESTING}. Look above that line for missing end tags.`,
      );
    }
    if (stack.length === 0) this.markLine = this.line;
    const end = this.position;
    const element: XmlElement = {
      name,
      local: name.slice(name.indexOf(':') + 1),
      attributes,
      line: this.markLine,
      start: this.mark,
      contentStart: end,
      contentEnd: end,
      end,
      parent: stack[stack.length - 1],
      children: [],
      fault: undefined,
    };
    stack.push(element);
    this.handler.open(element);
    this.reportStray();
    this.advance(end);
  }

  private close(): void {
    if (this.closing > 1) this.report(`the <${this.stack.at(-1)?.name}> has no end tag`, this.markLine);
    for (; this.closing > 0; this.closing--) {
      const element = this.stack.pop()!;
      element.contentEnd = this.closingStart;
      element.end = this.mark;
      this.handler.close(element);
    }
  }

  private reportStray(): void {
    const line = this.strayLine;
    this.strayLine = undefined;
    if (line !== undefined) this.report('an "&" that starts no reference (write &amp;)', line);
  }

  private failed(message: string): void {
    if (this.isMasking && message === 'disallowed character.') return;
    if (message === 'unexpected close tag.' || HARMLESS.test(message)) return;
    const unmatched = /^unmatched closing tag: (.{1,40})/.exec(message)?.[1]?.replace(/\.$/, '');
    if (unmatched !== undefined) {
      this.closing = 0;
      this.report(`an end tag </${unmatched}> with no start tag`, this.line, unmatched);
      if (++this.restarts > FREE_RESTARTS + this.mark / CHARACTERS_PER_RESTART) {
        throw this.malformed('end tags with no start tag throughout', this.line);
      }
      throw RESTART;
    }
    this.close();
    const cause = CAUSES[message] ?? message.slice(0, 100).replace(/\.$/, '');
    // After a `<!` that starts nothing, saxes never finds its way again.
    if (message === 'incorrect syntax.') throw this.malformed('a "<!" that starts no comment', this.line);
    this.report(cause, this.line);
  }

  private report(cause: string, line: number, strayEndTag?: string): void {
    if (this.stack.length === 0 || !this.handler.fault) throw this.malformed(cause, line);
    this.handler.fault(cause, line, strayEndTag);
  }

  private malformed(cause: string, line: number): InputError {
    return this.refusal(`this is not well-formed XML: ${cause}. Correct it, or export the file again.`, line);
  }

  private refusal(cause: string, line = this.line): InputError {
    return new InputError(`${this.fileName}, line ${line}: ${cause}`);
  }
}

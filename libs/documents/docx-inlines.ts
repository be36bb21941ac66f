import { textOf } from '../formats/xml/elements.js';
import type { XmlElement } from '../formats/xml/parser.js';
import type { Inline } from './inlines.js';
import type { Range } from './source-editor.js';

export interface RunFormat {
  /** The run's `rPr` element, if it has one. */
  properties: string;
  /** Equal for runs that look alike. */
  key: string;
}

export interface WordInline extends Inline {
  /** Its XML. A text has none, and nor has the start or end of a format. */
  range?: Range;
  /** Of the run that it stands in; for the start of a format, that format. */
  format?: RunFormat;
}

/** Run properties that Word sets as one types, and that change nothing on the page. */
const NOISE = new Set(['lang', 'noProof', 'webHidden']);
/** Left by the spelling checker and by the last layout. Word makes them anew. */
const STALE = new Set(['proofErr', 'lastRenderedPageBreak']);
const BREAKS = new Set(['tab', 'ptab', 'br', 'cr']);
const CHARACTERS: Record<string, string> = { noBreakHyphen: '\u2011', softHyphen: '' };
const WORDS = new Set(['sym', 'oMath', 'object', 'ruby', 'pgNum']);
/** Elements that hold runs. Deleted and moved-away text is not among them. */
const CONTAINERS = new Set(
  'hyperlink ins moveTo smartTag customXml sdt sdtContent fldSimple dir bdo'.split(' '),
);
const RANGE_MARK = /^(bookmark|commentRange|perm|moveToRange|moveFromRange)(Start|End)$/;
/** Fields whose result is prose. Word computes any other, as it does a page number or a date. */
const PROSE_FIELD = /^\s*(?:HYPERLINK|TOC|REF|FORMTEXT|MACROBUTTON)\b/i;

export function childElements({ children }: XmlElement): XmlElement[] {
  return children.filter((child) => typeof child !== 'string');
}

/** Reads the paragraphs of one part, in order: a field may go on over several. */
export class ParagraphReader {
  readonly #fields: { instruction: string; isComputed: boolean }[] = [];
  readonly #formats = new Map<string, RunFormat>();
  #inlines: WordInline[] = [];

  /** `prefix` is that of WordprocessingML in this part, with its colon. */
  constructor(
    private readonly source: string,
    readonly prefix: string,
  ) {}

  read(content: XmlElement[]): WordInline[] {
    this.#inlines = [];
    for (const element of content) this.#element(element);
    return this.#inlines;
  }

  #element(element: XmlElement): void {
    const { local, start, contentStart, contentEnd, end } = element;
    const isWord = element.name === this.prefix + local;
    const range = { start, end };
    const mark = RANGE_MARK.exec(local);
    if (STALE.has(local)) return;
    if (isWord && local === 'r') this.#run(element);
    else if (local === 'fldSimple' && !PROSE_FIELD.test(this.#attribute(element, 'instr'))) {
      this.#inlines.push({ kind: 'word', range });
    } else if (isWord && CONTAINERS.has(local) && contentEnd < end) {
      const children = childElements(element);
      const firstContent = children.find((child) => !child.local.endsWith('Pr'))?.start ?? contentEnd;
      this.#inlines.push({
        kind: 'open',
        name: local,
        range: { start, end: Math.max(contentStart, firstContent) },
      });
      for (const child of children) if (child.start >= firstContent) this.#element(child);
      this.#inlines.push({ kind: 'close', name: local, range: { start: contentEnd, end } });
    } else if (mark) {
      const name = `${mark[1]} ${this.#attribute(element, 'id')}`;
      this.#inlines.push({ kind: mark[2] === 'Start' ? 'open' : 'close', name, range });
    } else this.#inlines.push({ kind: WORDS.has(local) ? 'word' : 'aside', range });
  }

  #run(run: XmlElement): void {
    const children = childElements(run);
    const format = this.#format(children.find(({ local }) => local === 'rPr'));
    for (const child of children) {
      const { local, start, end } = child;
      if (local === 'rPr' || STALE.has(local)) continue;
      const code = { range: { start, end }, format };
      const text = local === 't' ? textOf(child) : CHARACTERS[local];
      const field = this.#fields.at(-1);
      if (local === 'fldChar') this.#inlines.push({ ...this.#fieldMark(child), ...code });
      else if (local === 'instrText') {
        if (field) field.instruction += textOf(child);
        this.#inlines.push({ kind: 'aside', ...code });
      } else if (field?.isComputed) this.#inlines.push({ kind: 'word', ...code });
      else if (text !== undefined) this.#text(text, format);
      else
        this.#inlines.push({
          kind: BREAKS.has(local) ? 'break' : WORDS.has(local) ? 'word' : 'aside',
          ...code,
        });
    }
  }

  #text(text: string, format: RunFormat): void {
    const [start, end] = [text.length - text.trimStart().length, text.trimEnd().length];
    for (const part of end === 0 ? [text] : [text.slice(0, start), text.slice(start, end), text.slice(end)])
      if (part !== '') this.#inlines.push({ kind: 'text', text: part, format });
  }

  #fieldMark(mark: XmlElement): Inline {
    const type = this.#attribute(mark, 'fldCharType');
    const [outer, field] = [this.#fields.at(-2), this.#fields.at(-1)];
    if (type === 'begin') this.#fields.push({ instruction: '', isComputed: true });
    else if (type === 'end') this.#fields.pop();
    else if (field) field.isComputed = outer?.isComputed === true || !PROSE_FIELD.test(field.instruction);
    return { kind: type === 'begin' ? 'open' : type === 'end' ? 'close' : 'aside', name: 'field' };
  }

  #format(element: XmlElement | undefined): RunFormat {
    const properties = element ? this.source.slice(element.start, element.end) : '';
    let format = this.#formats.get(properties);
    if (format) return format;
    const visible = (element ? childElements(element) : []).filter(({ local, attributes }) => {
      const isFontHint = local === 'rFonts' && Object.keys(attributes).every((name) => name.endsWith('hint'));
      return !NOISE.has(local) && !isFontHint;
    });
    format = {
      properties,
      key: visible
        .map(({ start, end }) => this.source.slice(start, end))
        .sort()
        .join(''),
    };
    this.#formats.set(properties, format);
    return format;
  }

  #attribute({ attributes }: XmlElement, local: string): string {
    return attributes[this.prefix + local] ?? '';
  }
}

import { segmentMarks, type XliffSegment } from '../formats/xliff/segments.js';
import { childNamed, inherited } from '../formats/xml/elements.js';
import { formatAttributes } from '../formats/xml/escape.js';
import type { XmlElement } from '../formats/xml/parser.js';
import { type Splice, spliced } from './splices.js';

/** New values; undefined removes an attribute. */
type Attributes = Record<string, string | undefined>;

const ATTRIBUTE = /\s([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')/g;

const SDL_MACHINE_DRAFT: Attributes = {
  conf: 'Draft',
  origin: 'mt',
  'origin-system': 'Attune',
  percent: undefined,
  'text-match': undefined,
};
const XLIFF1_MACHINE_DRAFT: Attributes = {
  state: 'needs-review-translation',
  'state-qualifier': 'mt-suggestion',
};
/** XLIFF 2 has no state for this, and tools show its `translated` as confirmed by a translator. */
const XLIFF2_MACHINE_DRAFT: Attributes = { state: 'initial', subState: 'attune:machine-translated' };

/** Collects the changes that fill an XLIFF file. */
export class XliffEdits {
  private readonly splices: Splice[] = [];
  private readonly declaring = new Set<XmlElement>();

  constructor(
    private readonly xml: string,
    private readonly targetLanguage: string,
  ) {}

  result(): string {
    return spliced(this.xml, this.splices);
  }

  private setAttributes(element: XmlElement, attributes: Attributes): void {
    this.splices.push({
      start: element.start,
      end: element.contentStart,
      text: this.startTag(element, attributes),
    });
  }

  /** Takes all the segments of one `<source>`, and the XML of the new translations among them. */
  fill(segments: readonly XliffSegment[], contents: ReadonlyMap<XliffSegment, string>): void {
    const [first] = segments as [XliffSegment];
    const { holder } = first;
    this.declareLanguage(holder);
    const filled = segments.filter((segment) => contents.has(segment));
    for (const { sdl } of filled) if (sdl) this.setAttributes(sdl, SDL_MACHINE_DRAFT);
    if (holder.local === 'segment') this.setAttributes(holder, XLIFF2_MACHINE_DRAFT);
    else if (holder.attributes['mq:status']) this.setAttributes(holder, { 'mq:status': 'MachineTranslated' });
    else if (holder.attributes['m:confirmed']) this.setAttributes(holder, { 'm:confirmed': '0' });
    const state = holder.local === 'segment' || filled.every(({ sdl }) => sdl) ? {} : XLIFF1_MACHINE_DRAFT;

    const target = first.wholeTarget;
    if (first.source.local !== 'mrk') this.setTarget(holder, contents.get(first)!, state);
    else if (!target || segmentMarks(target).length === 0) {
      this.setTarget(holder, this.segmentedTarget(segments, contents), state);
    } else {
      this.setAttributes(target, state);
      this.fillMarks(target, segments, contents);
    }
  }

  /** XLIFF 2 allows no target without this, and tools for XLIFF 1 ask for it. */
  private declareLanguage(holder: XmlElement): void {
    const [local, attribute] =
      holder.local === 'segment' ? ['xliff', 'trgLang'] : ['file', 'target-language'];
    let element: XmlElement | undefined = holder;
    while (element && element.local !== local) element = element.parent;
    if (!element || element.attributes[attribute] || this.declaring.has(element)) return;
    this.declaring.add(element);
    this.setAttributes(element, { [attribute]: this.targetLanguage });
  }

  private setTarget(holder: XmlElement, content: string, state: Attributes): void {
    const target = childNamed(holder, 'target');
    if (target) return this.replace(target, content, state);
    const source = childNamed(holder, 'source')!;
    const declared = inherited(holder, 'target-language') ?? inherited(holder, 'trgLang');
    const name = source.name.replace(/source$/, 'target');
    const attributes = formatAttributes({
      'xml:lang': source.attributes['xml:lang'] && (declared || this.targetLanguage),
      'xml:space': source.attributes['xml:space'],
      ...state,
    });
    const { end } = childNamed(holder, 'seg-source') ?? source;
    const text = `${this.spaceBefore(source)}<${name}${attributes}>${content}</${name}>`;
    this.splices.push({ start: end, end, text });
  }

  /** `seg-source` with translations in its marks, so that the codes and spaces between them carry over. */
  private segmentedTarget(
    segments: readonly XliffSegment[],
    contents: ReadonlyMap<XliffSegment, string>,
  ): string {
    const { contentStart, contentEnd } = childNamed(segments[0]!.holder, 'seg-source')!;
    const marks = segments.map((segment) => ({
      start: segment.source.start - contentStart,
      end: segment.source.end - contentStart,
      text: this.element(segment.source, contents.get(segment) ?? ''),
    }));
    return spliced(this.xml.slice(contentStart, contentEnd), marks);
  }

  /** A mark that the target lacks goes after that of the segment before. */
  private fillMarks(
    target: XmlElement,
    segments: readonly XliffSegment[],
    contents: ReadonlyMap<XliffSegment, string>,
  ): void {
    let place: number | undefined;
    for (const [at, segment] of segments.entries()) {
      const content = contents.get(segment);
      if (segment.target) {
        if (content !== undefined) this.replace(segment.target, content, {});
        place = segment.target.end;
      } else if (content !== undefined) {
        const mark = this.element(segment.source, content);
        const start = place ?? target.contentStart;
        const text =
          place === undefined
            ? mark + this.spaceBefore(segments[at + 1]?.source ?? segment.source)
            : this.spaceBefore(segment.source) + mark;
        this.splices.push({ start, end: start, text });
      }
    }
  }

  private replace(element: XmlElement, content: string, attributes: Attributes): void {
    this.splices.push({
      start: element.start,
      end: element.end,
      text: this.element(element, content, attributes),
    });
  }

  private element(element: XmlElement, content: string, attributes: Attributes = {}): string {
    const startTag = this.startTag(element, attributes);
    if (element.contentStart === element.end)
      return `${startTag.slice(0, -2).trimEnd()}>${content}</${element.name}>`;
    return startTag + content + this.xml.slice(element.contentEnd, element.end);
  }

  /** Other attributes keep their order, quotes and spacing. */
  private startTag({ start, contentStart, attributes: present }: XmlElement, attributes: Attributes): string {
    const tag = this.xml.slice(start, contentStart).replace(ATTRIBUTE, (found, name: string) => {
      if (!Object.hasOwn(attributes, name) || attributes[name] === present[name]) return found;
      return attributes[name] === undefined
        ? ''
        : found[0]! + formatAttributes({ [name]: attributes[name] }).slice(1);
    });
    const added = Object.entries(attributes).filter(([name]) => present[name] === undefined);
    const at = tag.slice(0, tag.endsWith('/>') ? -2 : -1).trimEnd().length;
    return tag.slice(0, at) + formatAttributes(Object.fromEntries(added)) + tag.slice(at);
  }

  private spaceBefore({ start }: XmlElement): string {
    let from = start;
    while (/[ \t\r\n]/.test(this.xml[from - 1] ?? '')) from--;
    return this.xml.slice(from, start);
  }
}

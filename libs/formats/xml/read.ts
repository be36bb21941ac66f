import { InputError } from '../../foundation/errors.js';
import { decodeText } from '../decode.js';
import { readStart } from '../input-file.js';
import { MAX_RECORD_LENGTH } from '../limits.js';
import type { InputFile } from '../units.js';
import { type XmlElement, type XmlHandler, XmlParser } from './parser.js';

/** In one element that is read whole. Each costs some 400 bytes, however short its source. */
const MAX_DESCENDANTS = 250_000;

/** The encoding that appendix F of the XML specification finds, where there is no byte-order mark. */
export async function declaredEncoding(file: InputFile): Promise<string | undefined> {
  const head = (await readStart(file, 256)).toString('latin1');
  if (head.startsWith('<\0')) return 'utf-16le';
  if (head.startsWith('\0<')) return 'utf-16be';
  const declared = /^\s*<\?xml[^>]*?\sencoding\s*=\s*["']([\w.:-]+)["']/.exec(head)?.[1];
  // A declaration that reads as ASCII is not in UTF-16, whatever it says: .NET writes such files.
  return declared && /^(utf-?16|unicode$|ucs-?2)/i.test(declared) ? undefined : declared;
}

export interface ElementChoice {
  /** Local names of the elements to give. One inside another comes only as its child. */
  names: readonly string[];
  /** Local names that the root may have, and what to call the format when it has another. */
  root?: { names: readonly string[]; format: string };
  /**
   * For names that never nest: an element with a fault comes with `fault` set, and one that lacks its end tag
   * ends where the next begins. Otherwise any fault refuses the file.
   */
  isLenient?: boolean;
}

/**
 * Gives the chosen elements whole, in batches and in document order. Their `parent`s have attributes but no
 * children, so that memory does not grow with the file.
 */
export async function* readElements(
  file: InputFile,
  choice: ElementChoice & { encoding?: string },
): AsyncIterable<XmlElement[]> {
  const collector = new Collector(file.name, choice);
  const parser = new XmlParser(file.name, collector);
  for await (const chunk of decodeText(file, choice.encoding ?? (await declaredEncoding(file)))) {
    parser.write(chunk);
    if (collector.finished.length > 0) yield collector.finished.splice(0);
  }
  parser.end();
  if (collector.finished.length > 0) yield collector.finished;
}

/** As `readElements`, for a text that is at hand. The elements' offsets point into it. */
export function parseElements(fileName: string, text: string, choice: ElementChoice): XmlElement[] {
  const collector = new Collector(fileName, choice);
  const parser = new XmlParser(fileName, collector);
  parser.write(text);
  parser.end();
  return collector.finished;
}

class Collector implements XmlHandler {
  readonly finished: XmlElement[] = [];
  readonly fault: XmlHandler['fault'];
  private chosen: XmlElement | undefined;
  private current: XmlElement | undefined;
  private descendants = 0;
  /** A fault in a start tag is found before its element opens. */
  private earlyFault: string | undefined;

  constructor(
    private readonly fileName: string,
    private readonly choice: ElementChoice,
  ) {
    this.fault = choice.isLenient
      ? (cause, line, strayEndTag) => this.note(cause, line, strayEndTag)
      : undefined;
  }

  open(element: XmlElement): void {
    const { names, isLenient } = this.choice;
    if (!element.parent) this.checkRoot(element);
    if (this.chosen && isLenient && element.local === this.chosen.local) {
      this.chosen.fault ??= `the <${element.name}> has no end tag before the next, on line ${element.line}`;
      element.parent = this.chosen.parent;
      this.close(this.chosen);
    }
    if (this.chosen) {
      this.checkSize(this.chosen, element.start, ++this.descendants);
      this.current?.children.push(element);
      this.current = element;
    } else if (names.includes(element.local)) {
      this.chosen = this.current = element;
      this.descendants = 0;
      element.fault = this.earlyFault;
    }
    this.earlyFault = undefined;
  }

  close(element: XmlElement): void {
    this.earlyFault = undefined;
    if (element === this.chosen) {
      this.finished.push(element);
      this.chosen = this.current = undefined;
    } else if (this.chosen) this.current = element.parent;
  }

  text(text: string, _start: number, end: number): void {
    this.earlyFault = undefined;
    if (!this.chosen || !this.current) return;
    this.checkSize(this.chosen, end, this.descendants);
    const { children } = this.current;
    const last = children.length > 0 ? children[children.length - 1] : undefined;
    if (typeof last === 'string') children[children.length - 1] = last + text;
    else children.push(text);
  }

  private note(cause: string, line: number, strayEndTag: string | undefined): void {
    const fault = `${cause}, on line ${line}`;
    if (this.chosen) this.chosen.fault ??= fault;
    else if (strayEndTag === undefined) this.earlyFault ??= fault;
    else if (this.choice.names.includes(strayEndTag)) {
      // An element that has lost its start tag must still be counted.
      const [name, place] = [strayEndTag, { line, start: 0, contentStart: 0, contentEnd: 0, end: 0 }];
      this.finished.push({
        name,
        local: name,
        attributes: {},
        ...place,
        parent: undefined,
        children: [],
        fault,
      });
    }
  }

  private checkRoot({ name, local, line }: XmlElement): void {
    const { root } = this.choice;
    if (!root || root.names.includes(local)) return;
    throw new InputError(
      `${this.fileName}, line ${line}: this is not ${root.format}, since its root element is <${name.slice(0, 40)}> ` +
        `and not <${root.names[0]}>. Give it the ending of its format, or name that with --format.`,
    );
  }

  private checkSize({ name, start, line }: XmlElement, offset: number, descendants: number): void {
    if (offset - start <= MAX_RECORD_LENGTH && descendants <= MAX_DESCENDANTS) return;
    throw new InputError(
      `${this.fileName}, line ${line}: one <${name}> is larger than the limit of ` +
        `${MAX_RECORD_LENGTH.toLocaleString('en')} characters or ${MAX_DESCENDANTS.toLocaleString('en')} elements. ` +
        'Split or remove it.',
    );
  }
}

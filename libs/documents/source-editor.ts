import { InputError } from '../foundation/errors.js';
import type { Codes } from '../formats/markers.js';
import type { DocumentSegment } from './document.js';
import { MAX_PARAGRAPH_LENGTH } from './limits.js';

export interface MarkedSegment extends DocumentSegment {
  codes?: Codes;
}

/** Offsets into the source; `end` is exclusive. */
export interface Range {
  start: number;
  end: number;
}

/** A stretch of the source, with the edits inside it made. */
export type Copy = (range: Range) => string;

/** Edits may lie inside one another, as an image's `alt` lies inside its paragraph, but never cross. */
export interface Edit extends Range {
  /** The edit is made only if one of them changes; with none, always. */
  segments: MarkedSegment[];
  render(translations: readonly string[], copy: Copy): string;
}

/** Replaces stretches of a text, and copies all the rest as it is. */
export class SourceEditor {
  readonly #edits: Edit[] = [];
  #lineStarts: number[] | undefined;

  constructor(
    readonly name: string,
    readonly source: string,
  ) {}

  add(edit: Edit): void {
    const long = edit.segments.find(({ text }) => text.length > MAX_PARAGRAPH_LENGTH);
    if (long) throw longParagraph(this.name, long.line);
    this.#edits.push(edit);
  }

  /** In reading order. */
  segments(): MarkedSegment[] {
    return this.#ordered().flatMap((edit) => edit.segments);
  }

  lineAt(offset: number): number {
    this.#lineStarts ??= Array.from(this.source.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length);
    return 1 + countBefore(this.#lineStarts, (start) => start <= offset);
  }

  /** Takes one translation for each of `segments()`. */
  write(translations: readonly string[]): string {
    let used = 0;
    const edits = this.#ordered()
      .map((edit) => ({ edit, texts: translations.slice(used, (used += edit.segments.length)) }))
      .filter(({ edit: { segments }, texts }) => {
        return segments.length === 0 || segments.some(({ text }, index) => text !== texts[index]);
      });
    const firstFrom = (offset: number) => countBefore(edits, ({ edit }) => edit.start < offset);
    /** The edits before `earliest` are those that are being made round this stretch. */
    const copy = ({ start, end }: Range, earliest: number): string => {
      let [text, done] = ['', start];
      for (let at = Math.max(earliest, firstFrom(start)); at < edits.length;) {
        const { edit, texts } = edits[at]!;
        if (edit.start >= end) break;
        const inner = at + 1;
        text += this.source.slice(done, edit.start) + edit.render(texts, (range) => copy(range, inner));
        done = edit.end;
        at = firstFrom(done);
      }
      return text + this.source.slice(done, end);
    };
    return copy({ start: 0, end: this.source.length }, 0);
  }

  #ordered(): Edit[] {
    return this.#edits.sort((first, second) => first.start - second.start || second.end - first.end);
  }
}

export function longParagraph(name: string, line: number): InputError {
  return new InputError(
    `${name}, line ${line}: a paragraph is longer than the limit of ` +
      `${MAX_PARAGRAPH_LENGTH.toLocaleString('en')} characters. Split it.`,
  );
}

/** How many of the sorted items pass, by bisection. */
export function countBefore<T>(items: readonly T[], isBefore: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(items[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}

import { InputError } from '../../foundation/errors.js';
import { MAX_RECORD_LENGTH } from '../limits.js';
import { unquote } from './strings.js';

/** Offsets into the decoded text. `end` is exclusive, and comes before the line end. */
export interface PoSpan {
  text: string;
  start: number;
  end: number;
}

export interface PoEntry {
  /** Of its first keyword. */
  line: number;
  /** Whole lines, with their `#`. */
  comments: PoSpan[];
  context?: PoSpan;
  id?: PoSpan;
  plural?: PoSpan;
  /** `msgstr`, or each `msgstr[n]`. */
  translations: PoSpan[];
  /** Commented out with `#~`. */
  isObsolete: boolean;
  /** The first thing wrong with it, and the line. */
  fault?: string;
}

const KEYWORD = /^(msgctxt|msgid_plural|msgid|msgstr)(?:\s*\[\s*(\d{1,3})\s*\])?(?![\w[])\s*/;

/** Parses PO text that comes in chunks. An entry with a fault ends where the next begins, so it spoils no other. */
export class PoParser {
  private finished: PoEntry[] = [];
  private entry: PoEntry | undefined;
  /** What a line of only a string continues. */
  private field: PoSpan | undefined;
  private entryStart = 0;
  private rest = '';
  private endsInCr = false;
  private offset = 0;
  private line = 0;
  private hasSoundEntry = false;

  constructor(
    private readonly fileName: string,
    private readonly encoding: string,
  ) {}

  /** The entries that this chunk completes. */
  write(chunk: string): PoEntry[] {
    // Searching all that is held for each chunk would take quadratic time on one long line.
    const hasLineEnd = this.endsInCr || /[\r\n]/.test(chunk);
    this.endsInCr = chunk.endsWith('\r');
    this.rest += chunk;
    if (hasLineEnd) {
      const text = this.rest;
      let from = 0;
      // A CR at the very end may be half of a CRLF.
      for (const { 0: lineEnd, index } of text.matchAll(/\r?\n|\r(?!$)/g)) {
        this.readLine(text.slice(from, index), this.offset + from);
        from = index + lineEnd.length;
      }
      this.rest = text.slice(from);
      this.offset += from;
    }
    if (this.offset + this.rest.length - (this.entry ? this.entryStart : this.offset) > MAX_RECORD_LENGTH) {
      throw this.refusal(
        this.entry?.line ?? this.line + 1,
        `one entry is longer than the limit of ${MAX_RECORD_LENGTH.toLocaleString('en')} characters. Split or remove it.`,
      );
    }
    return this.finished.splice(0);
  }

  end(): PoEntry[] {
    const hasLastLineEnd = this.rest.trim() === '' || this.endsInCr;
    this.readLine(this.rest, this.offset);
    const last = this.entry;
    this.finish();
    if (last?.fault && !this.hasSoundEntry) {
      throw this.refusal(
        last.line,
        `this is not a PO file: found ${last.fault}. Name its format with --format.`,
      );
    }
    if (last?.fault && (last.translations.length === 0 || !hasLastLineEnd)) {
      throw this.refusal(
        last.line,
        'the file ends inside this entry, so it was cut short. Copy or export it again.',
      );
    }
    return this.finished;
  }

  private readLine(raw: string, offset: number): void {
    this.line++;
    const whole = raw.trim();
    if (whole === '') return;
    const start = offset + raw.length - raw.trimStart().length;
    const span = { text: whole, start, end: start + whole.length };
    const isObsolete = /^#~(?!\|)/.test(whole);
    const text = isObsolete ? whole.slice(2).trimStart() : whole;
    const keyword = KEYWORD.exec(text);
    if (keyword) this.readKeyword(keyword, text, span, isObsolete);
    else if (text.startsWith('"')) this.readString(text, span);
    else if (whole.startsWith('#')) {
      if (this.entry && (this.entry.translations.length > 0 || this.entry.fault)) this.finish();
      this.current(start).comments.push({ ...span, text: raw.trimStart() });
    } else {
      // Stray text after a whole entry may be the rest of its translation.
      this.fail(start, 'a line that is no keyword, text or comment');
    }
  }

  private readKeyword(found: RegExpExecArray, text: string, span: PoSpan, isObsolete: boolean): void {
    const [prefix, keyword, index] = found;
    const before = this.entry;
    const startsEntry = keyword === 'msgctxt' || keyword === 'msgid';
    if (
      startsEntry &&
      before &&
      (before.id || before.translations.length > 0 || (before.fault && !before.context))
    )
      this.finish();
    const entry = this.current(span.start);
    if (!entry.context && !entry.id) entry.line = this.line;
    entry.isObsolete ||= isObsolete;
    const field = { ...span, text: '' };
    if (keyword === 'msgctxt') entry.context = field;
    else if (keyword === 'msgid') entry.id = field;
    else if (!entry.id) this.fail(span.start, `a ${keyword} with no msgid`);
    else if (keyword === 'msgid_plural') entry.plural = field;
    else if ((index !== undefined) !== (entry.plural !== undefined)) {
      this.fail(
        span.start,
        entry.plural ? 'a msgstr with no [number]' : `a msgstr[${index}] with no msgid_plural`,
      );
    } else if (Number(index ?? 0) !== entry.translations.length)
      this.fail(span.start, 'a msgstr out of order');
    if (keyword === 'msgstr') entry.translations.push(field);
    this.field = field;
    this.readString(text.slice(prefix.length), span);
  }

  private readString(quoted: string, { start, end }: PoSpan): void {
    if (!this.field) return this.fail(start, 'a text with no keyword');
    this.field.end = end;
    if (quoted === '') return;
    const text = unquote(quoted, this.encoding);
    if (typeof text === 'string') this.field.text += text;
    else this.fail(start, text.fault);
  }

  private current(start: number): PoEntry {
    if (!this.entry) this.entryStart = start;
    return (this.entry ??= { line: this.line, comments: [], translations: [], isObsolete: false });
  }

  private fail(start: number, cause: string): void {
    this.current(start).fault ??= `${cause}, on line ${this.line}`;
  }

  private finish(): void {
    const { entry } = this;
    this.entry = this.field = undefined;
    if (!entry || !(entry.id || entry.context || entry.fault)) return;
    if (entry.translations.length === 0) entry.fault ??= `a msgid with no msgstr, on line ${entry.line}`;
    this.hasSoundEntry ||= !entry.fault;
    this.finished.push(entry);
  }

  private refusal(line: number, cause: string): InputError {
    return new InputError(`${this.fileName}, line ${line}: ${cause}`);
  }
}

export function isFuzzy({ comments }: PoEntry): boolean {
  return comments.some(({ text }) => text.startsWith('#,') && /,\s*fuzzy\s*(?:,|$)/.test(text));
}

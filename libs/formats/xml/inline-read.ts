import { type Codes, marker, type MarkerKind, markerNumbers } from '../markers.js';
import { textOf } from './elements.js';
import { readSpelt } from './escape.js';
import type { XmlElement } from './parser.js';

/** One inline code of a TMX or XLIFF segment. */
export interface InlineCode {
  kind: MarkerKind;
  /** Equal for an opening code and the one that closes it. */
  pair?: unknown;
  /** Equal for the same code in a source and its translation. */
  id?: string;
  native: string;
}

export type InlinePiece = string | InlineCode;

export interface MarkedText {
  text: string;
  codes?: Codes;
}

/** Native code that a file keeps outside the segment: XLIFF 2's `originalData`, or SDLXLIFF's `tag-defs`. */
export type NativeCodes = (element: XmlElement, kind: MarkerKind) => string | undefined;

/** The type of an empty code that stands for a character which XML cannot hold. */
export const CHARACTER_TYPE = 'x-char-';
const CHARACTER_CODE = new RegExp(`^${CHARACTER_TYPE}([0-9A-F]{4})$`);

/** Elements that hold native code, or nothing, but never the segment's text. */
const CODE_KINDS = new Map<string, MarkerKind>([
  ['bpt', 'open'],
  ['bx', 'open'],
  ['sc', 'open'],
  ['ept', 'close'],
  ['ex', 'close'],
  ['ec', 'close'],
  ['ph', 'alone'],
  ['x', 'alone'],
  ['it', 'alone'],
  ['ut', 'alone'],
]);

/** The kind of a code element; undefined for one that wraps text, such as `hi`, `g` or `pc`. */
export function codeKind({ local }: XmlElement): MarkerKind | undefined {
  return CODE_KINDS.get(local);
}

export function pairName({ local, attributes }: XmlElement): string {
  const family = local === 'bpt' || local === 'ept' ? 'pt' : 'x';
  return `${family} ${attributes.i ?? attributes.startRef ?? attributes.rid ?? attributes.id}`;
}

/** A tracked deletion, as Trados and memoQ mark it. */
export function isDeletion({ attributes }: XmlElement): boolean {
  return attributes.mtype === 'x-sdl-deleted' || attributes['mq:tctype'] === 'del';
}

/** The character that an element stands for, if it does. */
export function characterOf({ local, attributes }: XmlElement): string | undefined {
  const hex =
    local === 'cp' ? attributes.hex : CHARACTER_CODE.exec(attributes.type ?? attributes.ctype ?? '')?.[1];
  const code = Number(`0x${hex}`);
  return code <= 0x10ffff ? String.fromCodePoint(code) : undefined;
}

/**
 * A segment's text and codes. The elements of TMX and of every XLIFF are taken alike, since tools mix them up.
 * Annotations are not codes: their text stays, and they go.
 */
export function inlinePieces(segment: XmlElement, natives?: NativeCodes): InlinePiece[] {
  const pieces: InlinePiece[] = [];
  const visit = (child: XmlElement | string): void => {
    if (typeof child === 'string') return addText(pieces, child);
    const { local, attributes, children } = child;
    const character = characterOf(child);
    if (character !== undefined) return addText(pieces, character);
    if (local === 'sm' || local === 'em' || isDeletion(child)) return;
    if (local === 'mrk') return children.forEach(visit);
    const id = attributes.x ?? attributes.id;
    const kind = codeKind(child);
    if (kind) {
      const native = natives?.(child, kind) ?? readSpelt(textOf(child));
      pieces.push({ kind, id, native, pair: kind === 'alone' ? undefined : pairName(child) });
    } else if (children.length === 0 && !['g', 'pc', 'hi'].includes(local)) {
      pieces.push({ kind: 'alone', id, native: '' });
    } else {
      pieces.push({ kind: 'open', id, pair: child, native: natives?.(child, 'open') ?? '' });
      children.forEach(visit);
      pieces.push({ kind: 'close', id, pair: child, native: natives?.(child, 'close') ?? '' });
    }
  };
  segment.children.forEach(visit);
  return pieces;
}

export function addText(pieces: InlinePiece[], text: string): void {
  const last = pieces.length > 0 ? pieces[pieces.length - 1] : undefined;
  if (typeof last === 'string') pieces[pieces.length - 1] = last + text;
  else pieces.push(text);
}

/** Each closing code's opening one. Codes with no partner, and pairs that cross another, become `alone`. */
export function pairUp(pieces: readonly InlinePiece[]): Map<InlineCode, InlineCode> {
  const openers = new Map<InlineCode, InlineCode>();
  const waiting = new Map<unknown, InlineCode[]>();
  const stack: InlineCode[] = [];
  for (const code of pieces) {
    if (typeof code === 'string' || code.kind === 'alone') continue;
    if (code.kind === 'open') {
      stack.push(code);
      append(waiting, code.pair, code);
      continue;
    }
    const opener = waiting.get(code.pair)?.pop();
    if (opener?.kind !== 'open') {
      code.kind = 'alone';
      continue;
    }
    for (let inner = stack.pop()!; inner !== opener; inner = stack.pop()!) inner.kind = 'alone';
    openers.set(code, opener);
  }
  for (const code of stack) code.kind = 'alone';
  return openers;
}

/** Puts markers in the texts of one unit. They count up from 1, and a code has the same number in every text. */
export function markTexts(texts: readonly (readonly InlinePiece[])[]): MarkedText[] {
  if (
    texts.every((pieces) => pieces.length === 0 || (pieces.length === 1 && typeof pieces[0] === 'string'))
  ) {
    return texts.map((pieces) => ({ text: (pieces[0] as string | undefined) ?? '' }));
  }
  const nextNumber = markerNumbers(texts.flat().filter((piece) => typeof piece === 'string'));
  const numbersByName = new Map<string, number[]>();
  return texts.map((pieces) => {
    const openers = pairUp(pieces);
    const numbers = new Map<InlineCode, number>();
    const uses = new Map<string, number>();
    const codes: Codes = {};
    let text = '';
    for (const piece of pieces) {
      if (typeof piece === 'string') {
        text += piece;
        continue;
      }
      if (piece.kind !== 'close') {
        // With no id, the second `<br>` of a translation is the second `<br>` of its source.
        const name = `${piece.kind} ${piece.id === undefined ? `code ${piece.native}` : `id ${piece.id}`}`;
        const use = uses.get(name) ?? 0;
        uses.set(name, use + 1);
        if (numbersByName.get(name)?.[use] === undefined) append(numbersByName, name, nextNumber());
        numbers.set(piece, numbersByName.get(name)![use]!);
      }
      const written = marker(piece.kind, numbers.get(openers.get(piece) ?? piece)!);
      codes[written] = piece.native;
      text += written;
    }
    return numbers.size > 0 ? { text, codes } : { text };
  });
}

function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/**
 * Undoes the wrapping of a pretty-printed file: a line break with an indent after it is one space, or `edge` at either
 * end of the text. A break with no indent is the text's own.
 */
export function foldIndents(text: string, edge: '' | ' ' = ''): string {
  if (!text.includes('\n')) return text;
  return text.replace(/[ \t\n]+/g, (run, at: number) => {
    if (!/\n[ \t]/.test(run)) return run;
    return at === 0 || at + run.length === text.length ? edge : ' ';
  });
}

import { type Codes, type MarkerKind, splitAtMarkers } from '../markers.js';
import type { Row } from '../units.js';
import { escapeText, hexCode, UNWRITABLE } from './escape.js';
import { type InlineCode, type InlinePiece, pairUp } from './inline-read.js';

export interface WrittenCode {
  kind: MarkerKind;
  /** Unique in its text, but for the two codes of a pair, and the same for a code in source and target. */
  id: number;
  native: string;
  /** Of the other code of its pair. */
  partnerNative: string;
}

/** How one format writes what is not plain text. */
export interface InlineStyle {
  code(code: WrittenCode): string;
  /** A character that XML cannot hold. `id` is one that no code has. */
  character: (hex: string, id: string) => string;
}

/** The content of a row's source and target elements. It is well formed even where the markers are not. */
export function writeInline(row: Row, style: InlineStyle): { source: string; target: string } {
  const ids = new Map<string, number>();
  return {
    source: writeText(row.source, row.sourceCodes, ids, style),
    target: writeText(row.target, row.targetCodes, ids, style),
  };
}

function writeText(
  text: string,
  codes: Codes | undefined,
  ids: Map<string, number>,
  style: InlineStyle,
): string {
  let characters = 0;
  const plain = (piece: string) => escapeInline(piece, (hex) => style.character(hex, `c${++characters}`));
  if (!codes) return plain(text);

  const pieces = splitAtMarkers(text, codes).map((piece): InlinePiece => {
    if (typeof piece === 'string') return piece;
    return { kind: piece.kind, pair: piece.number, native: codes[piece.marker]! };
  });
  const openers = pairUp(pieces);
  const closers = new Map([...openers].map(([closer, opener]) => [opener, closer]));
  const given = new Map<InlineCode, number>();
  const uses = new Map<string, number>();
  const written = pieces.map((piece) => {
    if (typeof piece === 'string') return plain(piece);
    const { kind, native } = piece;
    if (kind !== 'close') {
      const name = `${kind} ${piece.pair as number}`;
      uses.set(name, (uses.get(name) ?? 0) + 1);
      const use = `${name} ${uses.get(name)}`;
      if (!ids.has(use)) ids.set(use, ids.size + 1);
      given.set(piece, ids.get(use)!);
    }
    const partnerNative = (openers.get(piece) ?? closers.get(piece))?.native ?? '';
    return style.code({ kind, id: given.get(openers.get(piece) ?? piece)!, native, partnerNative });
  });
  return written.join('');
}

/** Escapes text, and has `character` write each character that XML cannot hold. */
export function escapeInline(text: string, character: (hex: string) => string): string {
  let written = '';
  let from = 0;
  for (const { 0: found, index } of text.matchAll(UNWRITABLE)) {
    written += escapeText(text.slice(from, index)) + character(hexCode(found));
    from = index + 1;
  }
  return written + escapeText(text.slice(from));
}

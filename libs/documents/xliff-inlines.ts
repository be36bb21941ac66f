import { splitAtMarkers } from '../formats/markers.js';
import {
  addText,
  codeKind,
  foldIndents,
  type InlinePiece,
  isDeletion,
  type MarkedText,
  markTexts,
  pairName,
} from '../formats/xml/inline-read.js';
import { escapeInline, type InlineStyle } from '../formats/xml/inline-write.js';
import type { XmlElement } from '../formats/xml/parser.js';

/** A source whose codes are the file's own XML, so that a target can repeat them to the letter. */
export interface SourceContent extends MarkedText {
  /** The file forbids moving its codes, or markers cannot express how they depend on one another. */
  hasFixedOrder: boolean;
}

export function readContent(xml: string, source: XmlElement, keepsWhitespace: boolean): SourceContent {
  const pieces: InlinePiece[] = [];
  let isPinned = false;
  const whole = (start: number, end: number) => pieces.push({ kind: 'alone', native: xml.slice(start, end) });

  function visit({ children }: XmlElement): void {
    let skipUntil = 0;
    for (const [at, child] of children.entries()) {
      if (at < skipUntil) continue;
      if (typeof child === 'string') {
        addText(pieces, child);
        continue;
      }
      const { local, attributes, start, contentStart, contentEnd, end } = child;
      isPinned ||= (attributes.canReorder ?? 'yes') !== 'yes';
      const isProtected =
        attributes.translate === 'no' || attributes.mtype === 'protected' || isDeletion(child);
      const kind = codeKind(child) ?? ({ sm: 'open', em: 'close' } as const)[local as 'sm' | 'em'];
      const endAt = local === 'sm' && isProtected ? endOfSpan(children, at, attributes.id) : undefined;
      if (endAt !== undefined) {
        whole(start, (children[endAt] as XmlElement).end);
        skipUntil = endAt + 1;
      } else if (kind === 'open' || kind === 'close') {
        pieces.push({ kind, pair: pairName(child), native: xml.slice(start, end) });
      } else if (kind === 'alone' || isProtected || child.children.length === 0) whole(start, end);
      else {
        pieces.push({ kind: 'open', pair: child, native: xml.slice(start, contentStart) });
        visit(child);
        pieces.push({ kind: 'close', pair: child, native: xml.slice(contentEnd, end) });
      }
    }
  }
  visit(source);

  const [{ text, codes }] = markTexts([pieces]) as [MarkedText];
  const halves = pieces.filter((piece) => typeof piece !== 'string' && piece.kind === 'alone' && piece.pair);
  return {
    text: keepsWhitespace ? text : foldIndents(text, ' '),
    codes,
    hasFixedOrder: isPinned || halves.length > 1,
  };
}

/** Where the `em` of an `sm` is among its siblings. Protected spans do not nest, so the search stops at the next. */
function endOfSpan(
  siblings: XmlElement['children'],
  from: number,
  id: string | undefined,
): number | undefined {
  for (let at = from + 1; at < siblings.length; at++) {
    const sibling = siblings[at]!;
    if (typeof sibling === 'string') continue;
    if (sibling.local === 'em' && sibling.attributes.startRef === id) return at;
    if (sibling.local === 'sm' && sibling.attributes.translate === 'no') break;
  }
  return undefined;
}

/** The XML of a translation, with the source's own elements in place of its markers. */
export function writeContent(
  translation: string,
  { text, codes = {}, hasFixedOrder }: SourceContent,
  character: InlineStyle['character'],
): string {
  const order = splitAtMarkers(text, codes).filter((piece) => typeof piece !== 'string');
  let [markers, characters] = [0, 0];
  const written = splitAtMarkers(translation, codes).map((piece) => {
    if (typeof piece === 'string')
      return escapeInline(piece, (hex) => character(hex, `attune-c${++characters}`));
    return codes[((hasFixedOrder && order[markers++]) || piece).marker];
  });
  return written.join('');
}

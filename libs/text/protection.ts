import { type Alphabet, foldScript, foldTypography, spells } from './folding.js';
import { findInlineCodes, type Piece } from './inline-codes.js';
import { BREAK_MARK, MARKS, type Passage, type Span, SPAN_MARK } from './passage.js';

/** A word, or any other character with the marks, joiners and modifiers that make one glyph of it. */
const UNIT =
  /\p{L}(?:[\p{L}\p{M}\u00AD]|\u200C|\u200D)*|\S(?:[\p{M}\p{Emoji_Modifier}\u{E0020}-\u{E007F}]|\u200D)*/gu;
const ASIDE = /^(?![™©®])[…\p{Extended_Pictographic}\p{Regional_Indicator}]/u;

/**
 * Takes out of `text` all that must not depend on the model: inline codes, and characters that `alphabet`
 * lacks. A missing letter takes its whole word along, as half a name cannot be translated.
 */
export function protect(text: string, alphabet: Alphabet): Passage {
  const known: Alphabet = (character) => character.search(MARKS) < 0 && alphabet(character);
  const passage: Passage = { skeleton: '', spans: [] };
  const pieces = findInlineCodes(text).flatMap((piece) =>
    typeof piece === 'string' ? findUnknownCharacters(piece, known) : piece,
  );
  for (const piece of pieces) {
    if (typeof piece === 'string') {
      passage.skeleton += piece;
    } else {
      passage.skeleton += piece.role === 'break' ? BREAK_MARK : SPAN_MARK;
      passage.spans.push(piece);
    }
  }
  return passage;
}

/** Takes out the inline codes alone, for text that no model sees. */
export function protectCodes(text: string): Passage {
  return protect(text, () => true);
}

function findUnknownCharacters(text: string, alphabet: Alphabet): Piece[] {
  if (spells(alphabet, text)) return [text];
  const runs: { start: number; end: number }[] = [];
  for (const { 0: unit, index: start } of text.matchAll(UNIT)) {
    if (spells(alphabet, foldTypography(foldScript(unit), alphabet))) continue;
    const last = runs.at(-1);
    const end = start + unit.length;
    if (last && ['', ' '].includes(text.slice(last.end, start))) last.end = end;
    else runs.push({ start, end });
  }
  const pieces = runs.flatMap(({ start, end }, index) => [
    text.slice(runs[index - 1]?.end ?? 0, start),
    toSpan(text.slice(start, end)),
  ]);
  return [...pieces, text.slice(runs.at(-1)?.end ?? 0)];
}

function toSpan(text: string): Span {
  const isWords = /\p{L}/u.test(text);
  return { text, role: ASIDE.test(text) && !isWords ? 'aside' : 'atom', isWords };
}

/**
 * The native code behind each marker of a text, as in `{'<1>': '<b>', '</1>': '</b>', '<2/>': '<br>'}`; empty
 * where the file gives none. A look-alike that is not listed is the text's own.
 */
export type Codes = Record<string, string>;

export type MarkerKind = 'open' | 'close' | 'alone';

/** A marker in a text, or the plain stretch between two. */
export type MarkedPiece = string | { marker: string; kind: MarkerKind; number: number };

const MARKER = /<(\/?)(\d{1,6})(\/?)>/g;

/** The text pipeline carries these as tags: each comes back once, and pairs come back well nested. */
export function marker(kind: MarkerKind, number: number): string {
  return { open: `<${number}>`, close: `</${number}>`, alone: `<${number}/>` }[kind];
}

/** Gives numbers for new markers, passing over those of any look-alike in the plain texts. */
export function markerNumbers(plainTexts: Iterable<string>): () => number {
  const taken = new Set<number>();
  for (const text of plainTexts) for (const match of text.matchAll(MARKER)) taken.add(Number(match[2]));
  let number = 0;
  return () => {
    do number++;
    while (taken.has(number));
    return number;
  };
}

export function splitAtMarkers(text: string, codes: Codes = {}): MarkedPiece[] {
  const pieces: MarkedPiece[] = [];
  let from = 0;
  for (const { 0: found, 1: closes, 2: digits, 3: isAlone, index } of text.matchAll(MARKER)) {
    if (!Object.hasOwn(codes, found)) continue;
    if (index > from) pieces.push(text.slice(from, index));
    pieces.push({
      marker: found,
      kind: closes ? 'close' : isAlone ? 'alone' : 'open',
      number: Number(digits),
    });
    from = index + found.length;
  }
  if (from < text.length) pieces.push(text.slice(from));
  return pieces;
}

export function withoutMarkers(text: string, codes?: Codes): string {
  return codes ? text.replaceAll(MARKER, (found) => (Object.hasOwn(codes, found) ? '' : found)) : text;
}

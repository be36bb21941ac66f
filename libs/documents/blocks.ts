import { marker, markerNumbers, splitAtMarkers, type Codes } from '../formats/markers.js';
import { foldCodes, type Group, type Inline } from './inlines.js';

/** A translation's text, or one of the source's inlines in its new place. */
export type Placed<T> = string | T;

/** A paragraph, heading or cell, as the texts to translate in it. */
export interface Block<T> {
  /** `first` is the segment's first inline. */
  segments: { text: string; codes: Codes; first: T }[];
  /** The whole block again. A segment whose translation equals its text keeps its own inlines. */
  fill(translations: readonly string[]): Placed<T>[];
}

interface Segment {
  text: string;
  codes: Codes;
  /** The groups behind the markers, in the source's order. */
  markers: Map<string, Group>;
  from: number;
  to: number;
}

const LETTER = /\p{L}/u;

/** `nativeCode` spells a stretch of inlines as the file does. */
export function markBlock<T extends Inline>(
  inlines: readonly T[],
  nativeCode: (stretch: T[]) => string = () => '',
): Block<T> {
  const segments = segmentRanges(inlines).map(([from, to]) =>
    toSegment(foldCodes(inlines, from, to), (group) => nativeCode(inlines.slice(group.from, group.to))),
  );
  return {
    segments: segments.map(({ text, codes, from }) => ({ text, codes, first: inlines[from]! })),
    fill(translations) {
      const parts: Placed<T>[][] = [];
      let done = 0;
      for (const [index, segment] of segments.entries()) {
        if (translations[index] === segment.text) continue;
        parts.push(inlines.slice(done, segment.from));
        for (const piece of place(translations[index]!, segment))
          parts.push(typeof piece === 'string' ? [piece] : inlines.slice(piece.from, piece.to));
        done = segment.to;
      }
      parts.push(inlines.slice(done));
      return parts.flat();
    },
  };
}

/** A line break in a translation, as a memory may hold, would end a line, cell or heading. */
export function onOneLine(text: string): string {
  return text.replaceAll(/[\r\n]+/g, ' ');
}

/** The stretches with words between breaks. In a row of links with no words between them, each is one. */
function segmentRanges(inlines: readonly Inline[]): [from: number, to: number][] {
  const cuts = [0];
  let itemCuts: number[] = [];
  let [depth, isSentence] = [0, false];
  const endLine = () => {
    if (!isSentence) for (const cut of itemCuts) cuts.push(cut);
    [itemCuts, depth, isSentence] = [[], 0, false];
  };
  for (const [index, inline] of inlines.entries()) {
    if (inline.kind === 'break') {
      endLine();
      cuts.push(index, index + 1);
    } else if (inline.isItem && inline.kind === 'open') {
      if (depth++ === 0) itemCuts.push(index);
    } else if (inline.isItem && inline.kind === 'close') {
      if (depth > 0 && --depth === 0) itemCuts.push(index + 1);
    } else if (depth === 0 && hasLetters(inline)) isSentence = true;
  }
  endLine();
  return cuts
    .map((from, index): [number, number] => [from, cuts[index + 1] ?? inlines.length])
    .filter(([from, to]) => inlines.slice(from, to).some(hasLetters));
}

function hasLetters({ kind, text = '' }: Inline): boolean {
  return kind === 'text' && LETTER.test(text);
}

function toSegment(groups: Group[], nativeCode: (group: Group) => string): Segment {
  const nextNumber = markerNumbers(groups.map((group) => group.text));
  const numbers = new Map<Group | undefined, number>();
  const markers = new Map<string, Group>();
  const codes: Codes = {};
  let text = '';
  for (const [index, group] of groups.entries()) {
    if (group.kind === 'text') {
      text += group.text;
      continue;
    }
    const number = group.kind === 'close' ? numbers.get(group.partner)! : nextNumber();
    numbers.set(group, number);
    const name = marker(group.kind === 'word' || group.kind === 'aside' ? 'alone' : group.kind, number);
    markers.set(name, group);
    codes[name] = nativeCode(group);
    const isSpaced = groups[index - 1]?.text.endsWith(' ') || groups[index + 1]?.text.startsWith(' ');
    text += group.holdsSpace && !isSpaced ? `${name} ` : name;
  }
  return { text, codes, markers, from: groups[0]!.from, to: groups.at(-1)!.to };
}

/** Whatever the translation did to the markers, each code comes back once and the markup stays sound. */
function place(translation: string, { codes, markers }: Segment): Placed<Group>[] {
  const pieces = splitAtMarkers(onOneLine(translation), codes).map((piece) =>
    typeof piece === 'string' ? piece : markers.get(piece.marker)!,
  );
  const original = [...markers.values()];
  const found = pieces.filter((piece) => typeof piece !== 'string');
  if (isSound(found, original)) return pieces;
  let next = 0;
  const reordered = pieces.map((piece) => (typeof piece === 'string' ? piece : (original[next++] ?? '')));
  return [...reordered, ...original.slice(next)];
}

/** Pairs may change places, but not their nesting: a link inside another is no longer a link. */
function isSound(found: Group[], original: Group[]): boolean {
  if (found.length !== original.length || new Set(found).size < found.length) return false;
  if (original.some((group) => group.isUnpaired)) return found.every((group, at) => group === original[at]);
  const [wanted, actual] = [parents(original), parents(found)];
  return actual !== undefined && [...actual].every(([pair, parent]) => wanted?.get(pair) === parent);
}

/** The pair round each pair; undefined where they cross. */
function parents(groups: Group[]): Map<Group, Group | undefined> | undefined {
  const found = new Map<Group, Group | undefined>();
  const unclosed: Group[] = [];
  for (const group of groups) {
    if (group.kind === 'close' && unclosed.pop() !== group.partner) return undefined;
    if (group.kind !== 'open') continue;
    found.set(group, unclosed.at(-1));
    unclosed.push(group);
  }
  return found;
}

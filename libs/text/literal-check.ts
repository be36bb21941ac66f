import { type Languages, primaryLanguage } from '../foundation/pairs.js';
import { findLiterals, type Literal } from './literals.js';
import { localise, notationOf } from './numbers.js';
import type { Range } from './passage.js';

export interface LiteralChanges {
  /** Stretches of the source that did not come through, each with the text to put in its place. */
  lost: (Range & { text: string })[];
  /** The keys of the translation's numbers that the source lacks. */
  added: string[];
  /** Those of them that nothing in the source could stand for. */
  invented: string[];
}

const SPELLED: Record<string, RegExp> = {
  $: /dol+ar|[A-Z]{2}D\b|دولار/i,
  '€': /eur|يورو/i,
  '£': /pound|pfund|livre|libra|funt|GBP|جنيه/i,
  '%': /[cz]ent|posto|٪|المائة|المئة/i,
};
/** Words that a translation may write in digits. */
const NUMBER_WORDS: Record<string, RegExp> = {
  en: /\b(?:zero|one|once|two|twice|thr[ei]|fo[ur]|fi[vf]|six|seven|eigh|nin[et]|ten|eleven|twe[ln]|thir[dt]|first|second|hundred|thousand|[mb]illion|dozen|hal[fv]|quarter|double|triple|single|decade|centur|fortnight|noon|midnight|week|jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)/i,
};
/** Written out in words, or in digits of another kind, by many languages. */
const WORDY_ENDING = /^(?:st|nd|rd|th|s)(?!\p{L})/u;
const TIME =
  /(?<![\d:.,])(\d\d?)(?:(?::(\d\d))(?: ?([ap])(?:\.m\.?|m)(?!\p{L}))?|(?:\.(\d\d))? ?([ap])(?:\.m\.?|m)(?!\p{L}))(?![\d:])/giu;

/** Checks that a translation has its source's numbers, times, identifiers, units and symbols. */
export function compareLiterals(
  source: string,
  translation: string,
  { from, to }: Languages,
): LiteralChanges {
  const notations = [notationOf(from), notationOf(to)] as const;
  const times = compareTimes(source, translation);
  const numbers = findLiterals(times.translation, notations[1]).flatMap(({ kind, key }) =>
    kind === 'number' ? key : [],
  );
  const literals = findLiterals(times.source, notations[0]);
  const counts = new Map<string, number>();
  const lost = literals.filter(({ kind, key, end }) => {
    if (kind === 'name') return !holdsWord(translation, key);
    if (kind === 'symbol') {
      counts.set(key, (counts.get(key) ?? 0) + 1);
      return translation.split(key).length <= counts.get(key)! && !SPELLED[key]?.test(translation);
    }
    const place = numbers.indexOf(key);
    if (place >= 0) numbers.splice(place, 1);
    return place < 0 && !(key.length <= 4 && WORDY_ENDING.test(source.slice(end, end + 3)));
  });

  const ranges = [...lost.map((one) => withCurrency(one, literals)), ...times.lost];
  const mayBeSpelled = /\d/.test(times.source) || (NUMBER_WORDS[primaryLanguage(from)]?.test(source) ?? true);
  return {
    lost: merged(ranges).map((range) => ({
      ...range,
      text: localise(source.slice(range.start, range.end), ...notations),
    })),
    added: numbers,
    invented: mayBeSpelled ? [] : numbers,
  };
}

/** A plural may be added, as to an acronym. */
function holdsWord(text: string, word: string): boolean {
  const parts = text.split(word);
  return parts
    .slice(1)
    .some((after, place) => !/\p{L}$/u.test(parts[place]!.slice(-1)) && /^s?(?![\p{L}\p{N}])/u.test(after));
}

/** Finds each time of day in the translation, on either clock. Gives both texts with those times blanked. */
function compareTimes(
  source: string,
  translation: string,
): { source: string; translation: string; lost: Range[] } {
  const lost: Range[] = [];
  const blank = ({ length }: string): string => '\0'.repeat(length);
  let rest = translation;
  const blanked = source.replaceAll(TIME, (time: string, ...groups: unknown[]) => {
    const [hour, colonMinutes, colonHalf, dotMinutes, dotHalf] = groups as (string | undefined)[];
    const [minutes = '00', half] = [colonMinutes ?? dotMinutes, (colonHalf ?? dotHalf)?.toLowerCase()];
    const hours = half ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : Number(hour);
    const tail = `(?:[:.]| ?h ?)${minutes}`;
    const written = new RegExp(
      `(?<!\\d)0?(?:${Number(hour)}|${hours})${minutes === '00' ? `(?:${tail}|(?!(?:[:.]| ?h ?)\\d))` : tail}(?!\\d)`,
    );
    const start = groups[5] as number;
    if (!written.test(rest)) lost.push({ start, end: start + time.length });
    rest = rest.replace(written, blank);
    return blank(time);
  });
  return { source: blanked, translation: rest, lost };
}

/** An amount is copied with its currency's sign. */
function withCurrency(literal: Literal, all: readonly Literal[]): Range {
  const touching = all.filter(
    (other) => other.kind !== 'name' && (other.end === literal.start || other.start === literal.end),
  );
  const parts = literal.kind === 'name' ? [literal] : [literal, ...touching];
  return {
    start: Math.min(...parts.map(({ start }) => start)),
    end: Math.max(...parts.map(({ end }) => end)),
  };
}

function merged(ranges: Range[]): Range[] {
  const result: Range[] = [];
  for (const { start, end } of ranges.sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && start < last.end) last.end = Math.max(last.end, end);
    else result.push({ start, end });
  }
  return result;
}

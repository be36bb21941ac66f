import type { Range } from './passage.js';

/** What the model is shown but must copy: a number, an identifier, a unit or a symbol. */
export interface Literal extends Range {
  /** Equal for a number in any local form. */
  key: string;
  isNumber: boolean;
}

const GROUPED = /\p{Nd}{1,3}(?:[.,'’ \u00A0\u202F\u066C]\p{Nd}{3})+(?!\p{Nd})/u;
const NUMBER = new RegExp(
  `(?:${GROUPED.source}|\\p{Nd}+)(?:[.,\\u066B](?:\\p{Nd}{1,2}|\\p{Nd}{4,})(?!\\p{Nd}))?`,
  'gu',
);
const PATTERNS = {
  flag: /(?<![^\s([,'"])--?[A-Za-z][\w-]*/,
  file: /[\w-]{2,}\.[a-z]{2,4}(?!\w)|\w+(?:\.\w+)+\(\)|\d+(?:\.\d{1,3}){2,}(?!\d)/,
  code: /[A-Z]{1,3}-\d+(?!\w)|[A-Za-z\d]*_\w+|[A-Za-z]+\d\w*|\d+[A-Z]\w*/,
  name: /[A-Za-z]*[a-z][A-Z](?![A-Z])\w*/,
  unit: /(?<=\d[ \u00A0])(?:[kmMGT]?(?:W|Wh|V|Hz|Pa|J)|[mk]A|°[CF])(?!\p{L})/u,
};
const IDENTIFIER = new RegExp(
  `(?<![\\p{L}\\p{N}_-])(?:${Object.values(PATTERNS)
    .map(({ source }) => source)
    .join('|')})(?!\\p{L})`,
  'gu',
);
const SYMBOL = /[\p{Sm}\p{So}*@]+/gu;
/** Written out in words, or in digits of another kind, by many languages. */
const WORDY_ENDING = /^(?:st|nd|rd|th|s)(?!\p{L})/u;
const CLOCK = /^(?:[:.]\d\d)? ?[ap]\.?m(?!\p{L})/iu;
const WHOLE_HOUR = /(?<![\d:.])(\d\d?) ?[ap](?:\.m\.|m)(?!\p{L})/giu;
const ZEROS = [0x30, 0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0xff10];

/** In order. */
export function findLiterals(text: string): Literal[] {
  const literals: Literal[] = [];
  const take = (rest: string, pattern: RegExp, isNumber: boolean): string =>
    rest.replaceAll(pattern, (found: string, start: number) => {
      literals.push({ key: isNumber ? numberKey(found) : found, start, end: start + found.length, isNumber });
      return '\0'.repeat(found.length);
    });
  const rest = take(take(text, IDENTIFIER, false), NUMBER, true);
  take(rest.replaceAll(/[\uFFFC\uFFFD°©®]/g, ' '), SYMBOL, false);
  return literals.sort((a, b) => a.start - b.start);
}

/** `1177.7` for `1,177.70`, `1 177,7` and the same in other digits. */
function numberKey(number: string): string {
  const digits = number.replaceAll(/[^\p{ASCII}\P{Nd}]/gu, (digit) => {
    const zero = ZEROS.find((code) => digit.charCodeAt(0) >= code && digit.charCodeAt(0) < code + 10);
    return zero === undefined ? digit : String(digit.charCodeAt(0) - zero);
  });
  return digits
    .replaceAll(/\P{Nd}(?=\d{3}(?!\d))/gu, '')
    .replace(/\P{Nd}/u, '.')
    .replace(/(?<=\.\d*?)0+$/, '')
    .replace(/\.$/, '')
    .replace(/^0(?=\d$)/, '');
}

export interface LiteralChanges {
  /** Of the source. */
  lost: Literal[];
  /** Numbers of the translation that the source lacks. */
  added: Literal[];
}

export function compareLiterals(source: string, translation: string): LiteralChanges {
  const wanted = findLiterals(source);
  const numbers = /\p{Nd}/u.test(translation) ? findLiterals(translation).filter((one) => one.isNumber) : [];
  const take = (key: string): boolean => {
    const place = numbers.findIndex((number) => number.key === key);
    return place >= 0 && numbers.splice(place, 1).length > 0;
  };
  const seen = new Map<string, number>();
  const lost = wanted.filter(({ key, end, isNumber }) => {
    if (isNumber) return !take(key) && !isRewritten(key, source, end, translation);
    seen.set(key, (seen.get(key) ?? 0) + 1);
    // A name that is given twice may fairly come back once.
    return translation.split(key).length - 1 < (/\p{L}/u.test(key) ? 1 : seen.get(key)!);
  });
  return {
    lost: [...lost.map((literal) => withMeridiem(source, literal)), ...alteredTimes(source, translation)],
    added: numbers,
  };
}

/** An hour that is copied needs its `p.m.` */
function withMeridiem(source: string, literal: Literal): Literal {
  const [rest = ''] =
    (literal.isNumber && /^ ?[ap](?:\.m\.|m)(?!\p{L})/iu.exec(source.slice(literal.end, literal.end + 6))) ||
    [];
  return { ...literal, end: literal.end + rest.length };
}

/** The times of day in a source, with their `a.m.` or `p.m.`, to which a translation has added minutes. */
function alteredTimes(source: string, translation: string): Literal[] {
  return [...source.matchAll(WHOLE_HOUR)]
    .filter(({ 1: hour }) =>
      new RegExp(`(?<!\\d)(?:${hour}|${Number(hour) + 12})(?:[:.]| ?h ?)(?!00)\\d\\d(?!\\d)`).test(
        translation,
      ),
    )
    .filter(({ 1: hour }) => !new RegExp(`${hour}[:.]\\d\\d`).test(source))
    .map(({ 0: time, index }) => ({ key: time, isNumber: true, start: index, end: index + time.length }));
}

/** `3 p.m.` as `15 h`, `9:30` as `9.30`, `8:00` as `8 Uhr`, `1st` as a word. */
function isRewritten(key: string, source: string, end: number, translation: string): boolean {
  const after = source.slice(end, end + 12);
  if (key.length <= 4 && WORDY_ENDING.test(after)) return true;
  const isMinutes = /\d:\d\d$/.test(source.slice(Math.max(0, end - 4), end));
  if (!isMinutes && !CLOCK.test(after) && !/^:\d\d/.test(after)) return false;
  const parts = new Set((translation.match(/\d+/g) ?? []).map(Number));
  const value = Math.floor(Number(key));
  return parts.has(value) || (isMinutes ? value === 0 : CLOCK.test(after) && parts.has((value + 12) % 24));
}

/** Whether anything is left to translate once lone letters and identifiers are set aside. */
export function hasOrdinaryWords(text: string): boolean {
  return /\p{L}[\p{L}\p{M}]|[^\P{L}\p{LC}]/u.test(text.replaceAll(IDENTIFIER, ' '));
}

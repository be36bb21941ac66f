/** How a language writes a number. */
export interface Notation {
  decimal: string;
  group: string;
}

const GROUPED = /\p{Nd}{1,3}(?:[.,'’ \u00A0\u202F\u066C]\p{Nd}{3})+(?!\p{Nd})/u;
const FRACTION = /[.,\u066B](?:\p{Nd}{1,2}|\p{Nd}{4,})(?!\p{Nd})/u;
/** With its sign, unless that joins it to what stands before. */
export const NUMBER = new RegExp(
  `(?:(?<![^\\s(=<>])[-−])?(?:${GROUPED.source}|\\p{Nd}+)(?:${FRACTION.source})?`,
  'gu',
);
/** `1,250` is over a thousand in English, and under two in German. */
const AMBIGUOUS = /^(-?\d{1,3})([.,\u066B])(\d{3})$/;
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50, 0xff10];
const notations = new Map<string, Notation>();

export function notationOf(language: string): Notation {
  let notation = notations.get(language);
  if (!notation) {
    const parts = new Intl.NumberFormat([language, 'en'], { numberingSystem: 'latn' }).formatToParts(
      1_000_000.5,
    );
    const part = (type: string): string => parts.find((one) => one.type === type)!.value;
    notations.set(language, (notation = { decimal: part('decimal'), group: part('group') }));
  }
  return notation;
}

/** `1177.70` for `1,177.70`, `1 177,70` and the same in other digits. */
export function numberKey(number: string, { decimal }: Notation): string {
  const digits = number.replace('−', '-').replaceAll(/[^\p{ASCII}\P{Nd}]/gu, (digit) => {
    const zero = ZEROS.find((code) => digit.charCodeAt(0) >= code && digit.charCodeAt(0) < code + 10);
    return zero === undefined ? digit : String(digit.charCodeAt(0) - zero);
  });
  const [, whole, mark, rest] = AMBIGUOUS.exec(digits) ?? [];
  if (mark === decimal || mark === '\u066B' || whole === '0') return `${whole}.${rest}`;
  return digits
    .replaceAll(/[^\p{Nd}-](?=\d{3}(?!\d))/gu, '')
    .replace(/[^\p{Nd}-]/u, '.')
    .replace(/\.00$/, '')
    .replace(/^0(?=\d$)/, '');
}

/** A number that is copied, with the target's separators where the source's could be misread. `2.5` may be a version. */
export function localise(number: string, from: Notation, to: Notation): string {
  if (from.decimal === to.decimal || !/\d[.,]\d{3}(?!\d)/.test(number)) return number;
  return number.replaceAll(/(?<=\d)[.,](?=\d)/g, (mark) => (mark === from.decimal ? to.decimal : to.group));
}

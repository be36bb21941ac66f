import { UNSPACED } from './words.js';

/** Of its source's length: a translation this short has probably dropped a clause. */
const LEAST_LENGTH_SHARE = 0.6;
/** An ideograph says about as much as three letters. */
const UNSPACED_WEIGHT = 3;
const ALL_UNSPACED = new RegExp(UNSPACED, 'gu');
/** Two to forty characters, with a letter among them, four times in a row; or a phrase three times. */
const REPETITION = /(?=.{0,9}\p{L})(?:(.{2,9}?)\1{3}|(.{10,60}?)\2{2})/u;

function weight(text: string): number {
  return text.length + (UNSPACED_WEIGHT - 1) * (text.match(ALL_UNSPACED)?.length ?? 0);
}

/** The characters by which a translation falls short of its source, if it is far too short; else 0. */
export function shortfall(source: string, translation: string): number {
  const [wanted, found] = [weight(source), weight(translation)];
  return found < LEAST_LENGTH_SHARE * wanted ? wanted - found : 0;
}

/** Whether a translation repeats itself, or runs on, where its source does not. */
export function loops(source: string, translation: string): boolean {
  if (weight(translation) > 2.5 * weight(source) + 20) return true;
  return translation.length > source.length && REPETITION.test(translation) && !REPETITION.test(source);
}

const CLOSING = /[?!.:。？！؟।]$/u;
const LOCAL_MARKS: Record<string, Record<string, string>> = {
  zh: { '?': '？', '!': '！', '.': '。', ':': '：' },
  ja: { '?': '？', '!': '！', '.': '。', ':': '：' },
  ar: { '?': '؟' },
  fa: { '?': '؟' },
  hi: { '.': '।' },
  fr: { '?': ' ?', '!': ' !', ':': ' :' },
  th: { '.': '' },
};
const PLAIN_MARKS: Record<string, string> = { '？': '?', '؟': '?', '！': '!', '。': '.', '।': '.' };

/** Gives a translation that ends in a word the closing mark of its source, as its language writes it. */
export function withClosingMark(source: string, translation: string, language: string): string {
  const mark = CLOSING.exec(source)?.[0];
  if (!mark || !/[\p{L}\p{M}\p{N}\uFFFC]$/u.test(translation) || /\p{P}\s?\uFFFC+$/u.test(translation))
    return translation;
  const plain = PLAIN_MARKS[mark] ?? mark;
  return translation + (LOCAL_MARKS[language]?.[plain] ?? plain);
}

const QUOTES = /["“”„«»]/g;
const CLOSERS: Record<string, string> = { '«': ' »', '„': '“', '“': '”', '"': '"' };

/** Closes a quotation that a translation leaves open, where its source does: at the end, or before a comma. */
export function withClosingQuote(source: string, translation: string): string {
  const [quotes, written] = [[...source.matchAll(QUOTES)], [...translation.matchAll(QUOTES)]];
  const closer = CLOSERS[written.at(-1)?.[0] ?? ''];
  if (!closer || written.length !== quotes.length - 1 || quotes.length % 2 === 1) return translation;
  const rest = source.slice(quotes.at(-1)!.index - 1);
  if (!/\p{L}/u.test(rest.slice(2))) return translation + closer;
  const comma = [...translation.matchAll(/,(?= )/g)].at(1 - rest.split(',').length)?.index;
  const isAtComma = rest.slice(0, 3).includes(',') && comma !== undefined && comma > written.at(-1)!.index;
  return isAtComma ? translation.slice(0, comma) + closer + translation.slice(comma) : translation;
}

const ENTITIES: Record<string, string> = {
  amp: '&',
  quot: '"',
  apos: "'",
  '#39': "'",
  gt: '>',
  nbsp: ' ',
  '#160': ' ',
};

/** Models learn entities from web text. The user's own are protected, so any in the model's output is stray. */
export function withoutEntities(output: string): string {
  return output.replaceAll(/& ?(amp|quot|apos|#39|gt|nbsp|#160) ?;/g, (_, name: string) => ENTITIES[name]!);
}

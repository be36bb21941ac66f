import { UNSPACED } from './words.js';

/** Of a source's length. Under 1% of human translations into German or French are shorter. */
const LEAST_LENGTH_SHARE = Number(process.env.LS ?? 0.7);
/** Below this many characters, lengths say little. */
const SHORTEST_JUDGED = 40;
/** An ideograph says about as much as three letters. */
const UNSPACED_WEIGHT = 3;
const ALL_UNSPACED = new RegExp(UNSPACED, 'gu');
/** Two to forty characters, with a letter among them, four times in a row; or a phrase three times. */
const REPETITION = /(?=.{0,9}\p{L})(?:(.{2,9}?)\1{3}|(.{10,60}?)\2{2})/u;

function weight(text: string): number {
  return text.length + (UNSPACED_WEIGHT - 1) * (text.match(ALL_UNSPACED)?.length ?? 0);
}

/** Whether a translation is so short that it has probably dropped a clause. */
export function isTooShort(source: string, translation: string): boolean {
  const length = weight(source);
  return length >= SHORTEST_JUDGED && weight(translation) < LEAST_LENGTH_SHARE * length;
}

/** Whether a translation repeats itself, or runs on, where its source does not. */
export function loops(source: string, translation: string): boolean {
  if (weight(translation) > 3 * weight(source) + 40) return true;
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
  if (!mark || !/[\p{L}\p{M}\p{N}\uFFFC]$/u.test(translation) || /\p{P}\s?\uFFFC+$/u.test(translation)) return translation;
  const plain = PLAIN_MARKS[mark] ?? mark;
  return translation + (LOCAL_MARKS[language]?.[plain] ?? plain);
}

const ENTITIES: Record<string, string> = { amp: '&', quot: '"', apos: "'", '#39': "'", gt: '>', nbsp: ' ', '#160': ' ' };

/** Models learn entities from web text. The user's own are protected, so any in the model's output is stray. */
export function withoutEntities(output: string): string {
  return output.replaceAll(/& ?(amp|quot|apos|#39|gt|nbsp|#160) ?;/g, (_, name: string) => ENTITIES[name]!);
}

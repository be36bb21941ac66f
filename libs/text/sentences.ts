import { type StopRules, stopRules } from './abbreviations.js';
import { cut, type Passage } from './passage.js';

/** A line break, tab, block tag or column of spaces; or final punctuation, the quotes and spans that close with it, and the gap. */
const CANDIDATE =
  /[\t-\r\u0085\u2028\u2029\uFFFB]+| {3,}|(?<stop>\p{Sentence_Terminal}+)(?<closers>(?:["'’”“»«)\]*」』\uFFFC]|[ \u00A0\u202F]»(?!\p{L})){0,8})(?<gap> *)/gu;
const FULL_WIDTH_STOP = /[。！？]/;
/** How far round a stop is looked at. */
const CONTEXT = 32;

/** The sentences of a passage, each with the whitespace that follows it; together they are the passage. */
export function splitSentences(passage: Passage, language: string): Passage[] {
  return cut(passage, sentenceStarts(passage.skeleton, language));
}

/** The offsets at which a new sentence or line starts. */
export function sentenceStarts(text: string, language: string): number[] {
  const rules = stopRules(language);
  const starts: number[] = [];
  for (const match of text.matchAll(CANDIDATE)) {
    const { stop, closers = '', gap } = match.groups!;
    const end = match.index + match[0].length;
    if (end === text.length) break;
    const before = text.slice(Math.max(starts.at(-1) ?? 0, match.index - CONTEXT), match.index);
    const place = { before, stop: stop ?? '', closers, after: text.slice(end, end + CONTEXT) };
    const isBoundary =
      !stop || FULL_WIDTH_STOP.test(stop) || (gap ? endsSentence(place, rules) : runsOn(place, rules));
    if (isBoundary) starts.push(end);
  }
  return starts;
}

interface Stop {
  before: string;
  stop: string;
  closers: string;
  after: string;
}

/** Text copied from a web page often loses the space between its paragraphs. */
function runsOn({ before, after }: Stop, rules: StopRules): boolean {
  const next = /^(\p{Lu}\p{Ll}*),? [\p{L}\p{N}]/u.exec(after)?.[1];
  return (
    next !== undefined && rules.starters.has(next.toLowerCase()) && /(?:\p{Ll}{3}|\d\d|[)"”%])$/u.test(before)
  );
}

function endsSentence({ before, stop, closers, after }: Stop, rules: StopRules): boolean {
  const next = /^["'‘“„«»([*¿¡ \u00A0]*([\p{L}\p{N}\uFFFC]\p{L}*)/u.exec(after)?.[1];
  if (!next) return /^[-–—•] /.test(after);
  const continuesInLowerCase = /^\p{Ll}/u.test(next);
  if (stop !== '.') return !continuesInLowerCase || (stop === '?' && !closers);

  const written = /[\p{L}\p{N}][\p{L}\p{N}.-]*$/u.exec(before)?.[0] ?? '';
  const word = written.toLowerCase();
  if (rules.leading.has(word)) return false;
  const isNumber = /^\d{1,2}$/.test(word);
  if (isNumber && before.trim() === written) return false;
  const isDoubtful =
    rules.others.has(word) || /^\p{L}(?:\p{L}?\.-?\p{L})*$/u.test(word) || (isNumber && rules.dottedOrdinals);
  if (isDoubtful) return !continuesInLowerCase && rules.starters.has(next.toLowerCase());
  // Chat often goes on in lower case; so does text after an abbreviation, which is seldom this long.
  return !continuesInLowerCase || (!closers && /^\p{L}{5,}$/u.test(word));
}

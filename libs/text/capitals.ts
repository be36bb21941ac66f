import type { Range } from './passage.js';

/** Whether a vocabulary knows a word better in lower case than with a capital. It takes the lower-case form. */
export type IsCommon = (word: string) => boolean;

/** A text with the case that the model knows best. It is as long as the original. */
export interface PlainCase {
  text: string;
  /** Whether the whole text was in capitals. */
  isShouted: boolean;
  /** The stretches that were, in a text that was not. */
  shouts: Range[];
}

/** A word that touches a digit, or follows a number as a unit does, is none. */
const WORD =
  /(?<![\p{L}\p{N}_]|\p{N}[ \u00A0](?=\p{L}{1,3}(?!\p{L})))\p{L}+(?:['’]\p{L}{1,2})?(?![\p{L}\p{N}_])/gu;
const UPPER = /^\p{Lu}[\p{Lu}'’]*$/u;
const CAPITALISED = /^\p{Lu}[\p{Ll}'’]+$/u;
/** Shorter words in capitals are taken for acronyms, unless the vocabulary knows better. */
const LONGEST_ACRONYM = 4;
/** Fewer capitalised words are more likely a name than a title. */
const FEWEST_TITLE_WORDS = 3;

interface Found extends Range {
  word: string;
}

/** Models garble capitals and Title Case, as they have seen little of either. */
export function plainCase(text: string, isCommon: IsCommon): PlainCase {
  const words = Array.from(text.matchAll(WORD), ({ 0: word, index }) => ({
    word,
    start: index,
    end: index + word.length,
  }));
  const knows = ({ word }: Found): boolean => isCommon(word.toLowerCase().replace(/['’].*/, ''));
  const isOrdinary = (one: Found): boolean => knows(one) || one.word.length > LONGEST_ACRONYM;

  if (words.every(({ word }) => UPPER.test(word)) && words.some((one) => one.word.length > 2 && knows(one))) {
    return { text: lower(text, words.filter(isOrdinary)), isShouted: true, shouts: [] };
  }
  const runs = upperRuns(text, words).filter(
    (run) => run.filter((one) => one.word.length > 2 && knows(one)).length > 1,
  );
  const capitalised = words.filter(({ word }) => CAPITALISED.test(word));
  const isTitle =
    capitalised.filter(({ start }) => !/\S/.test(text.charAt(start - 1))).length >= FEWEST_TITLE_WORDS &&
    words.every(({ word }) => word.length <= LONGEST_ACRONYM || /^\p{Lu}/u.test(word)) &&
    capitalised.length * 2 > words.length;
  const lowered = [...runs.flat().filter(isOrdinary), ...(isTitle ? capitalised.filter(knows) : [])];
  return {
    text: lower(text, lowered),
    isShouted: false,
    shouts: runs.map((run) => ({ start: run[0]!.start, end: run.at(-1)!.end })),
  };
}

function upperRuns(text: string, words: readonly Found[]): Found[][] {
  const runs: Found[][] = [];
  for (const found of words) {
    if (!UPPER.test(found.word)) continue;
    const last = runs.at(-1);
    if (last && /^,? $/.test(text.slice(last.at(-1)!.end, found.start))) last.push(found);
    else runs.push([found]);
  }
  return runs;
}

/** The text's first letter stays as it is, and so does `I`. */
function lower(text: string, words: readonly Found[]): string {
  if (words.length === 0) return text;
  const starts = new Set(words.map(({ start }) => start));
  const first = text.search(/\p{L}/u);
  return text.replaceAll(WORD, (word, start: number) => {
    const kept = start === first || /^I\b/.test(word) ? 1 : 0;
    const lowered = word.slice(0, kept) + word.slice(kept).toLowerCase();
    return starts.has(start) && lowered.length === word.length ? lowered : word;
  });
}

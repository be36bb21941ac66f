/** A phrase, as a row of words that must follow one another. */
export type Phrase = Part[];

/** A word with the separator before it. */
interface Part {
  /** The letters that every form has, in the listed case. */
  stem: string;
  /** The rest of the listed form. */
  ending: string;
}

/** How much of a phrase the end of a text spells. */
export interface Spelling {
  phrase: Phrase;
  part: number;
  /** That part's separator and letters so far, in lower case; empty before the phrase starts. */
  written: string;
}

const LETTER = /[\p{L}\p{M}\p{N}]/u;
/** What inflection adds to a stem or a listed form in many languages. A rarer ending is left to the later tries. */
const ENDINGS = [
  '',
  ...'s x e es n en er em a as o os i u ux nt le les se ses ne nes ve ves om ma'.split(' '),
];
/** Shorter words are articles and prepositions, which take little more than a plural. */
const SHORTEST_INFLECTED = 4;
const SHORT_WORD_ENDINGS = ['', 's', 'x', 'e', 'es'];

/** `stemLength` says how many letters of a word in lower case never change. */
export function toPhrase(
  text: string,
  stemLength: (word: string) => number = ({ length }) => length,
): Phrase {
  const words = ` ${text.trim()}`.matchAll(/([^\p{L}\p{M}\p{N}]+)([\p{L}\p{M}\p{N}]+)/gu);
  return Array.from(words, ([, separator = '', word = '']) => {
    const kept = Math.max(stemLength(word.toLowerCase()), word.length - 2, SHORTEST_INFLECTED);
    return { stem: separator.slice(-1) + word.slice(0, kept), ending: word.slice(kept) };
  });
}

/** Takes a character in lower case. Any separator does for another. Undefined once the text has left the phrase. */
export function advance<One extends Spelling>(spelling: One, character: string): One | undefined {
  const { phrase, part, written } = spelling;
  if (isLetter(character)) {
    const longer = written.slice(1) + character;
    const fits = written !== '' && formsOf(phrase[part]!).some((form) => form.startsWith(longer));
    return fits ? { ...spelling, written: written + character } : undefined;
  }
  if (written.length <= 1) return part === 0 && written !== '' ? undefined : { ...spelling, written: ' ' };
  return endsWord(spelling) && part + 1 < phrase.length
    ? { ...spelling, part: part + 1, written: ' ' }
    : undefined;
}

export function isLetter(character: string): boolean {
  return LETTER.test(character);
}

export function isWhole(spelling: Spelling): boolean {
  return spelling.part === spelling.phrase.length - 1 && endsWord(spelling);
}

/** The letters of the stems that are written, or with `whole` those that there are. */
export function lettersOf({ phrase, part, written }: Spelling, extent: 'written' | 'whole'): number {
  const stems = phrase.map(({ stem }, place) => {
    if (extent === 'whole' || place < part) return stem.length - 1;
    return place === part ? Math.max(0, Math.min(written.length, stem.length) - 1) : 0;
  });
  return stems.reduce((sum, letters) => sum + letters, 0);
}

/** What may come next, as listed: the rest of the word, or the word after it. */
export function sequels(spelling: Spelling): string[] {
  const { phrase, part, written } = spelling;
  const { stem, ending } = phrase[part]!;
  const listed = stem + ending;
  const isListed = listed.slice(1).toLowerCase().startsWith(written.slice(1));
  const rests = isListed && written.length < listed.length ? [listed.slice(written.length)] : [];
  if (part === 0 && written.length <= 1)
    return [...rests, ...rests.map((rest) => rest.replace(/\p{L}/u, (first) => first.toUpperCase()))];
  const next = endsWord(spelling) ? phrase[part + 1] : undefined;
  if (!next) return rests;
  // A model has its own habits with apostrophes.
  return [...rests, ...(/^['’]/.test(next.stem) ? ["'", '’'] : [next.stem + next.ending])];
}

function endsWord({ phrase, part, written }: Spelling): boolean {
  return formsOf(phrase[part]!).includes(written.slice(1));
}

const forms = new WeakMap<Part, string[]>();

function formsOf(part: Part): string[] {
  let known = forms.get(part);
  if (!known) {
    const [stem, listed] = [
      part.stem.slice(1).toLowerCase(),
      (part.stem + part.ending).slice(1).toLowerCase(),
    ];
    const endings = /\d$/.test(listed)
      ? ['']
      : listed.length < SHORTEST_INFLECTED
        ? SHORT_WORD_ENDINGS
        : ENDINGS;
    // A bare stem is seldom a word.
    known = endings.flatMap((ending) => (ending ? [listed + ending, stem + ending] : listed));
    forms.set(part, known);
  }
  return known;
}

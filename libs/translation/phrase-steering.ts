import type { Steering } from '../decoding/steering.js';
import type { Lexicon } from '../models/lexicon.js';

/** Words that a translation should hold, or should not. */
export interface Goal {
  /** Any one will do. The first is the one to propose. */
  phrases: Phrase[];
  /** How often; 0 for never. */
  times: number;
}

/** A phrase in lower case, as a row of parts that must follow one another. */
export type Phrase = Part[];

/** A word with the separator before it. Any short ending may take the place of the listed one. */
interface Part {
  stem: string;
  ending: string;
}

/** How much of a phrase the end of a prefix spells. `letters` past the stem's length are those of an ending. */
interface Place {
  goal: number;
  phrase: Phrase;
  part: number;
  letters: number;
}

/** Nats for a token that leaves no doubt which phrase it starts, and more for going on with a phrase begun. */
const START = Number(process.env.TS ?? 4);
const GOING_ON = Number(process.env.TG ?? 3);
const AVOIDING = -10;
/** So many letters of a phrase leave no doubt. */
const TELLING_LETTERS = 5;
const LONGEST_ENDING = 3;
const COMMON_ENDINGS = ['s', 'e', 'es', 'x', 'n', 'en', 'er', 'a', 'i', 'u'];
const LETTER = /[\p{L}\p{M}\p{N}]/u;

/** `stemLength` says how many letters of a word never change. */
export function toPhrase(text: string, stemLength: (word: string) => number): Phrase {
  const words = ` ${text.trim().toLowerCase()}`.matchAll(/([^\p{L}\p{M}\p{N}]+)([\p{L}\p{M}\p{N}]+)/gu);
  return Array.from(words, ([, separator = '', word = '']) => {
    const kept = Math.max(stemLength(word), word.length - 2, Math.min(word.length, 3));
    return { stem: separator.slice(-1) + word.slice(0, kept), ending: word.slice(kept) };
  });
}

/** Boosts every token that spells more of a wanted phrase, in any inflected form, until it has been written. */
export class PhraseSteering implements Steering {
  constructor(
    private readonly lexicon: Lexicon,
    private readonly goals: readonly Goal[],
    private readonly places: readonly Place[] = [],
    private readonly written: readonly number[] = goals.map(() => 0),
  ) {}

  boosts(): Map<number, number> {
    const boosts = new Map<number, number>();
    for (const place of [...this.places, ...this.#starts()]) {
      const isAvoided = this.goals[place.goal]!.times === 0;
      for (const [token, boost] of isAvoided ? this.#barriers(place) : this.#continuations(place)) {
        const other = boosts.get(token) ?? 0;
        // A wanted phrase may begin as a forbidden one does.
        if (other === 0 || boost > other) boosts.set(token, boost);
      }
    }
    return boosts;
  }

  after(token: number): PhraseSteering {
    let { places } = this;
    const written = [...this.written];
    for (const character of this.lexicon.piece(token).toLowerCase()) {
      const isLetter = LETTER.test(character);
      const finished = isLetter ? [] : places.filter(isWhole);
      for (const goal of new Set(finished.map((place) => place.goal))) written[goal]!++;
      places = [...places, ...(isLetter ? [] : this.#starts())].flatMap(
        (place) => advance(place, character, isLetter) ?? [],
      );
      places = places.filter((place) => this.#isOpen(place.goal, written));
    }
    return new PhraseSteering(this.lexicon, this.goals, places, written);
  }

  #isOpen(goal: number, written = this.written): boolean {
    const { times } = this.goals[goal]!;
    return times === 0 || written[goal]! < times;
  }

  #starts(): Place[] {
    return this.goals.flatMap(({ phrases, times }, goal) => {
      const whole = this.places.some((place) => place.goal === goal && isWhole(place));
      const isOpen = times === 0 || this.written[goal]! + Number(whole) < times;
      return isOpen ? phrases.map((phrase) => ({ goal, phrase, part: 0, letters: 0 })) : [];
    });
  }

  *#continuations({ phrase, part, letters }: Place): Iterable<[number, number]> {
    const { stem, ending } = phrase[part]!;
    const lengths = phrase.map((one) => one.stem.length - 1);
    const telling = Math.min(TELLING_LETTERS, sum(lengths));
    const spelled = sum(lengths.slice(0, part)) + Math.max(0, Math.min(letters, stem.length) - 1);
    const next = phrase[part + 1];
    const texts =
      letters < stem.length
        ? [stem.slice(letters), (stem + ending).slice(letters)]
        : [...(letters === stem.length && ending ? [ending] : []), ...(next ? separated(next) : [])];
    if (letters >= stem.length && letters < stem.length + 2 && (next || ending)) texts.push(...COMMON_ENDINGS);
    if (letters > stem.length && ending && !next) return;
    for (const text of texts) {
      const spare = letters < stem.length || !LETTER.test(text[0]!) ? LONGEST_ENDING : 0;
      for (const token of this.lexicon.spelling(text, text.length > 2 ? spare : 0)) {
        const added = this.lexicon.piece(token).trim().length;
        yield [token, START * Math.min(1, (spelled + added) / telling) + (spelled >= telling ? GOING_ON : 0)];
      }
    }
  }

  /** The tokens that would give away a forbidden phrase's last word. Earlier, they may start any other. */
  *#barriers({ phrase, part, letters }: Place): Iterable<[number, number]> {
    const isBetween = letters >= phrase[part]!.stem.length;
    if (part + Number(isBetween) !== phrase.length - 1) return;
    const { stem } = phrase.at(-1)!;
    const done = isBetween ? 0 : letters;
    for (const token of this.lexicon.spelling(stem.slice(done), LONGEST_ENDING)) {
      if (done + this.lexicon.piece(token).length >= Math.min(stem.length, TELLING_LETTERS + 1))
        yield [token, AVOIDING];
    }
  }
}

function advance(place: Place, character: string, isLetter: boolean): Place | undefined {
  const { phrase, part, letters } = place;
  const { stem, ending } = phrase[part]!;
  if (!isLetter) {
    if (letters <= 1) return part === 0 && letters === 1 ? undefined : { ...place, letters: 1 };
    return letters >= stem.length && part + 1 < phrase.length ? { ...place, part: part + 1, letters: 1 } : undefined;
  }
  const fits =
    letters < stem.length ? stem[letters] === character : letters < stem.length + ending.length + LONGEST_ENDING;
  return fits ? { ...place, letters: letters + 1 } : undefined;
}

function isWhole({ phrase, part, letters }: Place): boolean {
  return part === phrase.length - 1 && letters >= phrase[part]!.stem.length;
}

/** A model has its own habits with apostrophes. */
function separated({ stem, ending }: Part): string[] {
  return /^['’]/.test(stem) ? ["'", '’'] : [stem, stem + ending];
}

function sum(numbers: readonly number[]): number {
  return numbers.reduce((total, number) => total + number, 0);
}

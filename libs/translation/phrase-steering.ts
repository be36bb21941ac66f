import type { Intent, Steering } from '../decoding/steering.js';
import type { Lexicon } from '../models/lexicon.js';
import type { Range } from '../text/passage.js';

/** Words that a translation should hold, or should not. */
export interface Goal {
  /** Any one will do. The first is the one to propose. */
  phrases: Phrase[];
  /** How often; 0 for never. */
  times: number;
  /** What it translates, as the model is shown it. */
  sources: string[];
}

/** A sentence's goals, and where their sources are among its tokens. */
export interface Aim {
  lexicon: Lexicon;
  goals: readonly Goal[];
  /** For each goal. */
  focuses: number[][];
  /** The sentence's own tokens, without those of the task. */
  words: Range;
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
  /** Whether a boost led into it. Left half written, it would be no word. */
  isLed?: boolean;
}

/** Nats for a token that leaves no doubt which phrase it starts, and more for going on with a phrase begun. */
const START = 7;
const GOING_ON = 3;
/** The shares of the attention on a term's source between which its boost fades in. */
const [LEAST_FOCUS, FULL_FOCUS] = [0.4, 0.7];
/** The model looks at a noun while it writes its article, which a full boost would push out. */
const BEFORE_ARTICLE = 0.3;
const COMMITTED = 20;
const AVOIDING = -10;
/** So many letters of a phrase leave no doubt. */
const TELLING_LETTERS = 5;
/** Letters credited to every token, since many words can only begin with a piece of one letter. */
const HEAD_START = 3;
const LONGEST_ENDING = 3;
const LETTER = /[\p{L}\p{M}\p{N}]/u;

/** `stemLength` says how many letters of a word never change. */
export function toPhrase(text: string, stemLength: (word: string) => number): Phrase {
  const words = ` ${text.trim().toLowerCase()}`.matchAll(/([^\p{L}\p{M}\p{N}]+)([\p{L}\p{M}\p{N}]+)/gu);
  return Array.from(words, ([, separator = '', word = '']) => {
    const kept = Math.max(stemLength(word), word.length - 2, Math.min(word.length, 4));
    return { stem: separator.slice(-1) + word.slice(0, kept), ending: word.slice(kept) };
  });
}

/** Boosts every token that spells more of a wanted phrase, in any inflected form, until it has been written. */
export class PhraseSteering implements Steering {
  constructor(
    private readonly aim: Aim,
    private readonly places: readonly Place[] = [],
    private readonly written: readonly number[] = aim.goals.map(() => 0),
  ) {}

  boosts(intent: Intent): Map<number, number> {
    const boosts = new Map<number, number>();
    const places = [...this.places, ...this.#starts()];
    for (const place of places) {
      if (this.aim.goals[place.goal]!.times > 0) continue;
      for (const token of this.#barriers(place)) boosts.set(token, AVOIDING);
    }
    // Where the model is about to write a wanted phrase, it knows best which and in what form.
    const next = this.after(intent.token);
    const isUnderWay = (goal: number): boolean =>
      next.written[goal]! > this.written[goal]! ||
      next.places.some((place) => place.goal === goal && spelledBy(place) > 0);
    for (const place of places) {
      if (this.aim.goals[place.goal]!.times === 0 || isUnderWay(place.goal)) continue;
      const strength = this.#strength(place, intent);
      for (const [token, share] of strength > 0 ? this.#continuations(place) : []) {
        boosts.set(token, Math.max(boosts.get(token) ?? 0, strength * share));
      }
    }
    return boosts;
  }

  /** A phrase is offered only while the model looks at its source; earlier, it would skip the words between. */
  #strength(place: Place, intent: Intent): number {
    if (place.isLed) return COMMITTED;
    const { attention } = intent;
    const { focuses, words, lexicon } = this.aim;
    const focus =
      sum(focuses[place.goal]!.map((at) => attention[at]!)) /
      sum([...attention.subarray(words.start, words.end)]);
    const urge = Math.max(0, Math.min(1, (focus - LEAST_FOCUS) / (FULL_FOCUS - LEAST_FOCUS)));
    if (spelledBy(place) >= TELLING_LETTERS) return GOING_ON + urge * START;
    return urge * START * (place.letters === 0 && lexicon.isFunctional(intent.token) ? BEFORE_ARTICLE : 1);
  }

  after(token: number, isLed = false): PhraseSteering {
    let { places } = this;
    const written = [...this.written];
    for (const character of this.aim.lexicon.piece(token).toLowerCase()) {
      const isLetter = LETTER.test(character);
      const finished = isLetter ? [] : places.filter(isWhole);
      for (const goal of new Set(finished.map((place) => place.goal))) written[goal]!++;
      places = [...places, ...(isLetter ? [] : this.#starts())].flatMap(
        (place) => advance(place, character, isLetter) ?? [],
      );
      places = places.filter((place) => this.#isOpen(place.goal, written));
    }
    if (isLed) places = places.map((place) => ({ ...place, isLed: spelledBy(place) > 0 }));
    return new PhraseSteering(this.aim, places, written);
  }

  #isOpen(goal: number, written = this.written): boolean {
    const { times } = this.aim.goals[goal]!;
    return times === 0 || written[goal]! < times;
  }

  #starts(): Place[] {
    return this.aim.goals.flatMap(({ phrases, times }, goal) => {
      const whole = this.places.some((place) => place.goal === goal && isWhole(place));
      const isOpen = times === 0 || this.written[goal]! + Number(whole) < times;
      return isOpen ? phrases.map((phrase) => ({ goal, phrase, part: 0, letters: 0 })) : [];
    });
  }

  /** Tokens, each with how surely it makes this phrase and no other, from 0 to 1. */
  *#continuations(place: Place): Iterable<[number, number]> {
    const { phrase, part, letters } = place;
    const { stem, ending } = phrase[part]!;
    const telling = Math.min(TELLING_LETTERS, sum(phrase.map((one) => one.stem.length - 1)));
    const spelled = spelledBy(place);
    const next = phrase[part + 1];
    const texts =
      letters < stem.length
        ? [stem.slice(letters), (stem + ending).slice(letters)]
        : [...(letters === stem.length && ending ? [ending] : []), ...(next ? separated(next) : [])];
    // The model's own choice of an ending is never overruled, so only the listed one is offered.
    for (const text of texts) {
      const spare = letters < stem.length || !LETTER.test(text[0]!) ? LONGEST_ENDING : 0;
      for (const token of this.aim.lexicon.spelling(text, text.length > 2 ? spare : 0)) {
        const added = this.aim.lexicon.piece(token).trim().length;
        yield [token, Math.min(1, (spelled + added + HEAD_START) / telling)];
      }
    }
  }

  /** The tokens that would give away a forbidden phrase's last word. Earlier, they may start any other. */
  *#barriers({ phrase, part, letters }: Place): Iterable<number> {
    const isBetween = letters >= phrase[part]!.stem.length;
    if (part + Number(isBetween) !== phrase.length - 1) return;
    const { stem } = phrase.at(-1)!;
    const done = isBetween ? 0 : letters;
    for (const token of this.aim.lexicon.spelling(stem.slice(done), LONGEST_ENDING)) {
      if (done + this.aim.lexicon.piece(token).length >= Math.min(stem.length, TELLING_LETTERS + 1))
        yield token;
    }
  }
}

function advance(place: Place, character: string, isLetter: boolean): Place | undefined {
  const { phrase, part, letters } = place;
  const { stem, ending } = phrase[part]!;
  if (!isLetter) {
    if (letters <= 1) return part === 0 && letters === 1 ? undefined : { ...place, letters: 1 };
    return letters >= stem.length && part + 1 < phrase.length
      ? { ...place, part: part + 1, letters: 1 }
      : undefined;
  }
  const fits =
    letters < stem.length
      ? stem[letters] === character
      : letters < stem.length + ending.length + LONGEST_ENDING;
  return fits ? { ...place, letters: letters + 1 } : undefined;
}

function spelledBy({ phrase, part, letters }: Place): number {
  const before = sum(phrase.slice(0, part).map(({ stem }) => stem.length - 1));
  return before + Math.max(0, Math.min(letters, phrase[part]!.stem.length) - 1);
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

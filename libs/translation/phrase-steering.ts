import type { Intent, Steering } from '../decoding/steering.js';
import type { Lexicon } from '../models/lexicon.js';
import type { Range } from '../text/passage.js';
import { advance, isLetter, isWhole, lettersOf, type Phrase, sequels, type Spelling } from './phrase.js';

/** Words that a translation should hold, or should not. */
export interface Goal {
  /** Any one will do. */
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

interface Place extends Spelling {
  goal: number;
  /** Whether a boost led into it. Left half written, it would be no word. */
  isLed?: boolean;
}

/** Nats for starting a phrase, for going on with one that the model began, and with one that a boost began. */
const START = 7;
const GOING_ON = 3;
const COMMITTED = 30;
const AVOIDING = -10;
/** The shares of the attention on a term's source between which its boost fades in. */
const [LEAST_FOCUS, FULL_FOCUS] = [0.4, 0.7];
/** The model looks at a noun while it writes its article, which a full boost would push out. */
const BEFORE_ARTICLE = 0.1;
/** Inside a word there is no article to push out. */
const INSIDE_WORD = 2;
/** So many letters of a phrase leave no doubt which it is. */
const TELLING_LETTERS = 5;
/** Letters credited to every token, since many words can only begin with a piece of one letter. */
const HEAD_START = 3;

/** Boosts every token that spells more of a wanted phrase, in any inflected form, until it has been written. */
export class PhraseSteering implements Steering {
  constructor(
    private readonly aim: Aim,
    private readonly places: readonly Place[] = [],
    private readonly written: readonly number[] = aim.goals.map(() => 0),
  ) {}

  boosts(intent: Intent): Map<number, number> {
    const boosts = new Map<number, number>();
    let intended: PhraseSteering | undefined;
    for (const place of [...this.places, ...this.#starts()]) {
      if (this.aim.goals[place.goal]!.times === 0) {
        for (const token of this.#barriers(place)) if (!boosts.has(token)) boosts.set(token, AVOIDING);
        continue;
      }
      const strength = this.#strength(place, intent);
      if (strength === 0) continue;
      // Where the model is about to write a wanted phrase, it knows best which and in what form.
      intended ??= this.after(intent.token);
      if (intended.#isUnderWay(place.goal, this.written[place.goal]!)) continue;
      if (place.isLed && this.#goesOnWithWord(intent)) boosts.set(intent.token, AVOIDING);
      for (const [token, share] of this.#continuations(place)) {
        boosts.set(token, Math.max(boosts.get(token) ?? 0, strength * share));
      }
    }
    return boosts;
  }

  after(token: number, isLed = false): PhraseSteering {
    let { places } = this;
    const written = [...this.written];
    for (const character of this.aim.lexicon.piece(token).toLowerCase()) {
      if (!isLetter(character)) {
        for (const goal of new Set(places.filter(isWhole).map((place) => place.goal))) written[goal]!++;
        places = [...places, ...this.#starts()];
      }
      places = places.flatMap(
        (place) => (this.#isOpen(place.goal, written) && advance(place, character)) || [],
      );
    }
    if (isLed) places = places.map((place) => ({ ...place, isLed: lettersOf(place, 'written') > 0 }));
    return new PhraseSteering(this.aim, places, written);
  }

  /** A phrase is offered only while the model looks at its source; earlier, it would skip the words between. */
  #strength(place: Place, intent: Intent): number {
    if (place.isLed) return COMMITTED;
    const { focuses, words, lexicon } = this.aim;
    let [all, onSource] = [0, 0];
    for (let at = words.start; at < words.end; at++) all += intent.attention[at]!;
    for (const at of focuses[place.goal]!) onSource += intent.attention[at]!;
    const urge =
      START * Math.max(0, Math.min(1, (onSource / all - LEAST_FOCUS) / (FULL_FOCUS - LEAST_FOCUS)));
    const letters = lettersOf(place, 'written');
    if (letters >= TELLING_LETTERS) return GOING_ON + urge;
    if (letters > 0 && this.#goesOnWithWord(intent)) return INSIDE_WORD * urge;
    return urge * (place.written === '' && lexicon.isFunctional(intent.token) ? BEFORE_ARTICLE : 1);
  }

  #goesOnWithWord({ token }: Intent): boolean {
    return isLetter(this.aim.lexicon.piece(token).charAt(0));
  }

  #isUnderWay(goal: number, writtenBefore: number): boolean {
    return (
      this.written[goal]! > writtenBefore ||
      this.places.some((place) => place.goal === goal && lettersOf(place, 'written') > 0)
    );
  }

  #isOpen(goal: number, written: readonly number[]): boolean {
    const { times } = this.aim.goals[goal]!;
    return times === 0 || written[goal]! < times;
  }

  #starts(): Place[] {
    return this.aim.goals.flatMap(({ phrases, times }, goal) => {
      const whole = this.places.some((place) => place.goal === goal && isWhole(place));
      const isOpen = times === 0 || this.written[goal]! + Number(whole) < times;
      return isOpen ? phrases.map((phrase) => ({ goal, phrase, part: 0, written: '' })) : [];
    });
  }

  /** Tokens, each with how surely it makes this phrase and no other, from 0 to 1. */
  *#continuations(place: Place): Iterable<[number, number]> {
    const telling = Math.min(TELLING_LETTERS, lettersOf(place, 'whole'));
    for (const token of this.#tokensAfter(place)) {
      const letters = lettersOf(place, 'written') + this.aim.lexicon.piece(token).trim().length;
      yield [token, Math.min(1, (letters + HEAD_START) / telling)];
    }
  }

  /** The tokens that would give away a forbidden phrase's last word. Earlier, they may start any other. */
  #barriers(place: Place): number[] {
    const last = place.phrase.length - 1;
    if (place.part < last - 1 || isWhole(place)) return [];
    const telling = Math.min(place.phrase[last]!.stem.length, TELLING_LETTERS + 1);
    return this.#tokensAfter(place).filter((token) => {
      const next = this.#spell(place, token)!;
      return next.part === last && next.written.length >= telling;
    });
  }

  #tokensAfter(place: Place): number[] {
    const tokens = sequels(place).flatMap((text) => this.aim.lexicon.spelling(text));
    return [...new Set(tokens)].filter((token) => this.#spell(place, token));
  }

  #spell(place: Place, token: number): Place | undefined {
    let next: Place | undefined = place;
    for (const character of this.aim.lexicon.piece(token).toLowerCase()) next &&= advance(next, character);
    return next;
  }
}

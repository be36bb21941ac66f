import type { Languages, Pair } from '../foundation/pairs.js';
import { alignSentences } from '../text/alignment.js';
import { matchWords, MIN_MATCH, similarity } from '../text/matching.js';
import { countNegations } from '../text/negations.js';
import { originalText } from '../text/passage.js';
import { protectCodes } from '../text/protection.js';
import { queues } from '../text/queues.js';
import { Reusable, type Reuse } from '../text/reuse.js';

/** A stored pair, or a sentence of one, that is like a sentence to translate. */
export interface Precedent extends Pair {
  similarity: number;
}

export interface Recalled extends Reuse {
  match: number;
}

interface Stored extends Pair {
  /** Its place among all; the lower wins a tie. */
  rank: number;
  words: string[];
  /** Whether its whole pair matches the whole text, which vouches for a sentence that is less alike. */
  isVouched: boolean;
  /** False for a pair of several sentences that could not be aligned. */
  isAligned: boolean;
}

const LEAST_VOUCHED = 0.4;
/** Only an exact match counts as 1, though case and punctuation play no part in a similarity. */
const MOST_INEXACT = 0.99;
/** Bounds on the work for one text. A longer one has matches only for its sentences, or an exact one. */
const MOST_COMPARED_WORDS = 500;
const MOST_CANDIDATES = 32;

/** What the memory offers for one text. Of two pairs that serve alike, the first wins. */
export class Recall {
  readonly #words: string[];
  #sentences: { reusable: Reusable; byWord: Map<string, { stored: Stored }[]> } | undefined;

  constructor(
    private readonly text: string,
    private readonly matches: readonly Pair[],
    private readonly languages: Languages,
  ) {
    this.#words = matchWords(text);
  }

  /** A stored translation that fits the whole text. */
  whole(): Recalled | undefined {
    return recalled(this.text, new Reusable(this.matches, this.languages));
  }

  /** One that fits a sentence of it. */
  reuse(sentence: string): Recalled | undefined {
    return recalled(sentence, this.#index().reusable);
  }

  /** The pair to steer a sentence by. */
  precedent(sentence: string): Precedent | undefined {
    const words = matchWords(sentence);
    const { from } = this.languages;
    let best: Precedent | undefined;
    for (const { source, target, words: stored, isVouched, isAligned } of this.#candidates(words)) {
      // No search can be trusted to take a negation out of a stored translation.
      if (countNegations(isAligned ? words : this.#words, from) !== countNegations(stored, from)) continue;
      const alike = isVouched && !isAligned ? MIN_MATCH : likeness(words, stored);
      if (alike >= (isVouched ? LEAST_VOUCHED : MIN_MATCH) && alike > (best?.similarity ?? 0))
        best = { source, target, similarity: alike };
    }
    return best;
  }

  /** The stored sentences that share the rarest of these words. */
  #candidates(words: readonly string[]): Stored[] {
    const { byWord } = this.#index();
    const lists = [...new Set(words)]
      .map((word) => byWord.get(word) ?? [])
      .sort((a, b) => a.length - b.length);
    const found = new Set<Stored>();
    for (const list of lists) {
      for (let at = list.length - 1; at >= 0 && found.size < MOST_CANDIDATES; at--)
        found.add(list[at]!.stored);
    }
    return [...found].sort((a, b) => a.rank - b.rank);
  }

  #index() {
    if (this.#sentences) return this.#sentences;
    const sentences = this.matches
      .flatMap((pair) => this.#split(pair))
      .map((one, rank) => ({ ...one, rank }));
    const uses = sentences.flatMap((stored) => [...new Set(stored.words)].map((word) => ({ word, stored })));
    return (this.#sentences = {
      reusable: new Reusable([...this.matches, ...sentences], this.languages),
      byWord: queues(uses, ({ word }) => word),
    });
  }

  #split(pair: Pair): Omit<Stored, 'rank'>[] {
    const [source, target] = [protectCodes(pair.source), protectCodes(pair.target)];
    const isVouched = likeness(this.#words, matchWords(pair.source)) >= MIN_MATCH;
    return alignSentences({ source, target }, this.languages).map((part) => {
      const texts = { source: originalText(part.source), target: originalText(part.target) };
      return { ...texts, words: matchWords(texts.source), isVouched, isAligned: part.source !== source };
    });
  }
}

function recalled(text: string, reusable: Reusable): Recalled | undefined {
  const found = reusable.find(text);
  if (!found) return undefined;
  // However many values were exchanged, the wording is all the stored one's.
  const match = found.isExact
    ? 1
    : Math.max(MIN_MATCH, likeness(matchWords(text), matchWords(found.pair.source)));
  return { ...found, match };
}

function likeness(words: readonly string[], stored: readonly string[]): number {
  if (Math.max(words.length, stored.length) > MOST_COMPARED_WORDS) return 0;
  return Math.min(MOST_INEXACT, similarity(words, stored));
}

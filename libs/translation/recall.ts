import type { Languages, Pair } from '../foundation/pairs.js';
import { alignSentences } from '../text/alignment.js';
import { matchWords, MIN_MATCH, similarity } from '../text/matching.js';
import { countNegations } from '../text/negations.js';
import { originalText } from '../text/passage.js';
import { protect } from '../text/protection.js';
import { reuse, type Reuse } from '../text/reuse.js';

/** A stored pair, or a sentence of one, that is like a sentence to translate. */
export interface Precedent extends Pair {
  similarity: number;
}

export interface Recalled extends Reuse {
  match: number;
}

interface Stored extends Pair {
  words: string[];
  /** Whether its whole pair matches the whole text, which vouches for a sentence that is less alike. */
  isVouched: boolean;
  /** False for a pair of several sentences that could not be aligned. */
  isAligned: boolean;
}

const LEAST_VOUCHED = 0.4;
/** Only an exact match counts as 1, though case and punctuation play no part in a similarity. */
const MOST_INEXACT = 0.99;

/** What the memory offers for one text. Of two pairs that serve alike, the first wins. */
export class Recall {
  #sentences: Stored[] | undefined;

  constructor(
    private readonly text: string,
    private readonly matches: readonly Pair[],
    private readonly languages: Languages,
  ) {}

  /** A stored translation that fits the text or one of its sentences: an exact match before any other. */
  reuse(text: string): Recalled | undefined {
    const pairs = text === this.text ? this.matches : [...this.matches, ...this.#stored()];
    const fitting = pairs.flatMap((pair) => {
      const found = reuse(text, pair);
      return found
        ? { ...found, match: found.isExact ? 1 : inexact(matchWords(text), matchWords(pair.source)) }
        : [];
    });
    return fitting.find(({ isExact }) => isExact) ?? fitting[0];
  }

  /** The pair to steer a sentence by. */
  precedent(sentence: string): Precedent | undefined {
    const words = matchWords(sentence);
    const { from } = this.languages;
    let best: Precedent | undefined;
    for (const { source, target, words: stored, isVouched, isAligned } of this.#stored()) {
      // No search can be trusted to take a negation out of a stored translation.
      if (countNegations(isAligned ? words : matchWords(this.text), from) !== countNegations(stored, from))
        continue;
      const alike = isVouched && !isAligned ? MIN_MATCH : inexact(words, stored);
      if (alike >= (isVouched ? LEAST_VOUCHED : MIN_MATCH) && alike > (best?.similarity ?? 0))
        best = { source, target, similarity: alike };
    }
    return best;
  }

  #stored(): Stored[] {
    return (this.#sentences ??= this.matches.flatMap((pair) => {
      const [source, target] = [protect(pair.source, () => true), protect(pair.target, () => true)];
      const isVouched = similarity(matchWords(this.text), matchWords(pair.source)) >= MIN_MATCH;
      const parts = alignSentences({ source, target }, this.languages);
      return parts.map((part) => {
        const texts = { source: originalText(part.source), target: originalText(part.target) };
        return { ...texts, words: matchWords(texts.source), isVouched, isAligned: part.source !== source };
      });
    }));
  }
}

function inexact(words: string[], stored: string[]): number {
  return Math.min(MOST_INEXACT, similarity(words, stored));
}

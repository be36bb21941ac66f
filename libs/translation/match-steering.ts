import type { Forced } from '../decoding/hypothesis.js';
import type { Intent, Steering } from '../decoding/steering.js';
import type { Range } from '../text/passage.js';

/** The share of its boost that a token gets when the prefix does not end as what comes before it does. */
const OUT_OF_TURN = 0.5;
/** Longer runs of shared tokens tell no more about the place in the stored translation. */
const LONGEST_RUN = 3;
/** Nats beyond those that make a stored token as likely as all others together. */
const LEAD = 4;
const MOST_SURPRISE = 20;
/** The shares of the attention on changed words between which a boost fades out. */
const CHANGED_FOCUS = { least: 0.2, full: 0.5 };

/** A source's tokens, and which of them spell words that the other source lacks. */
export interface Compared {
  words: Range;
  changed: readonly number[];
}

/** A stored translation's tokens, each with the nats that it is worth. */
export interface Template {
  tokens: readonly number[];
  boosts: readonly number[];
  source: Compared;
}

/**
 * What each token of a stored translation is worth, from the model's being made to write it for its own source:
 * as much as the model erred there, unless the token translates a word that the new source lacks.
 */
export function worthsOf({ likelihoods, attention }: Forced, source: Compared): number[] {
  return Array.from(likelihoods, (likelihood, place) => {
    const surprise = Math.min(MOST_SURPRISE, -Math.log(likelihood));
    return (LEAD + surprise) * unchangedShare(attention(place), source);
  });
}

/** Boosts the tokens that go on as a stored translation does. Each of its tokens is offered until it is used. */
export class MatchSteering implements Steering {
  /**
   * @param runs for each stored token, how many tokens before it equal the end of the prefix
   * @param used 1 for each stored token that the prefix has taken
   */
  constructor(
    private readonly template: Template,
    private readonly runs = Uint8Array.from(template.tokens, (_, place) => (place === 0 ? LONGEST_RUN : 0)),
    private readonly used = new Uint8Array(template.tokens.length),
  ) {}

  boosts(intent: Intent): Map<number, number> {
    const { tokens, boosts: worths, source } = this.template;
    const share = unchangedShare(intent.attention, source);
    const boosts = new Map<number, number>();
    for (const [place, token] of tokens.entries()) {
      const run = this.runs[place]!;
      // The end token comes only after what precedes it.
      if (this.used[place] || (run === 0 && place === tokens.length - 1)) continue;
      const boost = share * (run === 0 ? OUT_OF_TURN : 1) * worths[place]!;
      if (boost > (boosts.get(token) ?? 0)) boosts.set(token, boost);
    }
    return boosts;
  }

  after(token: number): MatchSteering {
    const { tokens } = this.template;
    const runs = new Uint8Array(tokens.length);
    let taken = -1;
    for (const [place, stored] of tokens.entries()) {
      if (stored !== token) continue;
      if (place + 1 < runs.length) runs[place + 1] = Math.min(LONGEST_RUN, this.runs[place]! + 1);
      if (!this.used[place] && (taken < 0 || this.runs[place]! > this.runs[taken]!)) taken = place;
    }
    // A token that follows no run may be any other use of a common word.
    const isSure =
      taken >= 0 && (this.runs[taken]! > 0 || tokens.indexOf(token) === tokens.lastIndexOf(token));
    return new MatchSteering(this.template, runs, isSure ? this.used.with(taken, 1) : this.used);
  }
}

/** 1 while the model looks at words that both sources have, down to 0 when it looks at the others. */
function unchangedShare(attention: Float32Array, { words, changed }: Compared): number {
  let [all, onChanged] = [0, 0];
  for (let at = words.start; at < words.end; at++) all += attention[at]!;
  for (const at of changed) onChanged += attention[at]!;
  return Math.max(
    0,
    Math.min(1, (CHANGED_FOCUS.full - onChanged / all) / (CHANGED_FOCUS.full - CHANGED_FOCUS.least)),
  );
}

import { bestCandidates } from './candidates.js';
import type { Extension, Lane } from './decoder.js';
import type { Hypothesis, SearchRequest } from './hypothesis.js';

/** Margins are in nats. Infinity turns one off. */
export interface SearchRules {
  /** A token this far under its beam's best token is not tried. */
  tokenMargin: number;
  /** A beam this far under the best beam is dropped. */
  beamMargin: number;
  /** Of beams that end in the same run of this many tokens, only the best goes on. */
  mergeLength: number;
  /** Finished hypotheses are ranked by log probability over length to this power. */
  lengthPenalty: number;
}

export const DEFAULT_RULES: SearchRules = { tokenMargin: 2, beamMargin: 3, mergeLength: 3, lengthPenalty: 1 };

interface Prefix {
  tokens: number[];
  logProbability: number;
}

/** One sentence's beam search. Every rule looks at this sentence alone, so its batch cannot change it. */
export class Beam {
  readonly #maxLength: number;
  #live: Prefix[] = [{ tokens: [], logProbability: 0 }];
  #best: (Prefix & { rank: number }) | undefined;
  #finishedCount = 0;

  constructor(
    private readonly request: SearchRequest,
    private readonly endToken: number,
    private readonly rules: SearchRules,
  ) {
    // A subword translation is rarely twice as long as its source; past this it is looping.
    this.#maxLength = Math.ceil(2.5 * request.source.length) + 8;
  }

  /** Reads the lane's last step. Gives the result if the search is over, and otherwise extends the lane. */
  advance(lane: Lane): Hypothesis | undefined {
    const { beam } = this.request;
    const length = this.#live[0]!.tokens.length + 1;
    const candidates = this.#rankCandidates(lane);
    const floor = candidates[0]!.logProbability - this.rules.beamMargin;
    const next: (Prefix & Extension)[] = [];
    for (const [place, { parent, token, logProbability }] of candidates.entries()) {
      if (next.length === beam || logProbability < floor) break;
      const { tokens } = this.#live[parent]!;
      if (token === this.endToken) {
        if (place < beam) this.#finish({ tokens, logProbability }, length);
      } else if (this.#mayStillWin(logProbability, length)) {
        const extended = [...tokens, token];
        if (next.some((better) => endAlike(better.tokens, extended, this.rules.mergeLength))) continue;
        next.push({ parent, token, tokens: extended, logProbability });
      }
    }

    if (next.length > 0 && this.#finishedCount < beam && length < this.#maxLength) {
      this.#live = next;
      lane.extend(next);
      return undefined;
    }
    const { tokens, logProbability } = this.#best ?? next[0]!;
    const ended = this.#best !== undefined;
    return { tokens, ended, meanLogProbability: logProbability / (tokens.length + Number(ended)) };
  }

  #rankCandidates(lane: Lane): (Extension & { logProbability: number })[] {
    const ranked = this.#live.flatMap((prefix, parent) => {
      const candidates = bestCandidates(
        lane.logits(parent),
        this.request.beam + 1,
        this.#banned(prefix.tokens),
      );
      const floor = (candidates[0]?.logProbability ?? 0) - this.rules.tokenMargin;
      return candidates
        .filter(({ logProbability }) => logProbability >= floor)
        .map(({ token, logProbability }) => ({
          parent,
          token,
          logProbability: prefix.logProbability + logProbability,
        }));
    });
    if (ranked.length === 0)
      throw new Error('The model gave scores that are not numbers: its weights are damaged.');
    return ranked.sort((a, b) => b.logProbability - a.logProbability);
  }

  #banned(tokens: readonly number[]): Set<number> | undefined {
    // Text in never gives nothing out.
    if (tokens.length === 0) return new Set([this.endToken]);
    const size = this.request.noRepeatNgram;
    if (!size) return undefined;
    const banned = new Set<number>();
    for (let end = size - 1; end < tokens.length; end++) {
      if (endAlike(tokens.slice(end - size + 1, end), tokens, size - 1)) banned.add(tokens[end]!);
    }
    return banned;
  }

  #finish(prefix: Prefix, length: number): void {
    this.#finishedCount++;
    const rank = this.#rank(prefix.logProbability, length);
    if (!this.#best || rank > this.#best.rank) this.#best = { ...prefix, rank };
  }

  /** Whether a prefix would beat the best finished hypothesis if a few more tokens came at no cost. */
  #mayStillWin(logProbability: number, length: number): boolean {
    return (
      !this.#best || this.#rank(logProbability, length + Number(process.env.AHEAD ?? 4)) > this.#best.rank
    );
  }

  #rank(logProbability: number, length: number): number {
    return logProbability / length ** this.rules.lengthPenalty;
  }
}

function endAlike(a: readonly number[], b: readonly number[], count: number): boolean {
  if (a.length < count || b.length < count) return false;
  for (let back = 1; back <= count; back++) if (a[a.length - back] !== b[b.length - back]) return false;
  return true;
}

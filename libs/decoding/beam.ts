import type { Extension, Lane } from './decoder.js';
import type { Hypothesis, SearchRequest } from './hypothesis.js';
import { steeredCandidates, type Steering } from './steering.js';

/**
 * A beam this many nats under the best is dropped. On news and software text, a width of 4 then keeps two
 * beams alive on average and scores no lower than without; 0.6 cost 0.4 chrF. Wider searches get more room.
 */
const marginOf = (beam: number): number => Math.max(1, beam / 4);
/** Of beams that end in the same run of this many tokens, only the best goes on. */
const MERGE_LENGTH = 3;
/** Once a hypothesis has finished, a prefix goes on only if this many more tokens at no cost would beat it. */
const LOOK_AHEAD = 4;

interface Prefix {
  tokens: number[];
  logProbability: number;
  coverage: Float32Array;
  steering?: Steering;
}

/** One sentence's beam search. Every rule looks at this sentence alone, so its batch cannot change it. */
export class Beam {
  readonly #maxLength: number;
  #live: Prefix[];
  #best: Prefix | undefined;
  #finishedCount = 0;

  constructor(
    private readonly request: SearchRequest,
    private readonly endToken: number,
  ) {
    this.#live = [
      {
        tokens: [],
        logProbability: 0,
        coverage: new Float32Array(request.source.length),
        steering: request.steering,
      },
    ];
    // A subword translation is rarely twice as long as its source; past this it is looping.
    this.#maxLength = Math.ceil(2.5 * request.source.length) + 8;
  }

  /** Reads the lane's last step. Gives the result if the search is over, and otherwise extends the lane. */
  advance(lane: Lane): Hypothesis | undefined {
    const { beam } = this.request;
    const length = this.#live[0]!.tokens.length + 1;
    const attentions = this.#live.map((_, parent) => lane.attention(parent));
    const candidates = this.#rankCandidates(lane, attentions);
    const floor = candidates[0]!.logProbability - marginOf(beam);
    const next: (Prefix & Extension)[] = [];
    for (const [place, { parent, token, logProbability, isLed = false }] of candidates.entries()) {
      if (next.length === beam || logProbability < floor) break;
      const { tokens, coverage, steering } = this.#live[parent]!;
      if (token === this.endToken) {
        if (place < beam) this.#finish({ tokens, logProbability, coverage });
      } else if (this.#beatsBest(logProbability, length + LOOK_AHEAD)) {
        const extended = [...tokens, token];
        if (next.some((better) => endAlike(better.tokens, extended, MERGE_LENGTH))) continue;
        next.push({
          parent,
          token,
          tokens: extended,
          logProbability,
          coverage: coverage.map((most, at) => Math.max(most, attentions[parent]![at]!)),
          steering: steering?.after(token, isLed),
        });
      }
    }

    if (next.length > 0 && this.#finishedCount < beam && length < this.#maxLength) {
      this.#live = next;
      lane.extend(next);
      return undefined;
    }
    const { tokens, logProbability, coverage } = this.#best ?? next[0]!;
    const ended = this.#best !== undefined;
    return { tokens, ended, coverage, meanLogProbability: logProbability / (tokens.length + Number(ended)) };
  }

  #rankCandidates(
    lane: Lane,
    attentions: Float32Array[],
  ): (Extension & { logProbability: number; isLed?: boolean })[] {
    const ranked = this.#live.flatMap((prefix, parent) =>
      steeredCandidates(lane, parent, {
        count: this.request.beam + 1,
        banned: this.#banned(prefix.tokens),
        steering: prefix.steering,
        attention: attentions[parent]!,
      }).map(({ token, logProbability, isLed }) => ({
        parent,
        token,
        isLed,
        logProbability: prefix.logProbability + logProbability,
      })),
    );
    if (ranked.length === 0)
      throw new Error('The model gave scores that are not numbers: its weights are damaged.');
    return ranked.sort((a, b) => b.logProbability - a.logProbability);
  }

  #banned(tokens: readonly number[]): Set<number> {
    const banned = new Set(this.request.banned);
    // Text in never gives nothing out.
    if (tokens.length === 0) banned.add(this.endToken);
    const size = this.request.noRepeatNgram;
    if (!size) return banned;
    for (let end = size - 1; end < tokens.length; end++) {
      if (endAlike(tokens.slice(end - size + 1, end), tokens, size - 1)) banned.add(tokens[end]!);
    }
    return banned;
  }

  #finish(prefix: Prefix): void {
    this.#finishedCount++;
    if (this.#beatsBest(prefix.logProbability, prefix.tokens.length + 1)) this.#best = prefix;
  }

  /** Hypotheses are ranked by log probability a token, the end token included. */
  #beatsBest(logProbability: number, length: number): boolean {
    return (
      !this.#best || logProbability / length > this.#best.logProbability / (this.#best.tokens.length + 1)
    );
  }
}

function endAlike(a: readonly number[], b: readonly number[], count: number): boolean {
  if (a.length < count || b.length < count) return false;
  for (let back = 1; back <= count; back++) if (a[a.length - back] !== b[b.length - back]) return false;
  return true;
}

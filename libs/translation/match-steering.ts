import type { Steering } from '../decoding/steering.js';

/** Nats for the token that follows a run of 0, 1, 2 and more tokens shared with the stored translation. */
const BY_RUN = (process.env.MR ?? '1,2,3,4').split(',').map(Number);
const LONGEST_RUN = BY_RUN.length - 1;

/** Boosts the tokens that go on as a stored translation does. Each of its tokens is offered until it is used. */
export class MatchSteering implements Steering {
  /**
   * @param runs for each token of `target`, how many tokens before it equal the end of the prefix
   * @param used 1 for each token that the prefix has taken
   */
  constructor(
    private readonly target: readonly number[],
    private readonly weight: number,
    private readonly runs = Uint8Array.from(target, (_, place) => (place === 0 ? LONGEST_RUN : 0)),
    private readonly used = new Uint8Array(target.length),
  ) {}

  boosts(): Map<number, number> {
    const boosts = new Map<number, number>();
    for (const [place, token] of this.target.entries()) {
      const run = this.runs[place]!;
      // The end token comes only after what precedes it.
      if (this.used[place] || (run === 0 && place === this.target.length - 1)) continue;
      const isEnd = place === this.target.length - 1;
      boosts.set(token, Math.max(boosts.get(token) ?? 0, this.weight * BY_RUN[run]! * (isEnd ? Number(process.env.ME ?? 1) : 1)));
    }
    return boosts;
  }

  after(token: number): MatchSteering {
    const runs = new Uint8Array(this.target.length);
    let taken = -1;
    for (const [place, stored] of this.target.entries()) {
      if (stored !== token) continue;
      if (place + 1 < runs.length) runs[place + 1] = Math.min(LONGEST_RUN, this.runs[place]! + 1);
      if (!this.used[place] && (taken < 0 || this.runs[place]! > this.runs[taken]!)) taken = place;
    }
    // A token that follows no run may be any other use of a common word.
    const used = taken >= 0 && (this.runs[taken]! > 0 || this.target.indexOf(token) === this.target.lastIndexOf(token)) ? this.used.with(taken, 1) : this.used;
    return new MatchSteering(this.target, this.weight, runs, used);
  }
}

import { bestCandidates, type Candidate } from './candidates.js';
import type { Lane } from './decoder.js';

/** Leans a search towards some tokens and away from others. A value stands for one prefix and never changes. */
export interface Steering {
  /** Nats to add to the logits of the next token. Any token of the vocabulary may be named. */
  boosts(): ReadonlyMap<number, number>;
  after(token: number): Steering;
}

export function combine(parts: readonly Steering[]): Steering | undefined {
  if (parts.length <= 1) return parts[0];
  return {
    boosts() {
      const sums = new Map<number, number>();
      for (const part of parts) {
        for (const [token, boost] of part.boosts()) sums.set(token, (sums.get(token) ?? 0) + boost);
      }
      return sums;
    },
    after: (token) => combine(parts.map((part) => part.after(token)))!,
  };
}

/**
 * The likeliest next tokens of a beam. Boosts are applied before the softmax, so a token that the model rules
 * out takes nothing from the others, however much it is wanted.
 */
export function steeredCandidates(
  lane: Lane,
  beam: number,
  { count, banned, steering }: { count: number; banned: ReadonlySet<number>; steering?: Steering },
): Candidate[] {
  const boosts = steering?.boosts();
  if (!boosts?.size) return bestCandidates(lane.logits(beam), count, banned).best;
  const { best, normaliser } = bestCandidates(lane.logits(beam), count, new Set([...banned, ...boosts.keys()]));
  const ofBest = best.reduce((sum, { logProbability }) => sum + Math.exp(logProbability), 0);
  let [before, after] = [0, 0]; // the boosted tokens' probability
  for (const [token, boost] of boosts) {
    const logProbability = lane.logit(beam, token) - normaliser;
    before += Math.exp(logProbability);
    after += Math.exp(logProbability + boost);
    if (!banned.has(token)) best.push({ token, logProbability: logProbability + boost });
  }
  const shift = Math.log(Math.max(1 - before, ofBest) + after);
  for (const candidate of best) candidate.logProbability -= shift;
  return best.sort((a, b) => b.logProbability - a.logProbability).slice(0, count);
}

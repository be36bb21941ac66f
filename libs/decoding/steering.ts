import { bestCandidates, type Candidate } from './candidates.js';
import type { Lane } from './decoder.js';

/** What the model would do next if left alone. */
export interface Intent {
  token: number;
  /** For each source token. */
  attention: Float32Array;
}

/** Leans a search towards some tokens and away from others. A value stands for one prefix and never changes. */
export interface Steering {
  /** Nats to add to the logits of the next token. Any token of the vocabulary may be named. */
  boosts(intent: Intent): ReadonlyMap<number, number>;
  /** `isLed` says that a boost chose the token, against the model's intent. */
  after(token: number, isLed: boolean): Steering;
}

export function combine(parts: readonly Steering[]): Steering | undefined {
  if (parts.length <= 1) return parts[0];
  return {
    boosts(intent) {
      const sums = new Map<number, number>();
      for (const part of parts) {
        for (const [token, boost] of part.boosts(intent)) sums.set(token, (sums.get(token) ?? 0) + boost);
      }
      return sums;
    },
    after: (token, isLed) => combine(parts.map((part) => part.after(token, isLed)))!,
  };
}

interface Choice {
  count: number;
  banned: ReadonlySet<number>;
  steering?: Steering;
  attention: Float32Array;
}

/**
 * The likeliest next tokens of a beam. Boosts are applied before the softmax, so a token that the model rules
 * out takes nothing from the others, however much it is wanted.
 */
export function steeredCandidates(
  lane: Lane,
  beam: number,
  { count, banned, steering, attention }: Choice,
): (Candidate & { isLed?: boolean })[] {
  const { best, normaliser } = bestCandidates(lane.logits(beam), count, banned);
  if (!steering || !best[0]) return best;
  const scoreOf = (token: number): number =>
    best.find((one) => one.token === token)?.logProbability ?? lane.logit(beam, token) - normaliser;
  const boosts = steering.boosts({ token: best[0].token, attention });
  if (boosts.size === 0) return best;

  const candidates: (Candidate & { isLed?: boolean })[] = best.filter(({ token }) => !boosts.has(token));
  const ofOthers = candidates.reduce((sum, { logProbability }) => sum + Math.exp(logProbability), 0);
  let [before, after] = [0, 0]; // the boosted tokens' probability
  for (const [token, boost] of boosts) {
    const logProbability = scoreOf(token);
    before += Math.exp(logProbability);
    after += Math.exp(logProbability + boost);
    if (!banned.has(token))
      candidates.push({
        token,
        logProbability: logProbability + boost,
        isLed: boost > 0 && token !== best[0].token,
      });
  }
  const shift = Math.log(Math.max(1 - before, ofOthers) + after);
  for (const candidate of candidates) candidate.logProbability -= shift;
  return candidates.sort((a, b) => b.logProbability - a.logProbability).slice(0, count);
}

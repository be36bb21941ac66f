import type { Logits } from './decoder.js';

export interface Candidate {
  token: number;
  logProbability: number;
}

/** Tokens this many nats under the best add too little to the softmax's sum to be worth an exponential. */
const NEGLIGIBLE = 10;

/** The `count` likeliest tokens that are not banned, best first, and the log of the softmax's sum: all in one pass. */
export function bestCandidates(
  parts: readonly Logits[],
  count: number,
  banned?: ReadonlySet<number>,
): { best: Candidate[]; normaliser: number } {
  const best: Candidate[] = [];
  let peak = -Infinity;
  let sum = 0; // of exp(logit - peak)
  let entry = -Infinity; // what a logit must beat to be among the best
  let threshold = -Infinity;
  for (const { tokens, values } of parts) {
    for (let index = 0; index < values.length; index++) {
      const logit = values[index]!;
      if (!(logit > threshold)) continue;
      if (logit > peak) {
        sum = sum * Math.exp(peak - logit) + 1;
        peak = logit;
      } else {
        sum += Math.exp(logit - peak);
      }
      if (logit > entry && !banned?.has(tokens[index]!)) {
        let place = Math.min(best.length, count - 1);
        for (; place > 0 && best[place - 1]!.logProbability < logit; place--) best[place] = best[place - 1]!;
        best[place] = { token: tokens[index]!, logProbability: logit };
        if (best.length === count) entry = best[count - 1]!.logProbability;
      }
      threshold = Math.min(entry, peak - NEGLIGIBLE);
    }
  }
  const normaliser = peak + Math.log(sum);
  for (const candidate of best) candidate.logProbability -= normaliser;
  return { best, normaliser };
}

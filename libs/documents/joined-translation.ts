import type { Translation } from '../compute/jobs.js';

/** The translation of a text that was translated in `parts`, which `text` puts together. */
export function joinedTranslation(text: string, parts: Translation[]): Translation {
  const matches = parts.flatMap(({ match }) => match ?? []);
  return {
    text,
    confidence: meanConfidence(parts),
    warnings: [...new Set(parts.flatMap(({ warnings }) => warnings))],
    ...(matches.length > 0 && { match: matches.reduce((least, match) => Math.min(least, match)) }),
  };
}

/** Geometric, as each confidence is, and weighted by length. */
function meanConfidence(parts: Translation[]): number {
  let [logSum, length] = [0, 0];
  for (const { text, confidence } of parts) {
    logSum += Math.log(confidence) * (text.length + 1);
    length += text.length + 1;
  }
  return length > 0 ? Math.exp(logSum / length) : 1;
}

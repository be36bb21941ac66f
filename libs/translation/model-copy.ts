import type { Tokenizer } from '../models/tokenizer.js';
import { plainCase } from '../text/capitals.js';
import { lowerInitial, nearestSpelling } from '../text/folding.js';
import { primaryLanguage } from '../foundation/pairs.js';
import type { Passage } from '../text/passage.js';
import { mask, type Masked } from '../text/stand-ins.js';

/** What the model is shown of a sentence, in training, scoring and serving alike. */
export function sourceCopy(
  tokenizer: Tokenizer,
  { skeleton, spans }: Passage,
): Masked & { isShouted: boolean } {
  const { text, isShouted } = plainCase(skeleton, tokenizer.lexicons.source.isCommon);
  return { ...mask({ skeleton: text, spans }, tokenizer.reads), isShouted };
}

/** A masked human translation as the model could write it; undefined where it cannot. */
export function targetCopy(tokenizer: Tokenizer, masked: string, isShouted: boolean): string | undefined {
  const { writes, lexicons, languages } = tokenizer;
  const text = isShouted ? plainCase(masked, lexicons.target.isCommon).text : masked;
  return nearestSpelling(lowerInitial(text, writes), writes, primaryLanguage(languages.to));
}

import type { Pair } from '../foundation/pairs.js';
import type { Tokenizer } from '../models/tokenizer.js';
import { compareLiterals } from '../text/literal-check.js';
import { type Passage, peel } from '../text/passage.js';
import { protect, protectCodes } from '../text/protection.js';
import { exchangeLiterals } from '../text/reuse.js';
import { type Masked, maskLoosely } from '../text/stand-ins.js';
import { sourceCopy, targetCopy } from './model-copy.js';

export interface PrecedentCopy extends Pair {
  /** The keys of numbers that the new translation must not take from it. */
  stale: string[];
  /** Symbols and names that its translator chose not to copy. */
  reworded: string[];
}

/** A stored pair as the model could write it for a new sentence: with that one's numbers and stand-ins. */
export function precedentCopy(
  tokenizer: Tokenizer,
  precedent: Pair,
  sentence: Passage,
  masked: Masked & { isShouted: boolean },
): PrecedentCopy | undefined {
  const { languages, reads } = tokenizer;
  const stored = {
    source: peel(protect(precedent.source, reads))[1],
    target: peel(protectCodes(precedent.target))[1],
  };
  const { passage, stale } = exchangeLiterals(stored, sentence, languages);
  const target = targetCopy(tokenizer, maskLoosely(passage, stored.source.spans, masked), masked.isShouted);
  if (!target) return undefined;
  const { lost } = compareLiterals(stored.source.skeleton, stored.target.skeleton, languages);
  const reworded = lost.flatMap(({ text }) => (/\d/.test(text) ? [] : text));
  return { source: sourceCopy(tokenizer, stored.source).text, target, stale, reworded };
}

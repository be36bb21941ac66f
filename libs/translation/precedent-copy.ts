import type { Pair } from '../foundation/pairs.js';
import type { Tokenizer } from '../models/tokenizer.js';
import { compareLiterals } from '../text/literals.js';
import { type Passage, peel } from '../text/passage.js';
import { protect } from '../text/protection.js';
import { exchangeLiterals } from '../text/reuse.js';
import { type Masked, maskLoosely } from '../text/stand-ins.js';
import { sourceCopy, targetCopy } from './model-copy.js';
import type { Precedent } from './recall.js';

/** A stored translation as the model could write it for a new sentence: with that one's numbers and stand-ins. */
export function precedentCopy(
  tokenizer: Tokenizer,
  precedent: Precedent,
  sentence: Passage,
  masked: Masked & { isShouted: boolean },
): (Pair & { stale: string[] }) | undefined {
  const [source, stored] = [
    protect(precedent.source, tokenizer.reads),
    protect(precedent.target, () => true),
  ].map((one) => peel(one)[1]);
  const { passage } = exchangeLiterals(stored!, source!.skeleton, sentence.skeleton);
  const target = targetCopy(tokenizer, maskLoosely(passage, source!.spans, masked), masked.isShouted);
  if (!target) return undefined;
  const stale = compareLiterals(source!.skeleton, sentence.skeleton).lost.map(({ key }) => key);
  return { source: sourceCopy(tokenizer, source!).text, target, stale };
}

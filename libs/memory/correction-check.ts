import { InputError } from '../foundation/errors.js';
import type { Pair } from '../foundation/pairs.js';
import { findInlineCodes } from '../text/inline-codes.js';
import { memoryKey } from '../text/matching.js';

const CODES_NAMED = 5;

/** Refuses a correction that says nothing, and returns warnings about one that may be a slip. */
export function checkCorrection(pair: Pair): string[] {
  for (const side of ['source', 'target'] as const) {
    if (memoryKey(pair[side]) === '')
      throw new InputError(`The ${side} has no text, only tags. Give its words too.`);
  }
  const [source, target] = [codesOf(pair.source), codesOf(pair.target)];
  const [lost, added] = [surplus(source, target), surplus(target, source)];
  return [
    lost && `The target lacks these placeholders or tags of the source: ${lost}`,
    added && `The target has placeholders or tags that the source lacks: ${added}`,
    pair.source === pair.target && 'The target is the same as the source, which will be left untranslated.',
  ].flatMap((warning) => warning || []);
}

/** How often each occurs. */
function codesOf(text: string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const piece of findInlineCodes(text)) {
    if (typeof piece === 'string') continue;
    // A translator may number printf placeholders, to change their order.
    const code = piece.text.replace(/^%\d+\$/, '%');
    counts.set(code, (counts.get(code) ?? 0) + 1);
  }
  return counts;
}

function surplus(codes: Map<string, number>, others: Map<string, number>): string {
  const extra = [...codes].filter(([code, count]) => count > (others.get(code) ?? 0)).map(([code]) => code);
  return [...extra.slice(0, CODES_NAMED), ...(extra.length > CODES_NAMED ? ['…'] : [])].join(' ');
}

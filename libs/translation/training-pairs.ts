import { primaryLanguage, type Pair } from '../foundation/pairs.js';
import type { Tokenizer } from '../models/tokenizer.js';
import type { Example } from '../models/whole-sentences.js';
import { alignHalves, alignSentences, type PassagePair } from '../text/alignment.js';
import { hasWords, peel } from '../text/passage.js';
import { protect } from '../text/protection.js';
import { maskAlike } from '../text/stand-ins.js';
import { liftTagsFromWords } from '../text/word-tags.js';
import { sourceCopy, targetCopy } from './model-copy.js';

export interface EncodedPairs {
  /** In the order of their pairs; a pair of paragraphs gives several. */
  examples: Example[];
  /** Pairs by the reason they were left out. One that lost only some of its sentences is marked "(in part)". */
  skipped: Record<string, number>;
}

type Reason = 'no words' | 'placeholders differ' | 'characters the model cannot write' | 'too long';

/** Tokens on either side of an example, the task prefix and end token included. */
export const MAX_EXAMPLE_TOKENS = 128;
/** Pairs prepared at a time, which bounds the memory that the tokenizer's results take. */
const PAGE = 2000;

/** Prepares pairs as `Translator` prepares text, so that the model learns from what it will be shown. */
export async function encodePairs(tokenizer: Tokenizer, pairs: readonly Pair[]): Promise<EncodedPairs> {
  const result: EncodedPairs = { examples: [], skipped: {} };
  for (let start = 0; start < pairs.length; start += PAGE) {
    const sentences = pairs.slice(start, start + PAGE).map((pair) => toSentencePairs(tokenizer, pair));
    const outcomes = await encodeParts(tokenizer, sentences.flat());
    let used = 0;
    for (const { length } of sentences) {
      used += length;
      record(outcomes.slice(used - length, used).flat(), result);
    }
  }
  return result;
}

function record(outcomes: (Example | Reason)[], { examples, skipped }: EncodedPairs): void {
  const before = examples.length;
  for (const outcome of outcomes) if (typeof outcome !== 'string') examples.push(outcome);
  const fault = outcomes.find(
    (outcome): outcome is Reason => typeof outcome === 'string' && outcome !== 'no words',
  );
  const reason = examples.length === before ? (fault ?? 'no words') : fault && `${fault} (in part)`;
  if (reason) skipped[reason] = (skipped[reason] ?? 0) + 1;
}

function languagesOf({ languages }: Tokenizer): { from: string; to: string } {
  return { from: primaryLanguage(languages.from), to: primaryLanguage(languages.to) };
}

function toSentencePairs(tokenizer: Tokenizer, pair: Pair): PassagePair[] {
  const source = protect(pair.source, tokenizer.reads);
  // In the target, only characters that the source carries through are protected. The others are folded.
  const carried = new Set(source.spans.map(({ text }) => text).join(''));
  const target = protect(pair.target, (character) => !carried.has(character) || tokenizer.reads(character));
  return alignSentences(
    { source: liftTagsFromWords(source), target: liftTagsFromWords(target) },
    languagesOf(tokenizer),
  );
}

/** For each part, its examples and the reasons for what gave none. */
async function encodeParts(tokenizer: Tokenizer, parts: PassagePair[]): Promise<(Example | Reason)[][]> {
  const masked = parts.map((part) => maskPair(tokenizer, part));
  const side = (name: keyof Pair): string[] =>
    masked.map((pair) => (typeof pair === 'string' ? '' : pair[name]));
  const sources = await tokenizer.encodeSources(side('source'));
  const targets = await tokenizer.encodeTargets(side('target'));

  return Promise.all(
    masked.map(async (pair, index): Promise<(Example | Reason)[]> => {
      const [source, target] = [sources[index]!, targets[index]!];
      if (typeof pair === 'string') return [pair];
      if (Math.max(source.length, target.length) <= MAX_EXAMPLE_TOKENS) {
        const isKnown = !source.includes(tokenizer.unknownToken) && !target.includes(tokenizer.unknownToken);
        return [isKnown ? { source, target } : 'characters the model cannot write'];
      }
      const halves = alignHalves(parts[index]!, languagesOf(tokenizer));
      return halves ? (await encodeParts(tokenizer, halves)).flat() : ['too long'];
    }),
  );
}

function maskPair(tokenizer: Tokenizer, pair: PassagePair): Pair | Reason {
  const [, sourceCore] = peel(pair.source);
  const [, targetCore] = peel(pair.target);
  if (!hasWords(sourceCore) || !hasWords(targetCore)) return 'no words';
  const source = sourceCopy(tokenizer, sourceCore);
  const masked = maskAlike(targetCore, source);
  if (masked === undefined) return 'placeholders differ';
  const target = targetCopy(tokenizer, masked, source.isShouted);
  return target === undefined ? 'characters the model cannot write' : { source: source.text, target };
}

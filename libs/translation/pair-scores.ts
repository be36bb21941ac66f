import type { PairScore } from '../compute/jobs.js';
import { primaryLanguage, type Pair } from '../foundation/pairs.js';
import type { Supervision } from '../foundation/progress.js';
import { Forcer } from '../models/forcer.js';
import type { Network } from '../models/network.js';
import { shortlistOf } from '../models/stepwise/output-layer.js';
import type { Tokenizer } from '../models/tokenizer.js';
import type { Example } from '../models/whole-sentences.js';
import type { Backend } from '../tensor/operations.js';
import { nearestSpelling } from '../text/folding.js';
import { hasWords, MARKS, peel, type Passage } from '../text/passage.js';
import { protect } from '../text/protection.js';
import { liftTagsFromWords } from '../text/word-tags.js';
import { packByLength } from '../training/batches.js';
import { sourceCopy, targetCopy } from './model-copy.js';

/** The start of a target tells whether it belongs to its source, and the cost grows with every token. */
const MAX_TARGET_TOKENS = 40;
/** More than the target's, since a translation may begin with what its source says later. */
const MAX_SOURCE_TOKENS = 56;
/** Enough for those tokens; the rest of a long row is not even prepared. */
const MAX_CHARACTERS = 1000;
const BATCH_TOKENS = 400;
/** One token that the model finds absurd, such as a misspelling, must not outweigh a sentence. */
const LEAST_PROBABILITY = 1e-6;

/** Force-decodes pairs with a base model. A pair's score is the same in any batch. */
export class PairScorer {
  private constructor(
    private readonly forcer: Forcer,
    private readonly tokenizer: Tokenizer,
  ) {}

  static async compile(
    { backend, network }: { backend: Backend; network: Network },
    tokenizer: Tokenizer,
    vocabulary: Int32Array,
  ): Promise<PairScorer> {
    return new PairScorer(
      await Forcer.compile(backend, network, shortlistOf(network, vocabulary)),
      tokenizer,
    );
  }

  async score(pairs: readonly Pair[], { signal }: Supervision = {}): Promise<(PairScore | null)[]> {
    const examples = await encodeStarts(this.tokenizer, pairs);
    const scores = new Map<Example | undefined, PairScore>();
    const readable = examples.filter((example) => example !== undefined);
    for (const batch of packByLength(readable, BATCH_TOKENS)) {
      // A run blocks the thread, and an abort arrives as a message.
      await new Promise(setImmediate);
      signal?.throwIfAborted();
      for (const [index, { likelihoods }] of (await this.forcer.force(batch)).entries()) {
        const sum = likelihoods.reduce((total, one) => total + Math.log(Math.max(one, LEAST_PROBABILITY)), 0);
        scores.set(batch[index], { mean: sum / likelihoods.length, tokens: likelihoods.length });
      }
    }
    return examples.map((example) => scores.get(example) ?? null);
  }

  release(): Promise<void> {
    return this.forcer.release();
  }
}

async function encodeStarts(tokenizer: Tokenizer, pairs: readonly Pair[]): Promise<(Example | undefined)[]> {
  const masked = pairs.map((pair) => maskLeniently(tokenizer, pair));
  const sources = await tokenizer.encodeSources(masked.map((pair) => pair?.source ?? ''));
  const targets = await tokenizer.encodeTargets(masked.map((pair) => pair?.target ?? ''));
  return masked.map((pair, index) => {
    const source = [...sources[index]!.slice(0, -1).slice(0, MAX_SOURCE_TOKENS - 1), tokenizer.endToken];
    const target = targets[index]!.slice(0, MAX_TARGET_TOKENS);
    return pair && !target.includes(tokenizer.unknownToken) ? { source, target } : undefined;
  });
}

/**
 * As for training, except that spans need not agree, which in a misaligned pair they do not: only a span that
 * the source has letter for letter gets its stand-in, and the others are left out.
 */
function maskLeniently(tokenizer: Tokenizer, pair: Pair): Pair | undefined {
  const { reads, writes, languages } = tokenizer;
  const coreOf = (text: string, alphabet: typeof reads): Passage =>
    peel(liftTagsFromWords(protect(text.slice(0, MAX_CHARACTERS), alphabet)))[1];
  const sourceCore = coreOf(pair.source, reads);
  const language = primaryLanguage(languages.to);
  const targetCore = coreOf(pair.target, (one) => nearestSpelling(one, writes, language) !== undefined);
  if (!isReadable(sourceCore) || !isReadable(targetCore)) return undefined;

  const source = sourceCopy(tokenizer, sourceCore);
  const standIns = new Map(source.slots.toReversed().map(({ span, standIn }) => [span.text, standIn]));
  let next = 0;
  const masked = targetCore.skeleton
    .replaceAll(MARKS, () => ` ${standIns.get(targetCore.spans[next++]!.text) ?? ''} `)
    .replaceAll(/\s+(?=[\s.,)])/g, '');
  const target = targetCopy(tokenizer, masked, source.isShouted);
  return target === undefined ? undefined : { source: source.text, target };
}

/** Not when most of its letters are outside the vocabulary. */
function isReadable(passage: Passage): boolean {
  const unread = passage.spans.reduce((sum, { text, isWords }) => sum + (isWords ? text.length : 0), 0);
  return hasWords(passage) && unread < passage.skeleton.length;
}

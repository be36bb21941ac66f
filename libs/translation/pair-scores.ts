import type { PairScore } from '../compute/jobs.js';
import { primaryLanguage, type Pair } from '../foundation/pairs.js';
import type { Supervision } from '../foundation/progress.js';
import { adaptedBuilder } from '../models/adapter.js';
import type { Network } from '../models/network.js';
import type { Tokenizer } from '../models/tokenizer.js';
import {
  exampleFeeds,
  forceTargets,
  sourceFeeds,
  sourceMask,
  type Example,
} from '../models/whole-sentences.js';
import { MASKED, paddedLength } from '../tensor/grid.js';
import { Layers } from '../tensor/layers.js';
import type { Backend, Program } from '../tensor/operations.js';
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
    private readonly network: Network,
    private readonly tokenizer: Tokenizer,
    private readonly program: Program,
    private readonly columns: Map<number, number>,
  ) {}

  /** The softmax covers `vocabulary` and, in one more column, the label where that is not among them. */
  static async compile(
    { backend, network }: { backend: Backend; network: Network },
    tokenizer: Tokenizer,
    vocabulary: Int32Array,
  ): Promise<PairScorer> {
    const outputLayer = network.outputTable.matrix(vocabulary);
    const program = await backend.compile((ops) => {
      const hidden = forceTargets(adaptedBuilder(new Layers(ops), []), network);
      const label = ops.add(ops.sum(ops.multiply(hidden, ops.input('labelRows'))), ops.input('labelMask'));
      const probabilities = ops.softmax(ops.concat(ops.dense(hidden, outputLayer), label));
      return { likelihoods: ops.pick(probabilities, ops.input('columns', 'int')) };
    });
    const columns = new Map(Array.from(vocabulary, (token, column) => [token, column]));
    return new PairScorer(network, tokenizer, program, columns);
  }

  async score(pairs: readonly Pair[], { signal }: Supervision = {}): Promise<(PairScore | null)[]> {
    const examples = await encodeStarts(this.tokenizer, pairs);
    const scores = new Map<Example | undefined, PairScore>();
    const readable = examples.filter((example) => example !== undefined);
    for (const batch of packByLength(readable, BATCH_TOKENS)) {
      // A run blocks the thread, and an abort arrives as a message.
      await new Promise(setImmediate);
      signal?.throwIfAborted();
      const likelihoods = await this.#likelihoods(batch);
      let used = 0;
      for (const example of batch) {
        const tokens = example.target.length;
        const own = likelihoods.subarray(used, (used += tokens));
        const sum = own.reduce((total, one) => total + Math.log(Math.max(one, LEAST_PROBABILITY)), 0);
        scores.set(example, { mean: sum / tokens, tokens });
      }
    }
    return examples.map((example) => scores.get(example) ?? null);
  }

  release(): Promise<void> {
    return this.program.release();
  }

  /** Both grids are padded as the search pads them, so that rounding does not depend on the batch. */
  async #likelihoods(batch: readonly Example[]): Promise<Float32Array> {
    const { network, columns } = this;
    const cells = (side: keyof Example): number =>
      paddedLength(Math.max(...batch.map((one) => one[side].length)));
    const last = batch.at(-1)!;
    const target = Array.from({ length: cells('target') }, (_, at) => last.target[at] ?? network.endToken);
    const padded = batch.with(-1, { ...last, target });
    const sources = batch.map(({ source }) => source);
    const labels = padded.flatMap((example) => example.target);
    const shape = [labels.length, 1];
    const { likelihoods } = await this.program.run({
      ...exampleFeeds(network, padded),
      ...sourceFeeds(network, sources),
      'source.mask': sourceMask(
        sources.map(({ length }) => length),
        cells('source'),
      ),
      labelRows: network.outputTable.lookUp(labels),
      labelMask: { data: Float32Array.from(labels, (token) => (columns.has(token) ? MASKED : 0)), shape },
      columns: { data: Int32Array.from(labels, (token) => columns.get(token) ?? columns.size), shape },
    });
    return likelihoods!.data;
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

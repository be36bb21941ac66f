import { setImmediate as giveWay } from 'node:timers/promises';
import type { Supervision } from '../foundation/progress.js';
import { Random } from '../foundation/random.js';
import type { Encoder } from './encoder.js';
import { dot, type Vectors } from './vectors.js';

/** The `a` of a token's weight, a / (a + p). */
const SMOOTHING = 0.001;
/** The published count file leaves out rarer words. */
const CUT_OFF = 200;
/** In tokens, about that of a Wikipedia. The cut-off of a smaller corpus shrinks in proportion. */
const LARGE_CORPUS = 1e8;
const TEXTS_PER_BATCH = 1000;
/** Real text needs a few dozen. */
const MAX_ITERATIONS = 1000;
/** The squared length of a step at which the iteration has settled. */
const SETTLED = 1e-16;

/** A way to cut text into tokens, and a vector for each token that is known. */
export interface TokenVectors<Token> {
  readonly width: number;
  /** Left out, the weights come from the corpus that SIF is fitted on. */
  readonly weights?: ReadonlyMap<Token, number>;
  split(texts: readonly string[]): Promise<Token[][]>;
  vector(token: Token): Float32Array | undefined;
  close?(): void;
}

/**
 * The weights of the tokens in `wanted`, among all the `counts` of a corpus. A token that is left out weighs 1.
 * One that comes twice, as two spellings of a word do, has the sum of its counts.
 */
export function sifWeights<Token>(
  wanted: Iterable<[Token, number]>,
  counts: readonly number[],
): Map<Token, number> {
  const sumFrom = (least: number) => counts.reduce((sum, count) => (count < least ? sum : sum + count), 0);
  const cutOff = CUT_OFF * Math.min(1, sumFrom(0) / LARGE_CORPUS);
  const total = sumFrom(cutOff);
  const kept = new Map<Token, number>();
  for (const [token, count] of wanted) {
    if (count > 0 && count >= cutOff) kept.set(token, (kept.get(token) ?? 0) + count);
  }
  return new Map([...kept].map(([token, count]) => [token, SMOOTHING / (SMOOTHING + count / total)]));
}

/** Smooth inverse frequency (Arora et al. 2017): a weighted mean of token vectors, less what all sentences share. */
export class SifEncoder<Token> implements Encoder {
  readonly #weights: ReadonlyMap<Token, number>;
  /** Of length 1; all zeros if no token of the corpus has a vector. */
  readonly #common: Float64Array;

  private constructor(
    private readonly tokens: TokenVectors<Token>,
    corpus: Token[][],
  ) {
    this.#weights = tokens.weights ?? weightsIn(corpus);
    const rows = corpus.map((sentence) => this.#mean(sentence));
    this.#common = topSingularVector(rows, tokens.width);
  }

  static async fit<Token>(tokens: TokenVectors<Token>, corpus: readonly string[]): Promise<Encoder> {
    return new SifEncoder(tokens, await tokens.split(corpus));
  }

  async embed(texts: readonly string[], { signal, onProgress }: Supervision = {}): Promise<Vectors> {
    const { width } = this.tokens;
    const data = new Float32Array(texts.length * width);
    for (let done = 0; done < texts.length;) {
      await giveWay();
      signal?.throwIfAborted();
      for (const sentence of await this.tokens.split(texts.slice(done, done + TEXTS_PER_BATCH))) {
        const row = this.#mean(sentence);
        addScaled(row, this.#common, -dot(row, this.#common));
        data.set(row, width * done++);
      }
      onProgress?.({ stage: 'Embedding', done, total: texts.length, unit: 'segments' });
    }
    return { width, data };
  }

  close(): Promise<void> {
    this.tokens.close?.();
    return Promise.resolve();
  }

  #mean(sentence: readonly Token[]): Float64Array {
    const mean = new Float64Array(this.tokens.width);
    for (const token of sentence) {
      const vector = this.tokens.vector(token);
      if (vector) addScaled(mean, vector, (this.#weights.get(token) ?? 1) / sentence.length);
    }
    return mean;
  }
}

function weightsIn<Token>(corpus: Token[][]): Map<Token, number> {
  const counts = new Map<Token, number>();
  for (const token of corpus.flat()) counts.set(token, (counts.get(token) ?? 0) + 1);
  return sifWeights(counts, [...counts.values()]);
}

/** By power iteration, on the rows as they are: not centred. */
function topSingularVector(rows: readonly Float64Array[], width: number): Float64Array {
  const random = new Random(1);
  let vector = Float64Array.from({ length: width }, () => random.next() - 0.5);
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const product = new Float64Array(width);
    for (const row of rows) addScaled(product, row, dot(row, vector));
    const length = Math.sqrt(dot(product, product));
    if (length === 0) return product;
    const next = product.map((value) => value / length);
    const step = vector.map((value, at) => value - next[at]!);
    vector = next;
    if (dot(step, step) < SETTLED) break;
  }
  return vector;
}

function addScaled(sum: Float64Array, vector: Float32Array | Float64Array, factor: number): void {
  for (let at = 0; at < sum.length; at++) sum[at]! += factor * vector[at]!;
}

import { join } from 'node:path';
import { lowercase, sequenceNormalizer, Tokenizer } from 'tokenizers';
import { errorMessage, InputError } from '../foundation/errors.js';
import type { Supervision } from '../foundation/progress.js';
import { readSentenceConfig, type SentenceConfig } from '../models/bert-config.js';
import { Bert } from '../models/bert.js';
import type { ModelFiles } from '../models/model-files.js';
import { SafetensorsFile } from '../models/safetensors.js';
import type { Backend, Program } from '../tensor/operations.js';
import { pool } from './bert-pooling.js';
import type { Encoder } from './encoder.js';
import type { Vectors } from './vectors.js';

/** Enough rows for the products to run at full speed, and few enough to stay in the processor's cache. */
const BATCH_TOKENS = 256;
/** The tokenizer's answer is many times the size of its ids. */
const TEXTS_TOKENISED_AT_ONCE = 512;

interface Sentence {
  tokens: number[];
  /** Of the texts that come to these tokens. */
  rows: number[];
}

/** A sentence-transformers model of the BERT family. A text's vector is the same to the last bit in any batch. */
export class BertEncoder implements Encoder {
  readonly width: number;

  private constructor(
    private readonly config: SentenceConfig,
    private readonly tokenizer: Tokenizer,
    private readonly file: SafetensorsFile,
    private readonly network: Bert,
    private readonly program: Program,
  ) {
    this.width = config.network.hidden_size * config.pooling.length;
  }

  /** `model` comes from `resolveSentenceModel`. */
  static async open(backend: Backend, { directory, revision }: ModelFiles): Promise<BertEncoder> {
    const config = await readSentenceConfig(directory);
    const tokenizer = openTokenizer(join(directory, 'tokenizer.json'), config);
    const file = new SafetensorsFile(join(directory, 'model.safetensors'));
    try {
      const network = new Bert(revision, config.network, file);
      const program = await backend.compile((ops) => ({ states: network.encode(ops) }));
      return new BertEncoder(config, tokenizer, file, network, program);
    } catch (error) {
      file.close();
      throw error;
    }
  }

  async embed(texts: readonly string[], { signal, onProgress }: Supervision = {}): Promise<Vectors> {
    const { width, config } = this;
    const data = new Float32Array(texts.length * width);
    let done = 0;
    for (const batch of batchesOfOneLength(await this.#tokenise(texts, signal))) {
      signal?.throwIfAborted();
      const { states } = await this.program.run(this.network.feeds(batch.map(({ tokens }) => tokens)));
      const size = states!.data.length / batch.length;
      for (const [at, { rows }] of batch.entries()) {
        const vector = pool(states!.data.subarray(at * size, (at + 1) * size), config);
        for (const row of rows) data.set(vector, row * width);
        done += rows.length;
      }
      onProgress?.({ stage: 'Embedding', done, total: texts.length, unit: 'segments' });
    }
    onProgress?.({ stage: 'Embedding', done: texts.length, total: texts.length, unit: 'segments' });
    return { width, data };
  }

  async close(): Promise<void> {
    await this.program.release();
    this.file.close();
  }

  /** Distinct sentences. A text that comes to special tokens alone, as a blank one does, is left out. */
  async #tokenise(texts: readonly string[], signal: AbortSignal | undefined): Promise<Iterable<Sentence>> {
    const sentences = new Map<string, Sentence>();
    for (let first = 0; first < texts.length; first += TEXTS_TOKENISED_AT_ONCE) {
      signal?.throwIfAborted();
      const encodings = await this.tokenizer.encodeBatch(texts.slice(first, first + TEXTS_TOKENISED_AT_ONCE));
      for (const [at, encoding] of encodings.entries()) {
        if (!encoding.getSpecialTokensMask().includes(0)) continue;
        const tokens = encoding.getIds();
        const key = tokens.join();
        if (!sentences.has(key)) sentences.set(key, { tokens, rows: [] });
        sentences.get(key)!.rows.push(first + at);
      }
    }
    return sentences.values();
  }
}

function openTokenizer(path: string, { maxTokens, lowersCase }: SentenceConfig): Tokenizer {
  try {
    const tokenizer = Tokenizer.fromFile(path);
    tokenizer.disablePadding();
    tokenizer.setTruncation(maxTokens);
    if (lowersCase) {
      const own = tokenizer.getNormalizer();
      tokenizer.setNormalizer(sequenceNormalizer(own ? [lowercase(), own] : [lowercase()]));
    }
    return tokenizer;
  } catch (error) {
    throw new InputError(
      `Cannot read ${path} (${errorMessage(error)}). Replace it with the model's own file.`,
      {
        cause: error,
      },
    );
  }
}

function batchesOfOneLength(sentences: Iterable<Sentence>): Sentence[][] {
  const batches: Sentence[][] = [];
  const filling = new Map<number, Sentence[]>();
  for (const sentence of sentences) {
    const { length } = sentence.tokens;
    let batch = filling.get(length);
    if (!batch || batch.length * length >= BATCH_TOKENS) {
      filling.set(length, (batch = []));
      batches.push(batch);
    }
    batch.push(sentence);
  }
  return batches;
}

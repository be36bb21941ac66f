import { join } from 'node:path';
import { z } from 'zod';
import { InputError } from '../foundation/errors.js';
import {
  CONFIG_FILE,
  moduleNames,
  MODULES_FILE,
  POOLING_FILE,
  SENTENCE_CONFIG_FILE,
  SENTENCE_MODEL,
  TOKENIZER_CONFIG_FILE,
} from './hub/kinds.js';
import { readSettings } from './hub/runnable.js';

const size = z.int().positive();

/** With the defaults that transformers gives to fields left out. */
const networkSchema = z
  .object({
    vocab_size: size.default(30_522),
    hidden_size: size.default(768),
    intermediate_size: size.default(3072),
    num_hidden_layers: size.default(12),
    num_attention_heads: size.default(12),
    max_position_embeddings: size.default(512),
    type_vocab_size: size.default(2),
    layer_norm_eps: z.number().nonnegative().default(1e-12),
    hidden_act: z.enum(['gelu', 'gelu_new', 'gelu_pytorch_tanh']).optional(),
    position_embedding_type: z.literal('absolute').optional(),
    is_decoder: z.literal(false).optional(),
  })
  .refine((config) => config.hidden_size % config.num_attention_heads === 0, {
    path: ['num_attention_heads'],
    message: 'expected a divisor of hidden_size',
  });

export type BertConfig = z.infer<typeof networkSchema>;

const poolingMode = z.enum(['cls', 'max', 'mean', 'mean_sqrt_len_tokens']);
export type PoolingMode = z.infer<typeof poolingMode>;

/** Older files have a flag for each mode. Their vectors are joined in this order. */
const POOLING_FLAGS = {
  pooling_mode_cls_token: 'cls',
  pooling_mode_max_tokens: 'max',
  pooling_mode_mean_tokens: 'mean',
  pooling_mode_mean_sqrt_len_tokens: 'mean_sqrt_len_tokens',
  pooling_mode_weightedmean_tokens: 'weightedmean',
  pooling_mode_lasttoken: 'lasttoken',
};

const poolingSchema = z
  .record(z.string(), z.unknown())
  .transform((file) => {
    const flagged = Object.entries(POOLING_FLAGS).flatMap(([flag, mode]) => (file[flag] ? [mode] : []));
    return { pooling_mode: [file.pooling_mode ?? (flagged.length > 0 ? flagged : 'mean')].flat() };
  })
  .pipe(z.object({ pooling_mode: z.array(poolingMode).min(1) }));

// A tokenizer with no limit records 1e30, which is no safe integer.
const tokenLimit = z.number().min(3).nullish();
const sentenceSchema = z.object({ max_seq_length: tokenLimit, do_lower_case: z.boolean().default(false) });
const tokenizerSchema = z.object({ model_max_length: tokenLimit });

/** What a sentence-transformers folder says about making one vector of a text. */
export interface SentenceConfig {
  network: BertConfig;
  /** With the special tokens. The rest of a longer text is not read. */
  maxTokens: number;
  lowersCase: boolean;
  pooling: PoolingMode[];
  normalises: boolean;
}

export async function readSentenceConfig(directory: string): Promise<SentenceConfig> {
  const read = async <Settings>(name: string, schema: z.ZodType<Settings>): Promise<Settings> => {
    const path = join(directory, name);
    const result = schema.safeParse(await readSettings(path));
    if (result.success) return result.data;
    const { path: field, message } = result.error.issues[0]!;
    throw new InputError(
      `Attune cannot run the ${field.length > 0 ? `"${String(field[0])}"` : 'settings'} of ${path} (${message}). ` +
        `Give ${SENTENCE_MODEL.option} another model, such as ${SENTENCE_MODEL.example}.`,
    );
  };
  const network = await read(CONFIG_FILE, networkSchema);
  const sentence = await read(SENTENCE_CONFIG_FILE, sentenceSchema);
  const tokenizer = await read(TOKENIZER_CONFIG_FILE, tokenizerSchema);
  const limit = sentence.max_seq_length ?? tokenizer.model_max_length ?? Infinity;
  return {
    network,
    maxTokens: Math.min(limit, network.max_position_embeddings),
    lowersCase: sentence.do_lower_case,
    pooling: (await read(POOLING_FILE, poolingSchema)).pooling_mode,
    normalises: (await read(MODULES_FILE, z.unknown().transform(moduleNames))).includes('Normalize'),
  };
}

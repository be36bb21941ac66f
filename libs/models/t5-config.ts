import { InputError } from '../foundation/errors.js';
import type { Activation } from '../tensor/layers.js';

export interface T5Config {
  vocabulary: number;
  width: number;
  feedForwardWidth: number;
  heads: number;
  headWidth: number;
  encoderLayers: number;
  decoderLayers: number;
  buckets: number;
  maxDistance: number;
  epsilon: number;
  activation: Activation;
  isGated: boolean;
  tiesEmbeddings: boolean;
  startToken: number;
  endToken: number;
}

/** Reads the fields of a `config.json`, with the defaults that transformers gives those left out. */
export function parseT5Config(json: Record<string, unknown>, path: string): T5Config {
  const number = (field: string, fallback: number, least = 1): number => {
    const value = json[field] ?? fallback;
    if (typeof value === 'number' && value >= least) return value;
    throw new InputError(
      `${path}: "${field}" is ${JSON.stringify(value)}; expected a number of at least ${least}.`,
    );
  };
  const feedForward = json.feed_forward_proj ?? 'relu';
  if (feedForward !== 'relu' && feedForward !== 'gated-gelu') {
    throw new InputError(
      `${path}: "feed_forward_proj" is ${JSON.stringify(feedForward)}; Attune runs "relu" and "gated-gelu".`,
    );
  }
  const encoderLayers = number('num_layers', 6);
  return {
    vocabulary: number('vocab_size', 32_128),
    width: number('d_model', 512),
    feedForwardWidth: number('d_ff', 2048),
    heads: number('num_heads', 8),
    headWidth: number('d_kv', 64),
    encoderLayers,
    decoderLayers: number('num_decoder_layers', encoderLayers),
    buckets: number('relative_attention_num_buckets', 32, 4),
    maxDistance: number('relative_attention_max_distance', 128),
    epsilon: number('layer_norm_epsilon', 1e-6, 0),
    activation: feedForward === 'relu' ? 'relu' : 'gelu',
    isGated: feedForward === 'gated-gelu',
    // Newer files always tie, and record the scaling that went with tying in a field of its own.
    tiesEmbeddings: (json.scale_decoder_outputs ?? json.tie_word_embeddings) !== false,
    startToken: number('decoder_start_token_id', 0, 0),
    endToken: number('eos_token_id', 1, 0),
  };
}

import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Random } from '../libs/foundation/random.js';
import { writeSafetensors } from '../libs/models/safetensors.js';

export const TINY_VOCABULARY = 24;

/** Writes a seeded, untrained T5 of two layers a side into a new folder. */
export async function writeTinyT5({ gated = false } = {}) {
  const [width, inner, wide, heads] = [32, 32, 48, 2];
  const random = new Random(5);
  const tensors = new Map();
  const add = (name: string, shape: number[], spread: number, centre = 0) => {
    const data = new Float32Array(shape.reduce((count, size) => count * size));
    tensors.set(`${name}.weight`, { shape, data: data.map(() => centre + spread * (2 * random.next() - 1)) });
  };
  add('shared', [TINY_VOCABULARY, width], 1.7);
  for (const side of ['encoder', 'decoder']) {
    add(`${side}.final_layer_norm`, [width], 0.2, 1);
    add(`${side}.block.0.layer.0.SelfAttention.relative_attention_bias`, [32, heads], 2);
    const modules = ['SelfAttention', ...(side === 'decoder' ? ['EncDecAttention'] : []), 'DenseReluDense'];
    for (const block of [0, 1]) {
      for (const [index, module] of modules.entries()) {
        const path = `${side}.block.${block}.layer.${index}`;
        add(`${path}.layer_norm`, [width], 0.2, 1);
        if (module === 'DenseReluDense') {
          for (const name of gated ? ['wi_0', 'wi_1'] : ['wi'])
            add(`${path}.${module}.${name}`, [wide, width], 0.3);
          add(`${path}.${module}.wo`, [width, wide], 0.25);
        } else {
          for (const name of 'qkvo')
            add(`${path}.${module}.${name}`, [inner, width], name === 'q' ? 0.1 : 0.3);
        }
      }
    }
  }
  const directory = mkdtempSync(join(tmpdir(), 'attune-tiny-'));
  await writeSafetensors(join(directory, 'model.safetensors'), { tensors, metadata: {} });
  const config = {
    model_type: 't5',
    vocab_size: TINY_VOCABULARY,
    d_model: width,
    d_ff: wide,
    d_kv: inner / heads,
    num_heads: heads,
    num_layers: 2,
    feed_forward_proj: gated ? 'gated-gelu' : 'relu',
  };
  writeFileSync(join(directory, 'config.json'), JSON.stringify(config));
  return { id: directory, revision: gated ? 'tiny-gated' : 'tiny', directory };
}

/** Seeded examples whose target is `translate` of the source; token 1 ends both. */
export function tinyExamples(count: number, seed: number, translate: (tokens: number[]) => number[]) {
  const random = new Random(seed);
  return Array.from({ length: count }, () => {
    const tokens = Array.from({ length: 1 + random.below(5) }, () => 3 + random.below(8));
    return { source: [...tokens, 1], target: [...translate(tokens), 1] };
  });
}

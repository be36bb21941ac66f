import { gridFeeds, gridInput } from '../tensor/grid.js';
import { Layers } from '../tensor/layers.js';
import type { Feeds, FrozenMatrix, Operations, Tensor } from '../tensor/operations.js';
import type { BertConfig } from './bert-config.js';
import { EmbeddingTable } from './embedding-table.js';
import type { SafetensorsFile } from './safetensors.js';

/**
 * BERT (Devlin et al. 2019), forward only: post-norm layers with biases, and learned positions. The sentences of
 * a batch have one length, so nothing is padded or masked, and none has any bearing on another's result.
 */
export class Bert {
  readonly #words: EmbeddingTable;
  /** [position, width], with the embedding of the first token type added in. */
  readonly #positions: Float32Array;

  constructor(
    /** Equal keys promise equal weights. */
    private readonly key: string,
    private readonly config: BertConfig,
    private readonly file: SafetensorsFile,
  ) {
    const width = config.hidden_size;
    const table = (name: string, rows: number) => file.read(`embeddings.${name}.weight`, [rows, width]).data;
    const types = table('token_type_embeddings', config.type_vocab_size);
    this.#positions = table('position_embeddings', config.max_position_embeddings).map(
      (value, at) => value + types[at % width]!,
    );
    this.#words = new EmbeddingTable(file, 'embeddings.word_embeddings.weight', config.vocab_size, width);
  }

  feeds(sentences: readonly (readonly number[])[]): Feeds {
    const { hidden_size: width, num_attention_heads: heads } = this.config;
    const lengths = sentences.map(({ length }) => length);
    const length = lengths[0]!;
    // Read afresh for each batch: that costs under 1% of the time, and a multilingual table has 384 MB.
    const words = this.#words.matrix(sentences.flat()).read();
    return {
      ...gridFeeds('tokens', lengths, length, heads),
      words: { data: words, shape: [sentences.length, length, width] },
      positions: { data: this.#positions.subarray(0, length * width), shape: [length, width] },
    };
  }

  /** Runs on `feeds`, and gives [token, width]. */
  encode(ops: Operations): Tensor {
    const { hidden_size: width, intermediate_size: inner, num_attention_heads: heads } = this.config;
    const layers = new Layers(ops);
    const headWidth = width / heads;
    const grid = gridInput(ops, 'tokens', { heads, headWidth });
    const vector = (name: string, size = width, scale = 1) =>
      ops.constant({ data: this.#scaled(name, [size], scale), shape: [size] });
    const affine = (x: Tensor, name: string, inputs = width, scale = 1) =>
      ops.add(ops.dense(x, this.#matrix(name, width, inputs, scale)), vector(`${name}.bias`, width, scale));
    const norm = (x: Tensor, name: string) =>
      ops.layerNorm(x, vector(`${name}.weight`), vector(`${name}.bias`), this.config.layer_norm_eps);

    const embedded = ops.add(ops.input('words'), ops.input('positions'));
    let x = norm(ops.reshape(embedded, [-1, width]), 'embeddings.LayerNorm');
    for (let layer = 0; layer < this.config.num_hidden_layers; layer++) {
      const path = `encoder.layer.${layer}`;
      const attended = layers.attend(
        affine(x, `${path}.attention.self.query`, width, headWidth ** -0.5),
        // The key's bias adds the same to all of a query's scores, which the softmax ignores.
        ops.dense(x, this.#matrix(`${path}.attention.self.key`, width, width)),
        affine(x, `${path}.attention.self.value`),
        { queries: grid, keys: grid },
      );
      x = norm(
        ops.add(x, affine(attended, `${path}.attention.output.dense`)),
        `${path}.attention.output.LayerNorm`,
      );
      // The tanh form is within 0.0005 of the exact one, far below int8's rounding, and takes half the time.
      const active = ops.gelu(
        ops.dense(x, this.#matrix(`${path}.intermediate.dense`, inner, width)),
        vector(`${path}.intermediate.dense.bias`, inner),
      );
      x = norm(ops.add(x, affine(active, `${path}.output.dense`, inner)), `${path}.output.LayerNorm`);
    }
    return x;
  }

  #matrix(name: string, outputs: number, inputs: number, scale = 1): FrozenMatrix {
    const read = () => this.#scaled(`${name}.weight`, [outputs, inputs], scale);
    return { key: `${this.key} ${name}`, outputs, inputs, read };
  }

  #scaled(name: string, shape: number[], scale: number): Float32Array {
    const { data } = this.file.read(name, shape);
    return scale === 1 ? data : data.map((value) => value * scale);
  }
}

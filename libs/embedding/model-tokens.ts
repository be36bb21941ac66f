import type { Languages } from '../foundation/pairs.js';
import type { ModelFiles } from '../models/model-files.js';
import { openNetwork } from '../models/open-network.js';
import { openTokenizer } from '../models/tokenizer.js';
import type { TokenVectors } from './sif.js';

/** The base model's own tokens, with the rows that its encoder starts from. */
export async function openModelTokens(
  model: ModelFiles,
  languages: Languages,
): Promise<TokenVectors<number>> {
  const tokenizer = await openTokenizer(model, languages);
  const network = openNetwork(model);
  const read = (token: number) => network.embed('encoder', [token], [0]).data as Float32Array;
  const rows = new Map<number, Float32Array>();
  return {
    width: read(tokenizer.endToken).length,
    async split(texts) {
      const inputs = await tokenizer.encodeSources(texts);
      // The tokens that select the direction come first, and the end token last.
      return inputs.map((tokens) => tokens.slice(tokenizer.sourceOverhead - 1, -1));
    },
    vector(token) {
      if (token !== tokenizer.unknownToken && !rows.has(token)) rows.set(token, read(token));
      return rows.get(token);
    },
    close: () => network.close(),
  };
}

import { Layers } from '../tensor/layers.js';
import type { Backend } from '../tensor/operations.js';
import { adaptedBuilder } from './adapter.js';
import type { Network } from './network.js';
import { exampleFeeds, forceTargets, type Example } from './whole-sentences.js';

const EXAMPLES_A_RUN = 8;

/**
 * Orders `tokens` by how likely the target language is to need them: first those in `seen`, by count, then
 * the rest by the probability that the model gave them while it was made to write the probes' targets. The
 * model knows which pieces belong to a language far better than a few thousand sentences show.
 */
export async function rankTokens(
  backend: Backend,
  network: Network,
  tokens: readonly number[],
  { seen, probes }: { seen: readonly number[]; probes: readonly Example[] },
): Promise<Int32Array> {
  const outputLayer = network.outputTable.matrix(tokens);
  const program = await backend.compile((ops) => {
    const hidden = forceTargets(adaptedBuilder(new Layers(ops), []), network);
    return { probabilities: ops.softmax(ops.dense(hidden, outputLayer)) };
  });
  const mass = new Float64Array(network.outputTable.size);
  try {
    for (let first = 0; first < probes.length; first += EXAMPLES_A_RUN) {
      const feeds = exampleFeeds(network, probes.slice(first, first + EXAMPLES_A_RUN));
      const { data } = (await program.run(feeds)).probabilities!;
      for (let row = 0; row < data.length; row += tokens.length) {
        for (let column = 0; column < tokens.length; column++) mass[tokens[column]!]! += data[row + column]!;
      }
    }
  } finally {
    await program.release();
  }

  const counts = new Int32Array(mass.length);
  for (const token of seen) counts[token]!++;
  return Int32Array.from(tokens).sort((a, b) => counts[b]! - counts[a]! || mass[b]! - mass[a]!);
}

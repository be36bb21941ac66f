import fc from 'fast-check';
import { expect, it } from 'vitest';
import { madeUpPairs } from '../../test/support/fake-compute.js';
import type { Pair } from '../foundation/pairs.js';
import { Random } from '../foundation/random.js';
import { StudyCorpus } from './corpus.js';

function sample(pairs: Pair[], most: number): Pair[] {
  const corpus = new StudyCorpus({ from: 'en', to: 'de', keep: ['wrongLanguage'], most });
  for (const pair of pairs) corpus.add([{ ...pair, file: 'pairs.tsv', line: 1 }]);
  return corpus.finish();
}

it('samples a large file as it would a small one, in whatever order its rows come', () => {
  const pairs = madeUpPairs(30, 1).flatMap((pair) => [pair, { ...pair, source: `${pair.source}.` }]);
  const whole = sample(pairs, 60);
  expect(whole).toHaveLength(60);
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 1, max: 40 }), (seed, most) => {
      expect(sample(new Random(seed).shuffled(pairs), most)).toEqual(whole.slice(0, most));
    }),
    { seed: 1, numRuns: 15 },
  );
});

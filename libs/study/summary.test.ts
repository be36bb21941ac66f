import { expect, it } from 'vitest';
import type { Strategy } from '../sampling/names.js';
import { Chrf } from '../scoring/chrf.js';
import type { ScoredRun } from './outcome.js';
import { summarise } from './summary.js';

const { counts: chrfCounts } = new Chrf().statistics(['a pump'], [['the pump']]);

function series(strategy: Strategy, epochs: number, start: number, validationLoss: number): ScoredRun[] {
  return [1, 2].flatMap((seed) =>
    [100, 200, 400].map((budget, doublings) => ({
      id: [strategy, epochs, seed, budget].join(),
      strategy,
      epochs,
      seed,
      budget,
      validationLoss,
      chrfCounts,
      words: budget,
      bought: { words: budget, segments: budget / 10 },
      chrf: start + doublings,
      bleu: 30 + seed,
      ter: 50,
      trainSeconds: seed,
    })),
  );
}

it('compares each strategy at the epochs that validation picks, whatever the test says', () => {
  const { cells, strategies } = summarise({
    base: 55,
    runs: [
      ...series('random', 1, 60, 1),
      ...series('random', 5, 60.5, 2),
      ...series('default', 1, 63, 2),
      ...series('default', 5, 61, 1),
    ],
  });
  expect(strategies).toMatchObject([
    { strategy: 'random', epochs: 1, gain: null },
    { strategy: 'default', epochs: 5, gain: { mean: 1 }, wordsShare: { mean: expect.closeTo(0.5) } },
  ]);
  // With one degree of freedom, t = 12.706.
  const bleu = { mean: 31.5, high: expect.closeTo(31.5 + 12.706 * 0.5, 3) };
  expect(cells.at(-1)).toMatchObject({
    strategy: 'default',
    epochs: 5,
    budget: 400,
    gain: { mean: 0.5 },
    bleu,
    trainSeconds: 1.5,
  });
});

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { defaultRounds, nextRound } from './rounds.js';

it('spends up to 10,000 words at once, and more in three rounds or more', () => {
  expect([10_000, 10_001, 47_500, 48_000, 1e9].map(defaultRounds)).toEqual([1, 3, 3, 4, 12]);
});

it('divides a budget into growing rounds that use all of it', () => {
  const property = fc.property(
    fc.integer({ min: 10_001, max: 1e9 }),
    fc.integer({ min: 1, max: 12 }),
    (total, rounds) => {
      let [left, last] = [total, 0];
      for (let toCome = rounds; toCome > 0; toCome--) {
        const round = nextRound(left, toCome);
        expect(round).toBeGreaterThan(last);
        [left, last] = [left - round, round];
      }
      expect(left).toBe(0);
    },
  );
  fc.assert(property, { seed: 5 });
});

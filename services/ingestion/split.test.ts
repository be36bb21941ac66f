import fc from 'fast-check';
import { expect, it } from 'vitest';
import { pickHeldOut, splitQuotas } from './split.js';

const nothing = { pairs: 0, validation: 0, test: 0 };

it.each([
  [100, 30, 10],
  [400, 100, 25],
  [2000, 200, 56],
  [100_000, 1000, 300],
])('splits a first import of %i as documented', (added, test, validation) => {
  expect(splitQuotas({ added, held: nothing, ownTest: 'none' })).toEqual({ test, validation });
  expect(splitQuotas({ added, held: { ...nothing, test: 300 }, ownTest: 'now' })).toEqual({
    test: 0,
    validation,
  });
});

it('gives a tenth of a later import to the test set, until that has 1,000', () => {
  const held = { pairs: 400, validation: 25, test: 300 };
  expect(splitQuotas({ added: 200, held, ownTest: 'earlier' }).test).toBe(20);
  expect(splitQuotas({ added: 200, held: { ...held, test: 995 }, ownTest: 'earlier' }).test).toBe(5);
  expect(splitQuotas({ added: 200, held: { ...held, test: 1500 }, ownTest: 'earlier' }).test).toBe(0);
});

it('leaves most pairs to train on and keeps to its caps, however the imports are cut', () => {
  const sizes = fc.array(fc.oneof(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 1, max: 9000 })), {
    minLength: 1,
  });
  const property = fc.property(sizes, (imports) => {
    const held = { ...nothing };
    for (const added of imports) {
      const { test, validation } = splitQuotas({ added, held, ownTest: 'none' });
      expect(test + validation).toBeLessThanOrEqual(added);
      held.test += test;
      held.validation += validation;
      held.pairs += added - test - validation;
    }
    expect(held.test).toBeLessThanOrEqual(1000);
    expect(held.validation).toBeLessThanOrEqual(300);
    expect(held.pairs).toBeGreaterThanOrEqual(
      Math.floor(0.55 * (held.pairs + held.test + held.validation)) - 1,
    );
  });
  fc.assert(property, { seed: 1 });
});

it('holds out whole groups, passing over those that do not fit', () => {
  const groups = [9, 2, 3, 1, 1, 1].map((size, index) => ({ sourceHash: `${index}`, size }));
  const { test, validation } = pickHeldOut(groups, { test: 4, validation: 2 });
  expect([validation, test].map((picked) => picked.map(({ sourceHash }) => sourceHash))).toEqual([
    ['1'],
    ['2', '3'],
  ]);
});

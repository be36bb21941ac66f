import fc from 'fast-check';
import { expect, it } from 'vitest';
import { InputError } from '../../libs/foundation/errors.js';
import { STRATEGIES } from '../../libs/sampling/names.js';
import { madeUpPairs } from '../../test/support/fake-compute.js';
import { Picker, type Brief } from './picker.js';
import { MEASURED_STRATEGIES } from './selection.service.js';

const POOL = madeUpPairs(150, 1).map(({ source }, index) =>
  source
    .split(' ')
    .slice(0, 3 + (index % 6))
    .join(' '),
);

const BRIEF: Brief = {
  strategy: 'default',
  seed: 1,
  budget: { unit: 'words', amount: 300 },
  rates: { pairs: 80_000, validation: 120_000, test: 120_000 },
  stock: { pairs: 0, validation: 0, test: 0, hasOwnTest: false },
};

function prepared(changes: Partial<Brief>) {
  const picker = new Picker();
  picker.add('pool', POOL);
  picker.add(
    'general',
    madeUpPairs(30, 2, 'the').map(({ source }) => source),
  );
  return { picker, ...picker.prepare({ ...BRIEF, ...changes }) };
}

it('keeps an order within its budget and the sample within a third, in every unit', () => {
  const budgets = fc.oneof(
    fc.record({ unit: fc.constant('words' as const), amount: fc.integer({ min: 12, max: 1200 }) }),
    fc.record({ unit: fc.constant('segments' as const), amount: fc.integer({ min: 1, max: 200 }) }),
    fc.record({ unit: fc.constant('micros' as const), amount: fc.integer({ min: 1e6, max: 1.5e8 }) }),
  );
  const property = fc.property(budgets, fc.nat(99), (budget, seed) => {
    const rows = prepared({ budget, seed }).picker.pick({});
    const cost = (some: typeof rows) =>
      some.reduce((sum, row) => sum + (budget.unit === 'segments' ? 1 : row[budget.unit]), 0);
    expect(cost(rows)).toBeLessThanOrEqual(budget.amount);
    expect(cost(rows.filter(({ split }) => split !== 'pairs'))).toBeLessThanOrEqual(budget.amount / 3);
    expect(new Set(rows.map(({ index }) => index)).size).toBe(rows.length);
  });
  fc.assert(property, { seed: 5, numRuns: 25 });
});

it('draws the same sample whatever the strategy, so that strategies can be compared', () => {
  const sample = (strategy: Brief['strategy']) =>
    prepared({ strategy })
      .picker.pick({})
      .filter(({ split }) => split !== 'pairs');
  expect(sample('default').length).toBeGreaterThan(10);
  expect(sample('default')).toEqual(sample('random'));
});

it('names the shortest segment when the budget is under it', () => {
  const { picker } = prepared({ budget: { unit: 'words', amount: 2 } });
  expect(() => picker.pick({})).toThrow(InputError);
  expect(() => picker.pick({})).toThrow(/leaves 2 words .* shortest segment of the pool has 3/);
});

it('gives shards to just those strategies that need something measured', () => {
  const needing = STRATEGIES.filter(
    (strategy) => Object.values(prepared({ strategy }).needs).flat().length > 0,
  );
  expect(needing).toEqual(MEASURED_STRATEGIES);
});

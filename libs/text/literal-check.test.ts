import fc from 'fast-check';
import { expect, test } from 'vitest';
import { compareLiterals } from './literal-check.js';

const lost = (source: string, translation: string, to = 'de') =>
  compareLiterals(source, translation, { from: 'en', to }).lost.map(({ start, end }) =>
    source.slice(start, end),
  );

test.each([
  ['On 3/15/2020', 'Am 15.03.2020', []],
  ['At 9:30 and 8:00', 'À 9 h 30 et 8 h', []],
  ['At 3:15 pm', 'Um 15:15 Uhr', []],
  ['At 3 p.m.', 'Um 4 Uhr', ['3 p.m.']],
  ['The 1st of the 1990s', 'Le premier des années 90', []],
  ['Take 0.5 mg', 'Prendre 5 mg', ['0.5']],
  ['Take 1.5 mg', 'Prendre 15 mg', ['1.5']],
  ['2 by 2', '2 mal', ['2']],
  ['Version 1.2.3 of my_file.txt', 'Version 1.2 von mein_file.txt', ['1.2.3', 'my_file.txt']],
  ['5 GB of mRNA', "5 Go d'ARNm", []],
  ['At 3 a.m.', 'Um 15.00 Uhr', ['3 a.m.']],
  ['At most 1,250 mg', 'Höchstens 1,250 mg', ['1,250']],
  ['Take 1.250 mg', 'Nimm 1,250 mg', []],
  ['Take 5 mg at -5 or 5%', 'Nimm 5 g bei 5 oder 5', ['mg', '-5', '5%']],
  ['Version 2.10 of AB12', 'Version 2.1 von AB123', ['2.10', 'AB12']],
  ['It costs $5', 'Es kostet 5', ['$5']],
  ['It costs $5 or 3%', 'Es kostet 5 Dollar oder 3 Prozent', []],
  ['a + b = c', 'a plus b = c', ['+']],
])('%s as %s loses %j', (source, translation, expected) => {
  expect(lost(source, translation)).toEqual(expected);
});

test('a number is the same in any locale, and no other number is', () => {
  const amount = fc.integer({ min: 0, max: 1e11 }).map((cents) => cents / 100);
  const locale = fc.constantFrom('de', 'fr', 'de-CH', 'ar-EG', 'hr');
  fc.assert(
    fc.property(amount, amount, locale, (one, other, target) => {
      const source = `Pay ${one.toLocaleString('en')} now`;
      expect(lost(source, `x ${one.toLocaleString(target)} y`, target)).toEqual([]);
      expect(lost(source, `x ${other.toLocaleString(target)} y`, target)).toHaveLength(one === other ? 0 : 1);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a number that is copied takes the separators of its new language', () => {
  const {
    lost: [copy],
  } = compareLiterals('Pay 1,250.5 now', 'Zahle', { from: 'en', to: 'de' });
  expect(copy!.text).toBe('1.250,5');
});

test('a number is invented only where the source has no word for one', () => {
  const invented = (source: string) =>
    compareLiterals(source, '20 Tabletten', { from: 'en', to: 'de' }).invented;
  expect([invented('the tablets'), invented('twenty tablets')]).toEqual([['20'], []]);
});

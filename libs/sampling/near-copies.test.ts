import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isNearCopy, wordNumber } from '../../test/support/selections.js';
import { Lexicon } from './lexicon.js';
import { NearCopies } from './near-copies.js';

const indexOf = (heldOut: string[], known: string[] = []) =>
  new NearCopies(new Lexicon(), { heldOut, known });

test('admits exactly what a comparison with every earlier text admits', () => {
  const word = fc.nat(30).map(wordNumber);
  const edit = fc.tuple(fc.nat(), fc.nat(1), fc.array(word, { maxLength: 1 }));
  const original = fc.array(word, { minLength: 1, maxLength: 45, size: 'max' });
  const variants = fc.array(fc.array(edit, { maxLength: 6 }), { minLength: 2 });
  fc.assert(
    fc.property(original, variants, (words, editLists) => {
      const index = indexOf([]);
      const admitted: string[] = [];
      for (const edits of editLists) {
        const text = edits
          .reduce((list, [at, cut, added]) => list.toSpliced(at % (list.length + 1), cut, ...added), words)
          .join(' ');
        const isNew = !admitted.some((earlier) => isNearCopy(earlier, text));
        expect(index.admit(text)).toBe(isNew);
        if (isNew) admitted.push(text);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('one word in ten makes a near-copy, and one in nine does not', () => {
  const nine = 'the pump must be cleaned before it is stored';
  expect(indexOf([nine]).admit(`${nine} away`)).toBe(false);
  expect(indexOf([], [`${nine} away`]).admit(nine)).toBe(false);
  expect(indexOf([nine]).admit(nine.replace('pump', 'valve'))).toBe(true);
  expect(indexOf(['Take 5 mg.']).admit('take <1>250</1> MG')).toBe(false);
});

test('finds the near-copy of any row of a template that has thousands', () => {
  const row = (number: number) =>
    `we are sorry that your ${wordNumber(number)} for ${wordNumber(-number)} came late`;
  const numbers = Array.from({ length: 2000 }, (_, at) => at + 1);
  const index = indexOf(numbers.map(row));
  expect(numbers.filter((number) => index.admit(row(number).replace('late', 'broken')))).toEqual([]);
  expect(index.admit(row(5000))).toBe(true);
});

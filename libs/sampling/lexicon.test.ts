import fc from 'fast-check';
import { expect, test } from 'vitest';
import { matchWords } from '../text/matching.js';
import { Lexicon } from './lexicon.js';

const PIECES = [
  'a',
  'A',
  'b7',
  'é',
  'e\u0301',
  'مَرْحَبًا',
  'مرحبا',
  '水',
  'น้ำ',
  '<1>',
  '</1>',
  '<br>',
  '<a href="x y">',
];
const GAPS = [' ', ' ', '  ', '\n', '\u00A0', '\u00AD', '\u0301', '-', '’', '.', 'x'.repeat(70)];

test('numbers exactly the words by which texts are compared', () => {
  const text = fc.string({ unit: fc.constantFrom(...PIECES, ...GAPS), maxLength: 20 });
  fc.assert(
    fc.property(fc.array(text), (texts) => {
      const lexicon = new Lexicon();
      const words = texts.map(matchWords);
      const distinct = [...new Set(words.flat())];
      expect(texts.map((one) => lexicon.wordsOf(one))).toEqual(
        words.map((list) => list.map((word) => distinct.indexOf(word))),
      );
    }),
    { seed: 1 },
  );
});

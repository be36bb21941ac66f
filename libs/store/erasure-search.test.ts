import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TextSearch } from './erasure-search.js';

test.each([
  ['Zoë Weiß', 'Ask ZOE\u0308\u00A0 WEISS.'],
  ['Zoe Quill', 'Ask <1>Zo</1>e<2/>Quill.'],
  ["O'Brien", 'Mr O’Bri\u00ADen'],
  ['4111111111111111', 'Card 4111 1111 1111 1111'],
  ['İpek Işık', 'ipek ışık'],
  ['ΝΙΚΟΣ', 'του Νικοσπ.'],
  ['فاتورة', 'الفَاتـــورة'],
  ['a.b (c)+', 'see A.B (C)+'],
])('finds %j in %j', (wanted, text) => {
  expect(new TextSearch(wanted).isIn(text)).toBe(true);
});

test.each([
  ['Anna', 'an natural'],
  ['a.b', 'axb'],
  ['cafe', 'cafe\u0301'],
])('does not find %j in %j', (wanted, text) => {
  expect(new TextSearch(wanted).isIn(text)).toBe(false);
});

test('looks behind markers, and in the note', () => {
  const sourceCodes = { '<1>': '<a href="mailto:zoe@example.org">', '</1>': '</a>' };
  const row = { source: 'Write to <1>us</1>', target: '', sourceCodes, note: 'For case 7731' };
  const finds = (text: string) => new TextSearch(text).isInRow(row);
  expect(['zoe@example', 'us</a>', 'case 7731', 'sourceCodes'].map(finds)).toEqual([true, true, true, false]);
});

test('finds any stretch of a text in its decomposed capitals, with a marker anywhere', () => {
  const letters = fc.array(fc.constantFrom(...'aéñßøžд語 .*(\\7'.split('')), { minLength: 6, maxLength: 20 });
  fc.assert(
    fc.property(letters, fc.nat(20), (text, at) => {
      const wanted = text.slice(1, -1).join('');
      fc.pre(wanted.trim().length > 1);
      const stored = text.toSpliced(at, 0, '<1/>').join('').toUpperCase().normalize('NFD');
      expect(new TextSearch(wanted).isIn(stored)).toBe(true);
    }),
    { seed: 1 },
  );
});

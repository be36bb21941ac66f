import { expect, test } from 'vitest';
import { duplicateKey, splitKey } from './keys.js';

test.each([
  ['Delete 3 files?', 'delete 18 files'],
  ['It costs 1,177.70 €.', 'It costs 5 $!'],
  ['Don’t log-in', "don't  login"],
  ['Cafe\u0301', 'CAFÉ'],
  ['فَتَحَ \u061Cالفاتـــورة', 'فتح الفاتورة'],
  ['\uFED7\uFEE0\uFEE2', 'قلم'],
])('%s and %s stay on one side of a split', (one, other) => {
  expect(splitKey(one)).toBe(splitKey(other));
});

test.each([
  ['Delete 3 files', 'Delete 3 folders'],
  ['schon', 'schön'],
  ['👍', '👎'],
])('%s and %s may be parted', (one, other) => {
  expect(splitKey(one)).not.toBe(splitKey(other));
});

test('duplicates differ only in what cannot be seen', () => {
  const key = duplicateKey({ source: 'Café 3', target: 'Kaffee 3' });
  expect(duplicateKey({ source: ' Cafe\u0301\u00A0 3', target: 'Kaf\u00ADfee 3\u200F' })).toBe(key);
  expect(duplicateKey({ source: 'Café 4', target: 'Kaffee 4' })).not.toBe(key);
  expect(duplicateKey({ source: 'Café', target: '3 Kaffee 3' })).not.toBe(key);
});

import { expect, test } from 'vitest';
import { countWords } from './word-count.js';

test.each([
  ['', 0],
  ['– … ! <1/>', 0],
  ['Take 1,250 mg by e-mail, don’t wait.', 7],
  ['Press <1>Save</1> - then <b class="x y">wait</b> !', 4],
  ['one<br>two\u00A0three\nfour', 4],
  ['« Bonjour » à tous', 3],
  ['مَرْحَبًا بِالعَالَم ؟', 2],
  ['请按 Enter键。', 4],
  ['ﬁne “print” ：', 2],
  ['น้ำดี', 3],
])('%j has %i billable words', (text, words) => {
  expect(countWords(text)).toBe(words);
});

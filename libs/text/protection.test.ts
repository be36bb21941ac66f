import { describe, expect, test } from 'vitest';
import { splitKey } from './keys.js';
import { originalText, peel } from './passage.js';
import { protect } from './protection.js';
import { splitSentences } from './sentences.js';
import { mask, unmask } from './stand-ins.js';

const alphabet = (character: string): boolean => /[ -;=-[\]_a-z|é]/.test(character);
const masked = (text: string) => mask(protect(text, alphabet), alphabet);

describe('what the model sees', () => {
  test.each([
    ['{{courier}} left %1$d parcels at %(place)s.', 'X1 left X2 parcels at X3.'],
    ['{ $seats } of ${total} for #NAME#, %-5.2f%% or %1', 'X1 of X2 for X3, X4 X5 or X6'],
    ['See https://example.org/a_(b)?c=d, (www.example.org) or sales@example.org.', 'See X1, (X2) or X3.'],
    ['Press <a href="x y">Start</a>, not &lt;.', 'Press X1 Start X2, not X3.'],
    ['Call :func:`len` on ``a < b`` or `x`.', 'Call X1 on X2 or X3.'],
    ['Read :ref:`the guide <intro>` first', 'Read X1 the guide X2 first'],
    ['Ask 👩🏽‍🍳 🇭🇷 about 1️⃣ or 2 m² of Acme™ for Jiří Čech', 'Ask X1 about X2 or 2 m X3 of Acme X4 for X5'],
    ['Born in ........, saved in ~/Documents/a.txt.', 'Born in X1, saved in X2.'],
    ['The X1 and X3 cost {a} and {b} or {c}', 'The X1 and X3 cost X2 and X4 or X5'],
  ])('%s', (text, seen) => {
    expect(masked(text).text).toBe(seen);
    expect(originalText(unmask(seen, masked(text))!)).toBe(text);
  });

  test.each([
    ['It’s 50% off, 100%sure, for $5', "It's 50% off, 100%sure, for $5"],
    [
      'A naïve\u00A0cafe\u0301 ﬁle, e\u2011mail and hy\u00ADphen\u200E',
      'A naive café file, e-mail and hyphen',
    ],
  ])('%s needs no stand-in', (text, seen) => {
    expect(masked(text)).toEqual({ text: seen, slots: [] });
  });

  test('outer tags, emoji and whitespace stay outside', () => {
    const parts = (text: string) => peel(protect(text, alphabet)).map(originalText);
    expect(parts(' <b><i>Wear gloves</i></b> 🧤\n')).toEqual([' <b><i>', 'Wear gloves', '</i></b> 🧤\n']);
    expect(parts('<b>A</b> or <b>B</b>')).toEqual(['', '<b>A</b> or <b>B</b>', '']);
    expect(parts('{name} waits…')).toEqual(['', '{name} waits', '…']);
  });
});

describe('unmask', () => {
  test.each(['X1 only', 'X1 X1', 'X1 X2 X2', 'X1 X2 X3', 'X1 X22'])('refuses %s', (translation) => {
    expect(unmask(translation, masked('{a} and {b}'))).toBeUndefined();
  });

  test('lets whole pairs of tags move, and mends those that cross', () => {
    const source = masked('<b>a</b> and <i>b</i>');
    expect(originalText(unmask('X3 B X4 und X1 A X2', source)!)).toBe('<i>B</i> und <b>A</b>');
    expect(originalText(unmask('X2 A X1 und X3 B X4', source)!)).toBe('<b>A</b> und <i>B</i>');
  });
});

// Quadratic work on any of these would run far past the test's time limit.
test.each([
  ...'a. {<`%#&:@/\\~_-1\u0301\u200D'.split(''),
  'a.',
  'a@',
  '<a b=',
  'www.',
  '``a',
  '\u0301\u0323',
  '{a} ',
  '🎂',
])('a long run of %j comes back whole', (unit) => {
  const text = `a${unit.repeat(200_000 / unit.length)}b`;
  const parts = splitSentences(protect(text, alphabet), 'en').flatMap(peel);
  expect(parts.map(originalText).join('') === text).toBe(true);
  expect(parts.every((part) => mask(part, alphabet).slots.length === part.spans.length)).toBe(true);
  expect(splitKey(text)).toMatch(/^./);
});

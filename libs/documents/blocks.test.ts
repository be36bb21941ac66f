import fc from 'fast-check';
import { expect, it } from 'vitest';
import { markBlock } from './blocks.js';
import type { Inline } from './inlines.js';

type Spelt = Inline & { raw: string };

/** `[b` opens, `b]` closes, `$` is a word, `@` an aside and `/` a break. */
function inline(raw: string): Spelt {
  if (raw.startsWith('[')) return { kind: 'open', name: raw.slice(1), raw };
  if (raw.endsWith(']')) return { kind: 'close', name: raw.slice(0, -1), raw };
  const kind = ({ $: 'word', '@': 'aside', '/': 'break' } as const)[raw];
  return kind ? { kind, raw } : { kind: 'text', text: raw, raw };
}
const block = (spelt: string) => markBlock(spelt.split('|').map(inline));
const fill = (spelt: string, translation: string) =>
  block(spelt)
    .fill([translation])
    .map((piece) => (typeof piece === 'string' ? piece : piece.raw))
    .join('|');

it.each([
  [' |[b|@|Wear gloves.|b]|@| ', ['Wear gloves.']],
  ['Press |[a|[b|@|Start|b]|a]|@| twice', ['Press <1>Start</1> twice']],
  ['$|@|$| is |[i|i]|[b|$|b]', ['<1/> is <2/>']],
  ['one|[b| |b]|two', ['one<1/> two']],
  ['Say |[b|one|/|two|b]| now', ['Say <1>one</1>', '<1>two</1> now']],
  ['Type <1> |[b|here|b]', ['Type <1> <2>here</2>']],
  ['[b|4.7|b]|$', []],
])('hands the model %j as %j', (spelt, texts) => {
  expect(block(spelt).segments.map(({ text }) => text)).toEqual(texts);
});

it('lets pairs change places, but not their nesting', () => {
  const spelt = '[a|x|a]| and |[b|y|b]';
  expect(fill(spelt, '<2>Y</2> <1>X</1>')).toBe('[b|Y|b]| |[a|X|a]');
  expect(fill(spelt, '<2>Y <1>X</1></2>')).toBe('[a|Y |a]|X|[b|b]');
  expect(fill(spelt, 'X\nY')).toBe('X Y|[a|a]|[b|b]');
});

it('gives back every code once, whatever a translation does to the markers', () => {
  const spelt = fc.array(fc.constantFrom('[a', 'a]', '[b', 'b]', '$', '@', '/', ' ', 'word'), {
    maxLength: 25,
    size: 'max',
  });
  const reply = fc.array(fc.constantFrom('<1>', '</1>', '<2>', '</2>', '<1/>', '<2/>', '<3/>', 'x'));
  fc.assert(
    fc.property(spelt, reply, (raws, pieces) => {
      const inlines = raws.map(inline);
      const marked = markBlock(inlines);
      expect(marked.fill(marked.segments.map(({ text }) => text))).toEqual(inlines);
      const codes = (placed: (string | Spelt)[]) =>
        placed.flatMap((piece) => (typeof piece === 'string' || piece.text ? [] : inlines.indexOf(piece)));
      const placed = marked.fill(marked.segments.map(() => pieces.join('')));
      expect(codes(placed).sort((first, second) => first - second)).toEqual(codes(inlines));
    }),
    { seed: 1, numRuns: 250 },
  );
});

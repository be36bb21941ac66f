import fc from 'fast-check';
import { expect, test } from 'vitest';
import { resolveModel } from '../models/hub/resolve.js';
import { openTokenizer } from '../models/tokenizer.js';
import { encodePairs, MAX_EXAMPLE_TOKENS } from './training-pairs.js';

const tokenizer = await openTokenizer(await resolveModel('google-t5/t5-small'), { from: 'en', to: 'de' });

async function learned(source: string, target: string) {
  const { examples, skipped } = await encodePairs(tokenizer, [{ source, target }]);
  const texts = examples.map((example) =>
    tokenizer.decode([example.source.slice(tokenizer.sourceOverhead - 1), example.target]),
  );
  return { rows: (await Promise.all(texts)).map((sides) => sides.join(' = ')), skipped };
}

test.each([
  [
    'It rains. We stay in.',
    'Es regnet. Wir bleiben da.',
    ['It rains. = Es regnet.', 'We stay in. = Wir bleiben da.'],
  ],
  ['It rains. We stay.', 'Es regnet, wir bleiben.', ['It rains. We stay. = Es regnet, wir bleiben.']],
  ['Give {a} to %s 🎂', 'Gib %s die {a} 🎂', ['Give X1 to X2 = Gib X2 die X1']],
  ['See www.example.org/en now', 'Siehe www.example.org/de', ['See X1 now = Siehe X1']],
  ['Ask Jiří', 'Frag Jiřís Team', ['Ask X1 = Frag X1 Team']],
  ['Use len & max', 'Nimm ``len`` &amp; max', ['Use len & max = Nimm len & max']],
  ['Open the changes', 'Öffne die Änderungen\u00A0…', ['Open the changes = öffne die Aenderungen ...']],
  ['The work', 'Das Œuvre Ê', ['The work = Das Oeuvre E']],
])('%s', async (source, target, rows) => {
  expect(await learned(source, target)).toEqual({ rows, skipped: {} });
});

test('sentences of unlike lengths are not paired', async () => {
  const { rows } = await learned(
    'Yes. The pump stops when the tank is full and the valve is shut.',
    'Ja, die Pumpe hält an, wenn der Tank voll ist. Bei zuem Ventil.',
  );
  expect(rows).toHaveLength(1);
});

test('a long pair is cut where both sides agree', async () => {
  const clauses = (word: string) => Array.from({ length: 60 }, (_, n) => `${word} ${n + 10}`).join('; ');
  const { rows, skipped } = await learned(clauses('the lever'), clauses('der Hebel'));
  const sides = rows.map((row) => row.split(' = ').map((side) => side.match(/\d+/g)));
  expect(skipped).toEqual({});
  expect(rows.length).toBeGreaterThan(1);
  for (const [source, target] of sides) expect(target).toEqual(source);
  expect(sides.flatMap(([source]) => source)).toHaveLength(60);
});

test.each([
  ['#NAME#', '#NAME#', 'no words'],
  ['Hello {name}', 'Hallo', 'placeholders differ'],
  ['Page up', 'Bild ↑', 'characters the model cannot write'],
  ['word '.repeat(200), 'Wort '.repeat(200), 'too long'],
  ['Hi {name}. It rains.', 'Hallo. Es regnet.', 'placeholders differ (in part)'],
])('a pair that cannot be used is counted (%#)', async (source, target, reason) => {
  expect((await learned(source, target)).skipped).toEqual({ [reason]: 1 });
});

test('every pair is learned within the limits, or counted', async () => {
  const unit = fc.constantFrom(
    'a cat',
    ' ',
    '. ',
    ', ',
    'The',
    '{x}',
    '<b>',
    'Ê',
    'č',
    '火',
    '</s>',
    '\n',
    '🎂',
  );
  const text = fc.string({ unit, maxLength: 200, size: 'max' });
  await fc.assert(
    fc.asyncProperty(text, fc.option(text), async (source, other) => {
      for (const target of [source, other ?? '']) {
        const { examples, skipped } = await encodePairs(tokenizer, [{ source, target }]);
        expect(examples.length + Object.keys(skipped).length).toBeGreaterThan(0);
        for (const ids of examples.flatMap((example) => [example.source, example.target])) {
          expect(ids.length).toBeLessThanOrEqual(MAX_EXAMPLE_TOKENS);
          expect(ids).not.toContain(tokenizer.unknownToken);
          expect(ids.indexOf(tokenizer.endToken)).toBe(ids.length - 1);
        }
      }
    }),
    { seed: 1 },
  );
});

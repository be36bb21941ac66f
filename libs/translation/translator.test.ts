import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scripted, tokenizer } from '../../test/support/scripted-model.js';
import { Random } from '../foundation/random.js';
import { WARNINGS } from './rendering.js';

const shout = (text: string): string => text.toUpperCase();

describe('sentences', () => {
  test('are translated apart, once each, and rejoined with their separators', async () => {
    const { translator, seen } = scripted(shout);
    const results = await translator.translate(['  One.  Two {a}!\r\n\n\tOne. ', 'Two %s!']);
    expect(results.map(({ text }) => text)).toEqual(['  ONE.  TWO {a}!\r\n\n\tONE. ', 'TWO %s!']);
    expect(results[0]!.confidence).toBeCloseTo(0.5);
    expect(seen).toEqual(['One.', 'Two X1!']);
  });

  test('without words bypass the model', async () => {
    const texts = ['', '\t', '***', '4.7', 'Q', 'K-7', '{name}: %s', 'https://example.org/green', '🎂'];
    const { translator, seen } = scripted(shout);
    expect(await translator.translate(texts)).toEqual(
      texts.map((text) => ({ text, confidence: 1, warnings: [] })),
    );
    expect(seen).toEqual([]);
  });

  test('in a script that the model lacks come back with a warning', async () => {
    expect(await scripted(shout).one('افتح النافذة.')).toEqual({
      text: 'افتح النافذة.',
      confidence: 0,
      warnings: [WARNINGS.unreadable],
    });
  });

  test.each(['; ', ', ', ' '])('that are too long are cut at %j and lose nothing', async (separator) => {
    const text = `${Array.from({ length: 300 }, (_, n) => `lever ${n} moves pin ${n}`).join(separator)}.`;
    const { one, seen } = scripted((input) => shout(input).replace(/\.?$/, '.'));
    expect((await one(text)).text).toBe(shout(text));
    expect(
      Math.max(...(await tokenizer.encodeTargets(seen)).map(({ length }) => length)),
    ).toBeLessThanOrEqual(65);
  });

  test('get back a first capital that the vocabulary lacks', async () => {
    expect((await scripted(() => 'öffnen Sie es').one('Open it')).text).toBe('Öffnen Sie es');
  });
});

describe('a failing model', () => {
  test('is asked again without repeats after a loop', async () => {
    const { one } = scripted((text, { noRepeatNgram }) => (noRepeatNgram ? shout(text) : undefined));
    expect(await one('Stop.')).toMatchObject({ text: 'STOP.', warnings: [] });
  });

  test('is asked again after a repetition that ended by itself', async () => {
    const { one } = scripted((text, { noRepeatNgram }) =>
      noRepeatNgram ? shout(text) : 'Halt halt halt halt halt.',
    );
    expect((await one('Stop it.')).text).toBe('STOP IT.');
  });

  test.each([undefined, '', 'and other federal and provincial bodies too'])(
    'that gives %j leaves the source, with a warning',
    async (output) => {
      const { one } = scripted((text) => (text.startsWith('Odd') ? output : shout(text)));
      expect(await one('Odd {a}. Fine.')).toEqual({
        text: 'Odd {a}. FINE.',
        confidence: 0,
        warnings: [WARNINGS.untranslated],
      });
    },
  );

  test('that drops a stand-in is given the text round it', async () => {
    const { one } = scripted((text) => shout(text.replace('X2', '')));
    expect(await one('Send {a} to ({b}) now.')).toMatchObject({
      text: 'SEND {a} TO ({b}) NOW.',
      warnings: [WARNINGS.piecewise],
    });
  });
});

describe('what must be copied', () => {
  test.each([
    ['Pay 1177.70 EUR now.', '177.70', '17.70'],
    ['Ship order HX00555012 now.', 'HX00555012', 'HX0055012'],
    ['Use 5 mW, not 5 MW.', '5 MW', '5 mW'],
    ['Open PowerDesk now.', 'PowerDesk', 'Powerdesk'],
    ['Pass --dry-run to it.', 'dry-run', 'trocken'],
    ['Add salt + water now.', '+', 'und'],
    ['Come at 9 a.m. daily.', '9 a.m.', '9:30 Uhr'],
  ])('is taken out of the hands of a model that alters it: %s', async (text, from, to) => {
    const { one, seen } = scripted((input) => input.replace(from, to));
    expect(await one(text)).toMatchObject({ text, warnings: [] });
    expect(seen.at(-1)).toContain('X1');
  });

  test('takes the local separators where the model never sees it', async () => {
    const { one } = scripted((input) => input.replace('X1', ''));
    expect((await one('Send {a} 30,000 {b} now.')).text).toBe('Send {a} 30.000 {b} now.');
  });

  test('may take its local form', async () => {
    const { one, seen } = scripted(() => 'Um 15 Uhr 1.177,70 EUR zahlen.');
    expect((await one('Pay 1,177.70 EUR at 3 p.m.')).text).toBe('Um 15 Uhr 1.177,70 EUR zahlen.');
    expect(seen).toHaveLength(1);
  });

  test('includes a closing mark, and no stray entity', async () => {
    expect((await scripted(() => 'Ist &quot;es&quot; fertig').one('Is "it" ready?')).text).toBe(
      'Ist "es" fertig?',
    );
  });
});

test.each([
  ['He said: "Go now."', 'Il dit : « Va.', 'Il dit : « Va. »'],
  ['"Go, now," he said, twice.', '« Va, vite, dit-il, deux fois.', '« Va, vite », dit-il, deux fois.'],
])('a quotation that the model leaves open is closed: %s', async (text, output, expected) => {
  expect((await scripted(() => output).one(text)).text).toBe(expected);
});

describe('placeholders', () => {
  const swapping = (input: string) => shout(input.replace(/(X1)(.*)(X2)/, '$3$2$1'));

  test.each(['Copy %s to %d now.', 'Copy {} to {} now.'])(
    'that are filled in order keep it: %s',
    async (text) => {
      const { one, seen } = scripted(swapping);
      expect(await one(text)).toMatchObject({
        text: text.replace(/Copy|to|now/g, shout),
        warnings: [WARNINGS.piecewise],
      });
      expect(seen).toContain('Copy');
    },
  );

  test('that are named or numbered may move', async () => {
    expect((await scripted(swapping).one('Copy %1$s to {dir} now.')).text).toBe('COPY {dir} TO %1$s NOW.');
  });

  test('of an ICU message keep their syntax, and its cases are translated', async () => {
    const { one } = scripted((input) => `${shout(input)}.`.replace('..', '.'));
    expect(
      (await one('You have {n, plural, =0 {no mail} one {# mail} other {# mails from {name}}} now.')).text,
    ).toBe('YOU HAVE {n, plural, =0 {NO MAIL} one {# MAIL} other {# MAILS FROM {name}}} NOW.');
  });

  test.each([
    ['E&xit', 'Beenden', '&Beenden'],
    ['Save _As', 'Speichern als', 'Speichern _als'],
  ])('an access key goes to the same letter, or the first: %s', async (text, output, expected) => {
    const { one, seen } = scripted(() => output);
    expect((await one(text)).text).toBe(expected);
    expect(seen).toEqual([text.replace(/[&_]/, '')]);
  });
});

describe('capitals', () => {
  test.each([
    ['KEEP THE USB PORT DRY AT 5 mW', 'Keep the USB port dry at 5 mW'],
    ['It is VERY IMPORTANT to wait.', 'It is X1 very important X2 to wait.'],
  ])('are hidden from the model and put back: %s', async (text, shown) => {
    const { one, seen } = scripted((input) => input);
    expect((await one(text)).text).toBe(text);
    expect(seen).toEqual([shown]);
  });

  test.each([
    ['Keep Frozen Until Use', 'Keep frozen until use'],
    ['New York', 'New York'],
    ['Shift+Super+Space', 'Shift+Super+Space'],
    ['NASA', 'NASA'],
    ['The WHO studies HIV AIDS.', 'The WHO studies HIV AIDS.'],
  ])('%s is shown as %s', async (text, shown) => {
    const { one, seen } = scripted((input) => input);
    await one(text);
    expect(seen).toEqual([shown]);
  });
});

describe('tags', () => {
  test('inside a word move to its edges', async () => {
    const { one, seen } = scripted((input) => input);
    expect((await one('Click <u>S</u>ave to re-<b>start</b>.')).text).toBe(
      'Click <u>Save</u> to <b>re-start</b>.',
    );
    expect(seen).toEqual(['Click X1 Save X2 to X3 re-start X4.']);
  });

  test('that come back empty have their words translated apart', async () => {
    const { one } = scripted((input) => shout(input.replace(/X1 (.*) X2/, '$1 X1 X2')));
    expect(await one('Press the <1>red button</1> to stop.')).toMatchObject({
      text: 'PRESS THE <1>RED BUTTON</1> TO STOP.',
      warnings: [WARNINGS.piecewise],
    });
  });

  test('come back once each and well nested, round words, whatever the model does', async () => {
    const word = fc.constantFrom('pump', 'the valve', 'Stop.', 'now,', '12', '{a}');
    const { tree } = fc.letrec<{ tree: unknown[] }>((tie) => ({
      tree: fc.array(fc.oneof({ maxDepth: 3 }, word, word, tie('tree')), { minLength: 1, maxLength: 5 }),
    }));
    const mangle = fc.tuple(fc.constantFrom('shuffle', 'drop', 'double'), fc.nat());
    await fc.assert(
      fc.asyncProperty(tree, mangle, async (nodes, [fault, seed]) => {
        let count = 0;
        const write = (node): string => {
          if (typeof node === 'string') return node;
          const number = ++count;
          return `<${number}>${node.map(write).join(' ')}</${number}>`;
        };
        const source = nodes.map(write).join(' ');
        const { text } = await scripted((input) => {
          const words = new Random(seed).shuffled(input.split(' '));
          if (fault === 'shuffle') return words.join(' ');
          return input.replace(words[0]!, fault === 'drop' ? 'so' : '$& $&');
        }).one(source);

        const tags = (one: string) => one.match(/<\/?\d+>/g) ?? [];
        expect(tags(text).toSorted()).toEqual(tags(source).toSorted());
        const open: string[] = [];
        const nests = tags(text).every((tag) =>
          tag[1] === '/' ? open.pop() === tag.replace('/', '') : open.push(tag),
        );
        expect(nests).toBe(true);
      }),
      { seed: 4, numRuns: 300 },
    );
  });
});

describe('a dropped clause', () => {
  const text = 'The valve is shut in the morning, and the pump is drained in the evening.';

  test('is noticed by its length, and translated apart', async () => {
    expect((await scripted((input) => shout(input.split(',')[0]!)).one(text)).text).toBe(shout(text));
  });

  test('is noticed by the attention that it did not get', async () => {
    const { one } = scripted(
      (input) => shout(input === text ? text.replace(' in the morning, and the pump', ',') : input),
      (input, place) => (input === text && place >= 8 && place < 17 ? 0 : 1),
    );
    expect((await one(text)).text).toBe(shout(text));
  });
});

test('reports progress by text, and stops when aborted', async () => {
  const { translator } = scripted(shout);
  const done: number[] = [];
  await translator.translate(['A cat. A dog.', ''], { onProgress: (progress) => done.push(progress.done) });
  expect(done).toEqual([1, 2]);
  await expect(translator.translate(['A cat'], { signal: AbortSignal.abort('enough') })).rejects.toBe(
    'enough',
  );
});

describe('properties', () => {
  const codes = [
    '{a}',
    '{{ b }}',
    '%1$s',
    '%(n)d',
    '#ID#',
    '<b>',
    '</i>',
    '<br/>',
    '`c`',
    '👩🏽‍🍳',
    '²',
    'Čech',
    '\uFFFC',
    '…',
  ];
  const words = ['the', 'pump', 'X1', 'X2', 'X', '12', 'stops.', 'now,', 'why?', '(so)', '\n'];
  const tokens = fc.array(fc.constantFrom(...codes, ...words), { maxLength: 120, size: 'max' });
  const count = (text: string, code: string): number => text.split(code).length - 1;
  const faults: ((text: string) => string | undefined)[] = [
    (text) => text.split(' ').reverse().join(' '),
    (text) => text.replace(/X\d+/, ''),
    (text) => `${text} ${text}`,
    (text) => text.replaceAll('X', 'X1'),
    () => undefined,
  ];

  test('a model that copies gives the text back', async () => {
    await fc.assert(
      fc.asyncProperty(tokens, fc.constantFrom(' ', ''), async (parts, separator) => {
        // A tag inside a word moves to its edge.
        const text = parts.join(separator).replaceAll(/<b>|<\/i>/g, '$&~');
        expect(await scripted((input) => input).one(text)).toMatchObject({ text });
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test('whatever the model does, each code comes back as often as it went in', async () => {
    await fc.assert(
      fc.asyncProperty(tokens, fc.constantFrom(...faults), async (parts, fault) => {
        const { text } = await scripted(fault).one(parts.join(' '));
        for (const code of codes) expect(count(text, code)).toBe(count(parts.join(' '), code));
      }),
      { seed: 2, numRuns: 300 },
    );
  });

  test('no text shows the model an unknown token', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.string({ unit: fc.oneof(fc.string({ unit: 'binary', maxLength: 1 }), fc.string()) }),
        async (text) => {
          const { one } = scripted((input, { source }) => {
            expect(source).not.toContain(tokenizer.unknownToken);
            return input;
          });
          expect((await one(text)).warnings).not.toContain(WARNINGS.untranslated);
        },
      ),
      { seed: 3, numRuns: 500 },
    );
  });
});

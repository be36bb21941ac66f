import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { SearchRequest } from '../decoding/hypothesis.js';
import { resolveModel } from '../models/hub/resolve.js';
import { openTokenizer } from '../models/tokenizer.js';
import { Translator, WARNINGS } from './translator.js';

const tokenizer = await openTokenizer(await resolveModel('google-t5/t5-small'), { from: 'en', to: 'de' });

/** A translator whose model is `rewrite`, which loops by returning undefined. */
function scripted(rewrite: (text: string, request: SearchRequest) => string | undefined) {
  const seen: string[] = [];
  const translator = new Translator(tokenizer, {
    async search(request) {
      const [text] = await tokenizer.decode([request.source.slice(tokenizer.sourceOverhead - 1)]);
      seen.push(text!);
      const output = rewrite(text!, request);
      const [tokens] = await tokenizer.encodeTargets([output ?? 'la la la']);
      return { tokens: tokens!.slice(0, -1), meanLogProbability: Math.log(0.5), ended: output !== undefined };
    },
  });
  const one = async (text: string) => (await translator.translate([text]))[0]!;
  return { translator, seen, one };
}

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
    const texts = ['', '\t', '***', '4.7', '{name}: %s', 'https://example.org/green', '🎂'];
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

  test.each([undefined, ''])('that gives %j leaves the source, with a warning', async (output) => {
    const { one } = scripted((text) => (text.startsWith('Odd') ? output : shout(text)));
    expect(await one('Odd {a}. Fine.')).toEqual({
      text: 'Odd {a}. FINE.',
      confidence: 0,
      warnings: [WARNINGS.untranslated],
    });
  });

  test('that drops a stand-in is given the text round it', async () => {
    const { one } = scripted((text) => shout(text.replace('X2', '')));
    expect(await one('Send {a} to ({b}) now.')).toMatchObject({
      text: 'SEND {a} TO ({b}) NOW.',
      warnings: [WARNINGS.piecewise],
    });
  });
});

test('reports progress by text, and stops when aborted', async () => {
  const { translator } = scripted(shout);
  const done: number[] = [];
  await translator.translate(['A cat. A dog.', ''], { onProgress: (progress) => done.push(progress.done) });
  expect(done).toEqual([1, 2]);
  await expect(translator.translate(['A'], { signal: AbortSignal.abort('enough') })).rejects.toBe('enough');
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
  const words = ['the', 'Pump', 'X1', 'X2', 'X', '12', 'stops.', 'now,', 'Why?', '(so)', '\n'];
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
        const text = parts.join(separator);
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

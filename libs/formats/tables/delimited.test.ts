import { Readable } from 'node:stream';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../foundation/errors.js';
import { readLines } from './lines.js';
import { findQuoting } from './rows.js';
import { readTsv, writeTsv } from './tsv.js';

async function collect<T>(items: AsyncIterable<T>): Promise<T[]> {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}

function chunked(content: string | Buffer, size = 3): Readable {
  const bytes = Buffer.from(content);
  const count = Math.ceil(bytes.length / size);
  return Readable.from(Array.from({ length: count }, (_, at) => bytes.subarray(at * size, (at + 1) * size)));
}

async function rowsOf(content: string | Buffer, size?: number) {
  const quoting = await findQuoting(chunked(content, size), 'memory.tsv');
  return collect(
    readTsv(chunked(content, size), 'memory.tsv', { quoting, languages: { from: 'en', to: 'de-AT' } }),
  );
}

const pairsOf = async (content: string | Buffer, size?: number) =>
  (await rowsOf(content, size)).map(({ source, target }) => ({ source, target }));

describe('readLines', () => {
  test.each([
    ['', []],
    ['\uFEFF', []],
    ['\n', ['']],
    ['\uFEFFone\r\n\r\n two \u2028 \nčaj', ['one', '', ' two \u2028 ', 'čaj']],
  ])('%j', async (content, lines) => {
    expect(await collect(readLines(chunked(content), 'text'))).toEqual(lines);
  });

  test('refuses an endless line without reading on', async () => {
    const endless = Readable.from(
      (function* () {
        yield Buffer.from('short\n');
        for (;;) yield Buffer.alloc(65_536, 'a');
      })(),
    );
    await expect(collect(readLines(endless, 'text'))).rejects.toThrow(
      'text, line 2: the line is longer than 1 MB',
    );
  });
});

describe('readTsv', () => {
  const clean = '"Open" it\t„Öffnen“\nSay "hi\tSag "hallo\n';
  const reversed = clean.replaceAll(/(.*)\t(.*)/g, '$2\t$1');

  test.each([
    ['clean', clean],
    ['a byte-order mark', `\uFEFF${clean}`],
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['CR', clean.replaceAll('\n', '\r')],
    ['no last line end', clean.trimEnd()],
    ['blank rows', `\n\t\n${clean.replaceAll('\n', '\n \n')}`],
    ['empty last columns', clean.replaceAll('\n', '\t\t\n')],
    ['a header', `Source\tTarget\n${clean}`],
    ['a header of languages', `English\tDeutsch\n${clean}`],
    ['the target first', `target\tsource\n${reversed}`],
    ['the target language first', `de-DE\ten-US\n${reversed}`],
  ])('%s', async (_, content) => {
    expect(await pairsOf(content)).toEqual([
      { source: '"Open" it', target: '„Öffnen“' },
      { source: 'Say "hi', target: 'Sag "hallo' },
    ]);
  });

  test('finds the header under a title', async () => {
    expect(await pairsOf('Menu\t\n\nde\ten\nTee\tTea\n')).toEqual([
      { source: 'Menu', target: '' },
      { source: 'Tea', target: 'Tee' },
    ]);
  });

  test('counts blank rows in line numbers, and keeps a language name that is a pair', async () => {
    const rows = await collect(readTsv(chunked('\nGerman\tDeutsch\n\nTea\t\n'), 'memory.tsv'));
    expect(rows).toEqual([
      { line: 2, source: 'German', target: 'Deutsch' },
      { line: 4, source: 'Tea', target: '' },
    ]);
  });

  test.each([
    ['', 'memory.tsv is empty'],
    ['source\ttarget\n\n', 'memory.tsv is empty'],
    [`${clean}Tea;Tee\n`, 'memory.tsv, line 3: found one column'],
    [`${clean}7\tTea\tTee\n`, 'memory.tsv, line 3: found 3 columns'],
    [`English\tFrançais\n${clean}`, 'line 1: "English" and "Français" look like column names'],
    ['Tea\t"Tee\nda"\n"Tea\nTee"\n', 'line 3: found one column'],
    [Buffer.from('Tea\tTee\nCoffee\tCafé\n', 'latin1'), 'line 2: these bytes are not UTF-8'],
    [Buffer.from('Tea\tTee\n', 'utf16le'), 'line 1: found a NUL byte'],
  ])('refuses %j', async (content, message) => {
    await expect(pairsOf(content)).rejects.toThrow(InputError);
    await expect(pairsOf(content)).rejects.toThrow(message);
  });
});

describe('quoting', () => {
  test('is undone where a spreadsheet wrapped only the cells that need it', async () => {
    const saved = 'Tea\tTee\r\n"Say ""hi"""\t"Sag\n\nhallo"\r\n"Yes, now"\tJa\r\n';
    expect(await rowsOf(saved)).toEqual([
      { line: 1, source: 'Tea', target: 'Tee' },
      { line: 2, source: 'Say "hi"', target: 'Sag\n\nhallo' },
      { line: 5, source: 'Yes, now', target: 'Ja' },
    ]);
  });

  test.each([
    ['every cell', `"source"\t"target"\n${'"Tea"\t"Tee"\n'.repeat(5)}`, 'Tea'],
    ['cells with a comma', '"Yes, now"\t"Ja, jetzt"\nNo\tNein\n'.repeat(5), 'Yes, now'],
    ['cells with a semicolon', '"Yes; now"\t"Ja; jetzt"\nNo, no\tNein\n'.repeat(5), 'Yes; now'],
  ])('is undone round %s', async (_, content, source) => {
    expect((await pairsOf(content))[0]).toMatchObject({ source });
  });

  test.each([
    ['whole quotations', '"Go."\t"Geh."\nStop\tHalt\n'.repeat(20)],
    ['a doubled quote before a bare one', '"Say ""hi"""\tHallo\nA 5" disk\tEine Scheibe\n'],
    ['a quotation over two rows', '"I came.\tIch kam.\nI saw."\tIch sah.\n'],
    ['one that runs from a target into a source', 'I came.\t"Ich kam.\nI saw."\tIch sah.\n'],
    ['one that never ends', '"Say ""hi"""\tHallo\nI came.\t"Ich kam.\n'],
  ])('leaves plain text as it is: %s', async (_, content) => {
    expect((await collect(writeTsv(await pairsOf(content)))).join('')).toBe(content);
  });

  test('gives back any text that a spreadsheet saved', async () => {
    const text = fc.string({ unit: fc.constantFrom('a', ' ', ',', '"', '\n') }).map((tail) => `${tail}x`);
    const save = (cell: string) => (/["\n,]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);
    await fc.assert(
      fc.asyncProperty(fc.array(fc.record({ source: text, target: text })), async (others) => {
        const pairs = [...others, { source: '"Go"', target: 'Geh' }];
        const saved = pairs.map(({ source, target }) => `${save(source)}\t${save(target)}\r\n`);
        expect(await pairsOf(saved.join(''))).toEqual(pairs);
      }),
      { seed: 1 },
    );
  });
});

describe('writeTsv', () => {
  test('is read back, however the bytes arrive', async () => {
    const text = fc.string({ unit: 'grapheme' }).map((tail) => `"${tail}`);
    const pairs = fc.array(fc.record({ source: text, target: text }), { minLength: 1 });
    await fc.assert(
      fc.asyncProperty(pairs, fc.integer({ min: 1, max: 40 }), async (written, size) => {
        expect(await pairsOf((await collect(writeTsv(written))).join(''), size)).toEqual(written);
      }),
      { seed: 1 },
    );
  });

  test('keeps a pair on one row', async () => {
    expect(await collect(writeTsv([{ source: 'a\tb\r\nc', target: 'd\u2028e' }]))).toEqual(['a b c\td e\n']);
  });
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { rowsIn, written } from '../../test/support/rows.js';
import { guard, unguard } from './tables/formula-guard.js';
import type { Row } from './units.js';
import { mediaTypeOf, writerFor } from './write.js';

const awkward = fc.constantFrom(
  '=',
  '+',
  '-',
  '@',
  "'",
  '"',
  ',',
  ';',
  '\t',
  '\r',
  '\n',
  ' ',
  '_x000D_',
  '<',
  '&',
  '\u001F',
  '\u2060',
  'a',
);
const text = fc
  .string({ unit: fc.oneof(awkward, fc.string({ unit: 'grapheme', maxLength: 1 })) })
  .map((start) => `${start}é`);
const row = fc.record(
  { source: text, target: text, id: text, note: text },
  { requiredKeys: ['source', 'target'] },
);

async function roundTrip(name: string, rows: Row[], options: Parameters<typeof written>[2] = {}) {
  const found = await rowsIn(
    { [name]: await written(name, rows, options) },
    { shape: options.shape ?? 'pairs' },
  );
  return found.map(({ file: _file, line: _line, ...rest }) => rest);
}

describe.each(['a.csv', 'a.xlsx', 'a.jsonl', 'a.csv.gz', 'a.xlsx.zip'])('%s', (name) => {
  test('comes back as the same rows', async () => {
    await fc.assert(
      fc.asyncProperty(fc.array(row, { minLength: 1 }), async (rows) => {
        expect(await roundTrip(name, rows)).toEqual(rows.map((each) => ({ ...each, from: 'en', to: 'de' })));
      }),
      { seed: 1, numRuns: name === 'a.csv' ? 150 : 20 },
    );
  });

  test('keeps statuses, dates and languages that look like other words', async () => {
    const rows: Row[] = [
      { source: 'teh', target: 'te', status: 'forbidden', changedAt: '2020-02-03T04:05:06.000Z' },
    ];
    const languages = { from: 'id', to: 'no' };
    expect(await roundTrip(name, rows, { ...languages, shape: 'terms' })).toEqual([
      { ...rows[0], ...languages },
    ]);
  });

  test.each([
    ['source', { source: 'Tea, hot', target: '' }],
    ['target', { source: '', target: 'Tee, heiß' }],
    ['names', { source: 'Pump, Inc.', target: 'Pump, Inc.' }],
  ] as const)('keeps one side: %s', async (shape, only) => {
    expect(await roundTrip(name, [only], { shape })).toMatchObject([only]);
  });
});

test('inline codes stay in JSON Lines, and leave plain text elsewhere', async () => {
  const codes = { '<1>': '<b>', '</1>': '</b>' };
  const rows = [{ source: '<1>Go</1> <2>', target: '<1>Geh</1>', sourceCodes: codes, targetCodes: codes }];
  expect(await roundTrip('a.jsonl', rows)).toMatchObject(rows);
  for (const name of ['a.csv', 'a.xlsx', 'a.tsv'])
    expect(await roundTrip(name, rows)).toMatchObject([{ source: 'Go <2>', target: 'Geh' }]);
});

test('TSV and text keep a row on one line, and add no quotes', async () => {
  const rows = [{ source: '"a"\tb\r\nc', target: '=d\u2028e' }];
  expect(String(await written('a.tsv', rows))).toBe('"a" b c\t=d e\n');
  expect(String(await written('a.txt', rows, { shape: 'target' }))).toBe('=d e\n');
});

test('a forbidden term stays forbidden in TSV, however far down it is', async () => {
  const rows: Row[] = Array.from({ length: 600 }, () => ({
    source: 'tap',
    target: 'Hahn',
    status: 'preferred',
  }));
  rows.push({ source: 'tap', target: 'Kran', status: 'forbidden' });
  expect(await roundTrip('a.tsv', rows, { shape: 'terms' })).toEqual(rows);
});

test('no CSV cell starts as a formula does, and a quotation keeps its apostrophe', () => {
  fc.assert(
    fc.property(fc.string({ unit: awkward }), (cell) => {
      expect(guard(cell)).not.toMatch(/^(?:\s*[=+\-@]|[\t\r])/);
      expect(unguard(guard(cell))).toBe(cell);
    }),
    { seed: 1, numRuns: 2000 },
  );
  expect([guard('=1+1'), unguard("'--all' is unknown")]).toEqual(["'=1+1", "'--all' is unknown"]);
});

test('what cannot be written is refused', async () => {
  expect(() => writerFor('a.pdf')).toThrow('Cannot write a.pdf');
  expect(() => writerFor('a.docx')).toThrow('docx is only read');
  await expect(written('a.xlsx', [{ source: 'a'.repeat(40_000), target: 'b' }])).rejects.toThrow(
    'Row 2 does not fit in XLSX',
  );
});

test('the media type is that of the outermost layer', () => {
  expect([mediaTypeOf('a.CSV'), mediaTypeOf('a.csv.gz')]).toEqual([
    'text/csv; charset=utf-8',
    'application/gzip',
  ]);
});

test.each(['tmx', 'xlf', 'po', 'tbx', 'csv', 'xlsx', 'jsonl'])(
  'a glossary in .%s that is read as pairs gives no forbidden translation',
  async (ending) => {
    const terms: Row[] = [
      { source: 'tap', target: 'Hahn', status: 'preferred' },
      { source: 'tap', target: 'Kran', status: 'forbidden' },
    ];
    const name = `terms.${ending}`;
    const rows = await rowsIn({ [name]: await written(name, terms, { shape: 'terms' }) }, { from: 'en' });
    expect(rows.map(({ target, skip }) => skip?.reason ?? target)).toEqual(['Hahn', 'notTranslatable']);
  },
);

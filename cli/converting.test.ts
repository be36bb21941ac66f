import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../test/support/scratch.js';
import { convert } from './converting.js';

function folderWith(files: Record<string, string>) {
  const folder = scratchFolder();
  const path = (name: string) => join(folder, name);
  for (const [name, content] of Object.entries(files)) writeFileSync(path(name), content);
  return {
    path,
    read: (name: string) => readFileSync(path(name), 'utf8'),
    list: () => readdirSync(folder).toSorted(),
  };
}

test('carries pairs through every format, and counts what it skips', async () => {
  const { path, read } = folderWith({
    'a.csv': 'Deutsch;English\nTee & <Milch>;Tea & <milk>\nZucker\n;Salt\n=1;=one\n',
  });
  expect(await convert([path('a.csv')], path('a.tmx'), { from: 'en' })).toMatchObject({
    read: 4,
    written: 2,
    outputs: [{ file: path('a.tmx'), from: 'en', to: 'de', written: 2 }],
    skipped: { malformed: 1, empty: 1 },
    examples: [{ file: path('a.csv'), line: 3 }, { line: 4 }],
  });
  const chain = ['a.tmx', 'a.xlf.gz', 'a.po', 'a.xlsx', 'a.jsonl.zip', 'b.csv', 'a.tsv'];
  for (const [at, name] of chain.slice(1).entries()) await convert([path(chain[at]!)], path(name), {});
  expect(read('a.tsv')).toBe('Tea & <milk>\tTee & <Milch>\n=one\t=1\n');
});

test('writes a file for each target of line-aligned inputs', async () => {
  const { path, read } = folderWith({ 'c.en': 'Tea\n', 'c.de': 'Tee\n', 'c.pt_BR': 'Chá\n' });
  await convert(['c.de', 'c.en', 'c.pt_BR'].map(path), path('out.tsv'), { from: 'en', to: ['all'] });
  expect([read('out.de.tsv'), read('out.pt-BR.tsv')]).toEqual(['Tea\tTee\n', 'Tea\tChá\n']);
});

test('leaves the output as it was when the input fails at its end', async () => {
  const lines = 'Tea is hot\n'.repeat(20_000);
  const { path, read, list } = folderWith({ 'c.en': `${lines}More\n`, 'c.de': lines, 'out.xlsx': 'before' });
  await expect(convert([path('c.en'), path('c.de')], path('out.xlsx'), {})).rejects.toThrow(
    'has 20001 lines',
  );
  expect([list(), read('out.xlsx')]).toEqual([['c.de', 'c.en', 'out.xlsx'], 'before']);
});

test('refuses to write over its input, without languages, or nothing at all', async () => {
  const { path, list } = folderWith({ 'a.tsv': 'Tea\tTee\n', 'order.csv': 'en,de\nTea,\n' });
  symlinkSync(path('a.tsv'), path('link.tsv'));
  await expect(convert([path('a.tsv')], path('link.tsv'), {})).rejects.toThrow('is the file being read');
  await expect(convert([path('a.tsv')], path('a.tmx'), {})).rejects.toThrow('Give --from and --to');
  await expect(convert([path('order.csv')], path('b.tsv'), {})).rejects.toThrow('add --as pool');
  await expect(convert([path('a.tsv')], path('a.tsv/b.csv'), {})).rejects.toThrow('Cannot write');
  expect(list()).toEqual(['a.tsv', 'link.tsv', 'order.csv']);
});

test('never writes a forbidden term as a plain pair', async () => {
  const { path, read } = folderWith({ 'a.csv': 'en,de,status\ntap,Hahn,\ntap,Kran,forbidden\n' });
  await convert([path('a.csv')], path('a.tbx'), {});
  expect(await convert([path('a.tbx')], path('two.tsv'), {})).toMatchObject({ skipped: { forbidden: 1 } });
  await convert([path('a.tbx')], path('three.tsv'), { as: 'glossary' });
  expect([read('two.tsv'), read('three.tsv')]).toEqual(['tap\tHahn\n', 'tap\tHahn\ntap\tKran\tforbidden\n']);
});

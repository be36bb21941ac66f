import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { pairsIn, rowsIn, zipped, type Files } from '../../test/support/rows.js';
import type { ReadOptions } from './units.js';

/** A memory whose units have the given languages; each text is its own tag. */
function tmx(...units: string[]): string {
  const variant = (tag: string) => `<tuv xml:lang="${tag}"><seg>${tag}</seg></tuv>`;
  const body = units.map((tags) => `<tu>${tags.split(' ').map(variant).join('')}</tu>\n`).join('');
  return `<tmx version="1.4"><header srclang="*all*"/><body>${body}</body></tmx>`;
}

async function directions(units: string[], options: Partial<ReadOptions>): Promise<string[]> {
  const rows = await rowsIn({ 'a.tmx': tmx(...units) }, options);
  return rows.map((row) => `${row.from}>${row.to} ${row.skip?.reason ?? `${row.source}=${row.target}`}`);
}

describe('languages', () => {
  test.each<[string, string[], Partial<ReadOptions>, string[]]>([
    [
      'match in any spelling, source region and direction',
      ['EN hr_HR', 'en-GB hr', 'hrv en-US', 'en de'],
      { from: 'ENG', to: ['hr'] },
      ['en>hr EN=hr_HR', 'en>hr en-GB=hr', 'en>hr en-US=hrv', 'en>hr otherLanguages'],
    ],
    ['come from the file', ['en_us DE', 'de en-GB'], {}, ['en-US>de en_us=DE', 'en-US>de en-GB=de']],
    ['leave the other one as the source', ['en de'], { to: ['en'] }, ['de>en de=en']],
    [
      'keep regions apart',
      ['en pt-BR', 'en pt-PT'],
      { to: ['pt-BR'] },
      ['en>pt-BR en=pt-BR', 'en>pt-BR otherLanguages'],
    ],
    [
      'prefer the exact tag throughout',
      ['en pt-BR', 'en pt-BR pt'],
      { to: ['pt'] },
      ['en>pt otherLanguages', 'en>pt en=pt'],
    ],
    ['may be two regions of one', ['en-GB en-US'], { from: 'en', to: ['en-GB'] }, ['en>en-GB en-US=en-GB']],
    [
      'may be several',
      ['en de fr it', 'en fr'],
      { to: ['de', 'fr'] },
      ['en>de en=de', 'en>fr en=fr', 'en>de otherLanguages', 'en>fr en=fr'],
    ],
    [
      'may be all',
      ['en pt_br PT-pt', 'en ger'],
      { to: 'all' },
      ['en>pt-BR en=pt_br', 'en>pt-PT en=PT-pt', 'en>de en=ger'],
    ],
    ['give a pool', ['de en', 'en'], { shape: 'source', from: 'en' }, ['en>de en=', 'en>de en=']],
    ['give target text', ['en de', 'de'], { shape: 'target', to: ['de'] }, ['en>de =de', 'en>de =de']],
  ])('%s', async (_, units, options, expected) => {
    expect(await directions(units, options)).toEqual(expected);
  });

  test.each<[string[], Partial<ReadOptions>, string]>([
    [['en pt-BR', 'en pt-PT'], { to: ['pt'] }, 'Choose with --to pt-BR or --to pt-PT'],
    [['sr-Latn en', 'sr en'], { from: 'sr' }, 'Choose with --from sr-Latn or --from sr-Cyrl'],
    [['en de', 'en fr'], {}, 'several target languages: it holds en, de, fr'],
    [['en sr'], { from: 'en', to: ['hr'] }, 'a.tmx has no unit from en to hr: it holds en, sr'],
    [['en de'], { from: 'fr' }, 'a.tmx has no unit from fr: it holds en, de'],
    [['en de'], { to: ['de', 'xx'] }, 'no unit for xx in a.tmx. Found: en, de'],
    [['en de'], { to: ['german'] }, '"german" is no language code'],
  ])('refuses %j with %j', async (units, options, message) => {
    await expect(directions(units, options)).rejects.toThrow(message);
  });

  test('are not guessed for a file that names none', async () => {
    await expect(rowsIn({ 'a.tsv': 'Tea\tTee\n' }, { to: ['de', 'fr'] })).rejects.toThrow(
      'does not say which language',
    );
  });
});

describe('line-aligned files', () => {
  const [english, german] = ['Shake\twell\u2028now\n\nTea\nMilk\n', 'Schütteln\r\n\r\nTee\r\nMilch\r\n\r\n'];
  const expected = ['Shake\twell\u2028now=Schütteln', 'Tea=Tee', 'Milk=Milch'];
  const options = { from: 'en', to: ['de'] };

  test.each<Files>([
    { 'c.de': german, 'c.en.gz': gzipSync(english) },
    { 'c_de-DE.txt': german, 'c_en-US.txt': `${english}\n` },
    { 'train.tgt': german, 'train.src': english },
  ])('are joined by their names: %#', async (files) => {
    expect(await pairsIn(files, options)).toEqual(expected);
    expect(await pairsIn({ 'a.zip': await zipped(files) }, options)).toEqual(expected);
  });

  test('are joined in the given order where the names say nothing', async () => {
    expect(await pairsIn({ 'b.txt': 'Tea, hot\n', 'a.txt': 'Tee, heiß\n' })).toEqual(['Tea, hot=Tee, heiß']);
  });

  test('are refused when their lengths differ, or one is missing', async () => {
    await expect(rowsIn({ 'c.en': 'Shake well\nbefore use\n', 'c.de': 'Schütteln\n' })).rejects.toThrow(
      'c.en has 2 lines, but c.de has 1',
    );
    await expect(rowsIn({ 'c.en': 'Tea\n' })).rejects.toThrow('give the other with it');
  });
});

describe('archives', () => {
  test('give the rows of every entry, and report those that are not read', async () => {
    const archive = await zipped({
      '__MACOSX/._a.csv': '\0\0',
      'tm/a.csv.gz': gzipSync('en,de\nTea,Tee\n'),
      'tm/b.xml': `<?xml version="1.0"?><!-- <xliff> -->${tmx('en de')}`,
      'inner.zip': await zipped({ 'c.jsonl': '["Milk", "Milch"]' }),
      'logo.png': '\0\0',
    });
    const rows = await rowsIn({ 'a.zip': archive }, { from: 'en', to: ['de'] });
    expect(rows.map(({ file, target, skip }) => [file, skip?.reason ?? target])).toEqual([
      ['a.zip/tm/a.csv.gz', 'Tee'],
      ['a.zip/tm/b.xml', 'de'],
      ['a.zip/inner.zip/c.jsonl', 'Milch'],
      ['a.zip/logo.png', 'notTranslatable'],
    ]);
  });

  test('are refused when damaged', async () => {
    await expect(rowsIn({ 'a.tsv.gz': gzipSync('Tea\tTee\n').subarray(0, -6) })).rejects.toThrow(
      'a.tsv.gz is damaged',
    );
    const archive = await zipped({ 'a.tsv': 'Tea\tTee\n' });
    await expect(rowsIn({ 'a.zip': archive.subarray(0, -6) })).rejects.toThrow('a.zip is damaged');
    archive[archive.lastIndexOf('PK\x01\x02') + 16]! ^= 1;
    await expect(rowsIn({ 'a.zip': archive })).rejects.toThrow('its checksum is wrong');
  });

  test('are refused past the limits', async () => {
    const blanks = gzipSync(`${' '.repeat(2 ** 20)}\n`);
    const bomb = Buffer.concat(Array.from({ length: 1000 }, () => blanks));
    await expect(rowsIn({ 'a.jsonl.gz': bomb })).rejects.toThrow('unpacks to more than 250 times its size');
    let archive = await zipped({ 'a.tsv': 'Tea\tTee\n' });
    const claiming = Buffer.from(archive);
    claiming.writeUInt32LE(2 ** 31, claiming.lastIndexOf('PK\x01\x02') + 24);
    await expect(rowsIn({ 'a.zip': claiming })).rejects.toThrow('unpacks to more than');
    for (let depth = 0; depth < 3; depth++) archive = await zipped({ 'a.zip': archive });
    await expect(rowsIn({ 'a.zip': archive })).rejects.toThrow('nested deeper than the limit of 3');
  });
});

describe('terms', () => {
  const terms = async (files: Files, options: Partial<ReadOptions> = {}) =>
    (await rowsIn(files, { shape: 'terms', from: 'en', to: ['de'], ...options })).map(
      ({ source, target, status, skip }) => skip?.reason ?? `${source}=${target} ${status}`,
    );

  test('take their status from a column, in either order of the languages', async () => {
    const content =
      'de;en;Status\nTee;tea;\nChai;tea;Deprecated\n;PowerDesk;do not translate\nAufguss;tea;maybe\n';
    expect(await terms({ 'a.csv': content })).toEqual([
      'tea=Tee preferred',
      'tea=Chai forbidden',
      'PowerDesk=PowerDesk keep',
      'malformed',
    ]);
  });

  test('in one column, or read as names, are kept', async () => {
    expect(await terms({ 'a.txt': 'PowerDesk\nPump, Inc.\n' })).toEqual([
      'PowerDesk=PowerDesk keep',
      'Pump, Inc.=Pump, Inc. keep',
    ]);
    expect(await terms({ 'a.csv': 'de,en\nTee,Tea\n' }, { shape: 'names' })).toEqual(['Tea=Tea keep']);
  });

  test('with synonyms give every pair, also for a forbidden source', async () => {
    const term = (text: string, isForbidden = false) =>
      `<tig><term>${text}</term>${isForbidden ? '<termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote>' : ''}</tig>`;
    const content = `<martif><text><body><termEntry><langSet xml:lang="en">${term('tap')}${term('faucet', true)}</langSet>
      <langSet xml:lang="de">${term('Hahn')}${term('Kran', true)}</langSet></termEntry></body></text></martif>`;
    expect(await terms({ 'a.tbx': content })).toEqual([
      'tap=Hahn preferred',
      'tap=Kran forbidden',
      'faucet=Hahn preferred',
      'faucet=Kran forbidden',
    ]);
  });
});

test('JSON Lines come in four shapes, and a bad line is skipped', async () => {
  const lines = [
    { source: 'a', target: 'b', score: 0.9 },
    { de: 'd', en: 'c' },
    { id: 3, translation: { de: 'f', en: 'e' } },
    ['g', 'h'],
    { question: 'i', answer: 'j' },
  ];
  const content = `${lines.map((line) => JSON.stringify(line)).join('\n')}\n\n{"source": \n`;
  expect(await pairsIn({ 'a.jsonl': content }, { from: 'en', to: ['de'] })).toEqual([
    'a=b',
    'c=d',
    'e=f',
    'g=h',
    '5: malformed',
    '7: malformed',
  ]);
});

test('a document is a pool, and never pairs', async () => {
  const files = { 'a.md': '# Tea\n\nMilk is white.\n' };
  expect(await pairsIn(files, { shape: 'source' })).toEqual(['Tea=', 'Milk is white.=']);
  await expect(rowsIn(files)).rejects.toThrow('document in one language');
});

test('an unknown ending is refused unless the format is named', async () => {
  await expect(rowsIn({ 'a.dat': 'Tea,Tee' })).rejects.toThrow(/Cannot read a.dat.*--format/);
  expect(await pairsIn({ 'a.dat': 'Tea,Tee' }, { format: 'csv' })).toEqual(['Tea=Tee']);
});

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { pairsIn, rowsIn } from '../../../test/support/rows.js';
import { InputError } from '../../foundation/errors.js';
import type { ReadOptions } from '../units.js';
import { RecordParser } from './records.js';

const EN_DE = { from: 'en', to: ['de'] };
const csv = (content: string | Buffer, options?: Partial<ReadOptions>) =>
  pairsIn({ 'a.csv': content }, { ...EN_DE, ...options });
const tsv = (content: string, options?: Partial<ReadOptions>) =>
  pairsIn({ 'a.tsv': content }, { ...EN_DE, ...options });

const PAIRS = [
  ["'On', 'Off' or 'Eco'", "'An', 'Aus' oder 'Eco'"],
  ['Say "hi"; then go', 'Sag „hallo“; dann geh'],
  ['No', 'Nein'],
  ['Weigh 1,5 kg', 'Wiege 1,5 kg'],
] as const;
const CLEAN = PAIRS.map((pair) => pair.join('='));

function saved(rows: readonly (readonly string[])[], delimiter: string): string {
  const wrap = (cell: string) =>
    /["\r\n]/.test(cell) || cell.includes(delimiter) ? `"${cell.replaceAll('"', '""')}"` : cell;
  return rows.map((row) => `${row.map(wrap).join(delimiter)}\n`).join('');
}

const swapped = PAIRS.map(([en, de]) => [de, en]);
const TABLES: Record<string, readonly (readonly string[])[]> = {
  'no header': PAIRS,
  'source and target': [['Source text', 'Target text'], ...PAIRS],
  'the target first': [['target', 'source'], ...swapped],
  'codes, swapped': [['DE_de', 'en-US'], ...swapped],
  'three-letter codes': [['ger', 'eng'], ...swapped],
  'native names': [['Deutsch (Österreich)', 'English (United States)'], ...swapped],
  'German names': [['Deutsch', 'Englisch'], ...swapped],
  'languages among other words': [['text_de', 'Source (English)'], ...swapped],
  'a title': [['Pump manual, part 2'], [], ['German', 'English'], ...swapped],
  'a padded title': [['English', ''], ['', ''], ['de', 'en'], ...swapped],
  'empty rows': [[], ['', ''], ...PAIRS.flatMap((pair) => [pair, ['', ' ']])],
  'empty columns': PAIRS.map(([en, de]) => ['', en, '', de, '']),
  'ids and no header': PAIRS.map((pair, at) => [`menu.item_${at}`, ...pair]),
  'extra columns': [
    ['No.', 'source', 'fr', 'de', 'Comment', 'en'],
    ...PAIRS.map(([en, de]) => ['1', 'web', 'Non', de, '', en]),
  ],
  'a repeated header': [['en', 'de'], ...PAIRS.slice(0, 2), ['en', 'de'], ...PAIRS.slice(2)],
};

describe.each([
  ['a.csv', ','],
  ['a.csv', ';'],
  ['a.csv', '\t'],
  ['a.tsv', '\t'],
  ['a.txt', '\t'],
])('%s with %j', (name, delimiter) => {
  test.each(Object.entries(TABLES))('%s', async (_, rows) => {
    expect(await pairsIn({ [name]: saved(rows, delimiter) }, EN_DE)).toEqual(CLEAN);
  });

  const text = saved(PAIRS, delimiter);
  test.each([
    ['CRLF and a byte-order mark', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['CR', text.replaceAll('\n', '\r')],
    ['no last line end', text.trimEnd()],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['a line that names the delimiter', `sep=${delimiter}\n${text}`],
  ])('%s', async (_, content) => {
    expect(await pairsIn({ [name]: content }, EN_DE)).toEqual(CLEAN);
  });
});

describe('headers', () => {
  test.each(['German\tDeutsch', 'No\tNe', 'no\tne', 'Source\tQuelle', 'Text\tText'])(
    '%j is a pair',
    async (row) => {
      expect(await tsv(`${row}\nTea\tTee\n`)).toEqual([row.replace('\t', '='), 'Tea=Tee']);
    },
  );

  test('give ids, notes, dates and the languages of each row', async () => {
    const content =
      'stringID,sourceLang,targetLang,pos,description,sourceString,targetString,changed\n7,en,hr,noun,hot,tea,čaj,2020-02-03\n';
    expect(await rowsIn({ 'a.csv': content })).toEqual([
      {
        file: 'a.csv',
        line: 2,
        from: 'en',
        to: 'hr',
        source: 'tea',
        target: 'čaj',
        id: '7',
        note: 'hot',
        changedAt: '2020-02-03T00:00:00.000Z',
      },
    ]);
  });

  test('a row of several cells above one is counted', async () => {
    expect(await csv('Client,Pump works\nen,de\nTea,Tee\n')).toEqual(['1: notTranslatable', 'Tea=Tee']);
  });

  test.each([[['C', 'A']], [['3', '1']], [['old', 'new']]])('--columns %j', async (columns) => {
    const header = columns[0] === 'old' ? 'New,Who,Old\n' : '';
    expect(await csv(`${header}Tee,Ann,Tea\n`, { columns })).toEqual(['Tea=Tee']);
  });

  test('a space after each comma is no part of the text', async () => {
    expect(await csv('en, de\nTea, Tee\nYes, "Ja, gern"\n"No","Nein"\n')).toEqual([
      'Tea=Tee',
      'Yes=Ja, gern',
      'No=Nein',
    ]);
  });

  test.each(['names.txt', 'names.tsv'])('commas are text in the one column of %s', async (name) => {
    const names = ['1,3-Butadiene', '2,4-D'];
    const rows = await rowsIn({ [name]: names.join('\n') }, { ...EN_DE, shape: 'names' });
    expect(rows.map(({ source }) => source)).toEqual(names);
  });

  test('the first line of a plain list of names is no header', async () => {
    const read = await pairsIn({ 'names.txt': 'Word\r\n\r\nExcel\r\n' }, { ...EN_DE, shape: 'names' });
    expect(read).toEqual(['Word=Word', 'Excel=Excel']);
  });

  test('a glossary that is mostly drafts gives its approved terms', async () => {
    const content = 'en,de,status\nlid,Deckel,Draft\ntap,Hahn,Approved\npump,Pumpe,In review\n';
    expect(await csv(content, { shape: 'terms' })).toEqual(['2: unfinished', 'tap=Hahn', '4: unfinished']);
  });

  test('a glossary with an unknown column is not taken for a list of names', async () => {
    await expect(csv('Term,Benennung,Status\ntap,Hahn,\n', { shape: 'terms' })).rejects.toThrow(
      '"Benennung" holds translations',
    );
  });

  test('a list of one column keeps its commas', async () => {
    expect(await csv('text\nYes, now\n"No, later"\nMaybe\n', { shape: 'source' })).toEqual([
      'Yes, now=',
      'No, later=',
      'Maybe=',
    ]);
  });
});

describe('one bad row', () => {
  test.each([
    ['an unwrapped comma', 'Yes, now,Ja'],
    ['a quote that is never closed', '"Yes now,Ja'],
    ['one column', 'Yes'],
    ['a NUL', 'Y\0es,Ja'],
  ])('with %s is skipped', async (_, row) => {
    expect(await csv(`Tea,Tee\n${row}\n"Milk, hot",Milch\nNo,Nein\n`)).toEqual([
      'Tea=Tee',
      '2: malformed',
      'Milk, hot=Milch',
      'No=Nein',
    ]);
  });

  test('that is too long is skipped', async () => {
    expect(await tsv(`${'a '.repeat(600_000)}\tb\nTea\tTee\n`)).toEqual(['1: tooLong', 'Tea=Tee']);
  });
});

test.each([
  ['', /a.csv is empty/],
  ['source,target\n\n', /a.csv is empty/],
  ['Tea\nMilk\n', /line 1: found one column.*--delimiter/],
  ['a,b;c\nd,e;f\n', /both "," and ";".*--delimiter/],
  ['Tea,Tee,Thé\nMilk,Milch,Lait\n', /line 1: found 3 columns of text \("Tea", "Tee", "Thé"\).*--columns/],
  ['en,de,German\nTea,Tee,Tee\n', /"de", "German" could hold the same side.*--columns/],
  ['English,Français\nTea,Thé\n', /no unit from en to de: it holds en, fr/],
  ['Tea,Tee\nMilk\nWater\n', /line 2: found one column.*2 of the 3 units/],
  [Buffer.from('Tea,Tee\nCoffee,Café\n', 'latin1'), /line 2: these bytes are not UTF-8.*--encoding/],
])('refuses %j', async (content, message) => {
  await expect(csv(content)).rejects.toThrow(InputError);
  await expect(csv(content)).rejects.toThrow(message);
});

describe('quotes in TSV', () => {
  test('are undone where a spreadsheet wrapped only the cells that need it', async () => {
    const rows = await rowsIn({ 'a.tsv': 'Tea\tTee\r\n"Say ""hi"""\t"Sag\n\nhallo"\r\n"Yes, now"\tJa\r\n' });
    expect(rows).toMatchObject([
      { line: 1, source: 'Tea', target: 'Tee' },
      { line: 2, source: 'Say "hi"', target: 'Sag\n\nhallo' },
      { line: 5, source: 'Yes, now', target: 'Ja' },
    ]);
  });

  test.each([
    ['every cell', '"source"\t"target"\n"Tea"\t"Tee"\n', 'Tea=Tee'],
    ['cells with a comma', '"Yes, now"\t"Ja, jetzt"\nNo\tNein\n'.repeat(5), 'Yes, now=Ja, jetzt'],
    ['cells with a semicolon', '"Yes; now"\t"Ja; jetzt"\nNo, no\tNein\n'.repeat(5), 'Yes; now=Ja; jetzt'],
  ])('are undone round %s', async (_, content, first) => {
    expect((await tsv(content))[0]).toBe(first);
  });

  test.each([
    ['whole quotations', '"Go."\t"Geh."\nStop\tHalt\n'.repeat(20)],
    ['a doubled quote before a bare one', '"Say ""hi"""\tHallo\nA 5" disk\tEine Scheibe\n'],
    ['a quotation over two rows', '"I came.\tIch kam.\nI saw."\tIch sah.\n'],
    ['one that runs from a target into a source', 'I came.\t"Ich kam.\nI saw."\tIch sah.\n'],
    ['one that never ends', '"Say ""hi"""\tHallo\nI came.\t"Ich kam.\n'],
  ])('are plain text: %s', async (_, content) => {
    expect(await tsv(content)).toEqual(content.trimEnd().replaceAll('\t', '=').split('\n'));
  });
});

test('any text that a spreadsheet saved comes back', async () => {
  const text = fc.string({ unit: fc.constantFrom('a', ' ', ',', ';', '"', '\n') }).map((tail) => `x${tail}`);
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(text, text)),
      fc.constantFrom(',', ';', '\t'),
      async (others, delimiter) => {
        const pairs = [...others, ['"Go"', 'Geh']];
        expect(await csv(saved([['en', 'de'], ...pairs], delimiter))).toEqual(
          pairs.map((pair) => pair.join('=')),
        );
      },
    ),
    { seed: 1 },
  );
});

test('records do not depend on where chunks end', () => {
  const chunks = fc.array(fc.string({ unit: fc.constantFrom('a', ' ', ',', '"', '\n', '\r'), maxLength: 5 }));
  const parser = () => new RecordParser('a.csv', { delimiter: ',', isQuoted: true });
  fc.assert(
    fc.property(chunks, (parts) => {
      const streamed = parser();
      const records = [...parts.flatMap((part) => streamed.write(part)), ...streamed.write('', true)];
      expect(records).toEqual(parser().write(parts.join(''), true));
    }),
    { seed: 1, numRuns: 2000 },
  );
});

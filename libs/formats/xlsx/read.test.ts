import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { pairsIn, rowsIn, zipped } from '../../../test/support/rows.js';

const book = {
  'a.xlsx': readFileSync(new URL('../../../test/fixtures/tables/workbook.xlsx', import.meta.url)),
};

test('reads a sheet with a title, swapped columns, rich text and numbers', async () => {
  expect(await pairsIn(book, { from: 'en', to: ['de'], sheet: 'german' })).toEqual([
    'Open & <close>=Öffnen & <schließen>',
    'Do not open=Nicht öffnen',
    '0.3=0.3',
    '8: malformed',
    'Two\nlines=Zwei\nZeilen',
  ]);
});

test('reads every visible sheet that has a header, and reports the others', async () => {
  const rows = await rowsIn(book, { from: 'en', to: 'all' });
  expect(rows[0]).toMatchObject({ file: 'a.xlsx[About]', skip: { reason: 'notTranslatable' } });
  expect(rows[1]).toMatchObject({ file: 'a.xlsx[German]', line: 4, to: 'de', id: '1', note: 'a button' });
  expect(rows.at(-1)).toMatchObject({ file: 'a.xlsx[French]', to: 'fr', target: 'Ouvrir' });
});

test('reads escapes, saved formula results and cells without addresses, and leaves out phonetic hints', async () => {
  const relation = (type: string, target: string) =>
    `<Relationship Id="${type}" Type="x/${type}" Target="${target}"/>`;
  const content = await zipped({
    '_rels/.rels': `<Relationships>${relation('officeDocument', '/xl/book.xml')}</Relationships>`,
    'xl/book.xml': '<x:workbook><x:sheets><x:sheet name="A" r:id="worksheet"/></x:sheets></x:workbook>',
    'xl/_rels/book.xml.rels': `<Relationships>${relation('worksheet', 's.xml')}${relation('sharedStrings', 't.xml')}</Relationships>`,
    'xl/t.xml':
      '<sst><si><t>a_x000D_\nb _x005F_x0041_</t></si><si><t>東京</t><rPh><t>トウキョウ</t></rPh></si></sst>',
    'xl/s.xml': `<worksheet><sheetData><row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>
      <row><c t="str"><f>B9</f><v>Tea</v></c><c t="inlineStr"><is><r><t>T</t></r><r><t>ee</t></r></is></c></row>
      <row><c t="str"><v>Milk</v></c><c t="e"><v>#NAME?</v></c></row></sheetData></worksheet>`,
  });
  expect(await pairsIn({ 'a.xlsx': content })).toEqual(['a\r\nb _x0041_=東京', 'Tea=Tee', '3: malformed']);
});

test('refuses what it cannot read, with the way out', async () => {
  await expect(rowsIn(book, { sheet: 'Dutch' })).rejects.toThrow('Give --sheet one of "About", "German"');
  await expect(rowsIn({ 'a.xlsx': 'en,de\n' })).rejects.toThrow('--format');
  await expect(rowsIn({ 'a.xlsx': Buffer.from('d0cf11e0a1b11ae1', 'hex') })).rejects.toThrow(
    'has a password',
  );
  await expect(rowsIn({ 'a.xlsx': await zipped({ 'a.txt': 'a' }) })).rejects.toThrow('not an XLSX workbook');
});

import { expect, it } from 'vitest';
import type { Role } from '../../libs/contracts/roles.js';
import { pairsIn } from '../../test/support/rows.js';
import { TestApp } from '../../test/support/test-app.js';
import { tmx } from '../../test/support/tmx.js';

const PAIRS = '=Sum up\t=Summe bilden\n Say "no"; then <go> & wait \tSag „nein“; dann <los> & warte 🎂\n';
const TEXT = '=Sum up\nSay "no"; then go & wait\n';
const EVERY = ['tmx', 'xlf', 'po', 'csv', 'xlsx', 'tsv', 'jsonl'];

it.each<[Role, string, string[]]>([
  ['general', PAIRS, [...EVERY, 'tmx.gz', 'csv.zip']],
  ['pool', TEXT, [...EVERY, 'txt']],
  ['target-text', '=Summe bilden\nSag „nein“; dann geh & warte\n', [...EVERY, 'txt']],
  [
    'glossary',
    'en\tde\tstatus\nlid\tDeckel\t\nlid\tHut\tforbidden\nlid\tKlappe\tadmitted\n',
    [...EVERY, 'tbx'],
  ],
  ['do-not-translate', 'PowerDesk\n=AT&T\n', [...EVERY, 'tbx', 'txt']],
])('exports %s so that they import again as the same rows', async (role, content, endings) => {
  const app = await TestApp.start();
  const rowsOf = async (domain: string) =>
    (await app.exportRows(role, { domain })).map(({ source, target, status }) => ({
      source,
      target,
      status,
    }));
  const { read } = await app.importFiles([{ name: 'given.txt', role, content }]);
  const given = await rowsOf('pumps');
  expect(given).toHaveLength(read);
  const back: Record<string, unknown> = {};
  for (const ending of endings) {
    const name = `out.${ending}`;
    const file = { name, role, content: await app.exportFile(role, name) };
    back[name] = await app.importFiles([file], { domain: name }).then(() => rowsOf(name), String);
  }
  expect(back).toEqual(Object.fromEntries(endings.map((ending) => [`out.${ending}`, given])));
});

it('keeps inline codes, ids and dates through TMX', async () => {
  const app = await TestApp.start();
  const bold = (word: string) => `<bpt i="1">&lt;b&gt;</bpt>${word}<ept i="1">&lt;/b&gt;</ept>`;
  const content = tmx([
    { en: `Tap ${bold('Send')}\nnow`, de: `Jetzt ${bold('Senden')}\nantippen`, date: '2021' },
  ]);
  await app.importFiles([{ name: 'a.tmx', role: 'pairs', content }]);
  await app.importFiles(
    [{ name: 'b.tmx', role: 'pairs', content: await app.exportFile('memory', 'b.tmx') }],
    { domain: 'again' },
  );
  expect(await app.exportRows('memory', { domain: 'again' })).toMatchObject([
    {
      source: 'Tap <1>Send</1>\nnow',
      targetCodes: { '<1>': '<b>', '</1>': '</b>' },
      id: 'u1',
      changedAt: '2021-01-01T00:00:00.000Z',
    },
  ]);
});

it('refuses a format that cannot hold the set', async () => {
  const app = await TestApp.start();
  await app.import(
    { pairs: `Off\tAus\n${'long '.repeat(7000)}\t${'lang '.repeat(7000)}` },
    { keep: ['length', 'misaligned'] },
  );
  await expect(app.exportFile('pairs', 'pairs.tbx')).rejects.toThrow(/TBX holds terms/);
  await expect(app.exportFile('pairs', 'pairs.docx')).rejects.toThrow(/Cannot write pairs\.docx/);
  await expect(app.exportFile('dropped', 'dropped.po')).rejects.toThrow(/could not hold the reasons/);
  await expect(app.exportFile('pairs', 'pairs.xlsx')).rejects.toThrow(/does not fit in XLSX/);
});

it.each(['csv', 'xlsx', 'tsv', 'jsonl'])(
  'gives the reason and line of a dropped row columns in .%s',
  async (ending) => {
    const app = await TestApp.start();
    await app.import({ pairs: 'Off\tAus\nSay "no"; go\tSay "no"; go\n' });
    const name = `dropped.${ending}`;
    const files = { [name]: await app.exportFile('dropped', name) };
    expect(await pairsIn(files, { columns: ['source', 'reason'] })).toEqual(['Say "no"; go=untranslated']);
    expect(await pairsIn(files, { columns: ['line', 'detail'] })).toEqual([
      '2=The target is the same as the source.',
    ]);
  },
);

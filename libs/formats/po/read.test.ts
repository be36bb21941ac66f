import { describe, expect, it } from 'vitest';
import { outcomes, unitsIn } from '../../../test/support/exchange.js';
import { pluralRuleFor, readPluralRule } from './plural-forms.js';
import { readPo } from './read.js';

const header = (...fields: string[]) =>
  `msgid ""\nmsgstr ""\n${fields.map((field) => `"${field}\\n"\n`).join('')}\n`;
const GOOD = 'msgid "Yes"\nmsgstr "Da"\n';

it.each(['\n', '\r\n', '\r'])('reads wrapped texts, escapes, context and notes with %j', async (lineEnd) => {
  const content =
    header('Language: hr', 'PO-Revision-Date: 2024-11-01 15:59+0100') +
    '# Short\n#. A button\n#: a.c:1\nmsgctxt "menu"\nmsgid ""\n"Say \\"hi\\"\\n"\n"now\\\\"\nmsgstr "\\304\\215aj\\t\\x41"';
  expect(await unitsIn(readPo, content.replaceAll('\n', lineEnd), {}, 1)).toEqual([
    {
      line: 9,
      id: 'menu',
      note: 'Short\nA button',
      changedAt: '2024-11-01T14:59:00.000Z',
      variants: [{ text: 'Say "hi"\nnow\\' }, { language: 'hr', text: 'čaj\tA' }],
    },
  ]);
});

it('follows the charset of the header, even a wrapped one', async () => {
  const content = `${header('Content-Type: text/plain; char"\n"set=CP1251')}msgid "Yes"\nmsgstr "\xC4\xE0"\n`;
  expect(outcomes(await unitsIn(readPo, Buffer.from(content, 'latin1')))).toEqual([['Yes', 'Да']]);
});

it('counts fuzzy, empty and obsolete entries', async () => {
  const content = `#, c-format, fuzzy\n#| msgid "Old"\n${GOOD}msgid "No"\nmsgstr ""\n\n#~ msgid "Gone"\n#~ msgstr ""\n#~ "Nema"\n${GOOD}`;
  expect(outcomes(await unitsIn(readPo, content))).toEqual([
    'unfinished',
    'unfinished',
    'notTranslatable',
    ['Yes', 'Da'],
  ]);
});

it.each([
  ['msgid "a"\nmsgstr "b', 'no closing quote, on line 4'],
  ['msgid "a"\nmsgstr "b\\"', 'no closing quote, on line 4'],
  ['msgid "a "b" c"\nmsgstr "d"', 'a quote inside a text'],
  ['msgid "C:\\docs"\nmsgstr "b"', 'the unknown escape \\d'],
  ['msgid "a"\nmsgstr "\\304"', 'bytes that are not utf-8'],
  ['msgid "a"', 'a msgid with no msgstr'],
  ['msgid "a"\nmsgstr "b"\nrest', 'no keyword, text or comment'],
  ['msgid "a"\nmsgid_plural "b"\nmsgstr[1] "c"', 'out of order'],
])('skips only the entry %j', async (bad, cause) => {
  const units = await unitsIn(readPo, `${GOOD}${bad}\n\n# Note\n${GOOD}`);
  expect(outcomes(units)).toEqual([['Yes', 'Da'], 'malformed', ['Yes', 'Da']]);
  expect(units[1]).toMatchObject({ line: 3, skip: { detail: expect.stringContaining(cause) } });
});

it.each([
  [`${GOOD}msgid "a"\nmsgstr "b`, /line 3.*cut short/],
  [`${GOOD}msgid "a"\n`, /line 3.*cut short/],
  ['source,target\nYes,Da\n', /line 1.*not a PO file/],
])('refuses %j', async (content, message) => {
  await expect(unitsIn(readPo, content)).rejects.toThrow(message);
});

describe('plural forms', () => {
  const entry = (count: number) =>
    `msgid "one"\nmsgid_plural "many"\n${Array.from({ length: count }, (_, at) => `msgstr[${at}] "f${at}"\n`).join('')}`;
  const CROATIAN =
    'nplurals=3; plural=n%10==1 && n%100!=11 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2;';

  it.each([
    [`Plural-Forms: ${CROATIAN}`, 3, 'f0', 'f2', 1],
    [
      'Plural-Forms: nplurals=4; plural=(n%100==1 ? 1 : n%100==2 ? 2 : n%100==3 || n%100==4 ? 3 : 0);',
      4,
      'f1',
      'f0',
      2,
    ],
    ['Plural-Forms: nplurals=1; plural=0;', 1, 'f0', 'f0', 0],
    ['Language: ar', 6, 'f1', 'f3', 4],
    ['MIME-Version: 1.0', 2, 'f0', 'f1', 0],
  ])('maps them under %s', async (field, count, one, many, leftOut) => {
    expect(outcomes(await unitsIn(readPo, header(field) + entry(count)))).toEqual([
      ['one', one],
      ['many', many],
      ...Array<string>(leftOut).fill('pluralForm'),
    ]);
  });

  it('leaves all out where the rule gives another number of forms', async () => {
    const units = await unitsIn(readPo, header(`Plural-Forms: ${CROATIAN}`) + entry(2));
    expect(outcomes(units)).toEqual(['pluralForm', 'pluralForm']);
  });

  it('gives the two sources once each to a pool', async () => {
    const units = await unitsIn(readPo, header('Language: ar') + entry(6), { shape: 'source' });
    expect(units.map(({ variants }) => variants[0]!.text)).toEqual(['one', 'many']);
  });

  it.each(['process.exit(1)', 'n/0', '(n', 'n ? 1', '7', ''])('takes %j for no rule', (formula) => {
    expect(readPluralRule(`nplurals=2; plural=${formula};`)).toBeUndefined();
  });

  it('knows the rules of languages of every kind', () => {
    const counts = {
      zh: 1,
      de: 2,
      fr: 2,
      is: 2,
      tl: 2,
      hr: 3,
      ru: 3,
      pl: 3,
      cs: 3,
      he: 3,
      ro: 3,
      lt: 3,
      lv: 3,
      sl: 4,
      ga: 5,
      mt: 5,
      ar: 6,
      cy: 6,
    };
    const found = Object.keys(counts).map((language) => [language, pluralRuleFor(language)?.count]);
    expect(Object.fromEntries(found)).toEqual(counts);
  });
});

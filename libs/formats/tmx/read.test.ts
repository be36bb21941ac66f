import { expect, it } from 'vitest';
import { outcomes, unitsIn } from '../../../test/support/exchange.js';
import { rowsIn } from '../../../test/support/rows.js';
import { readTmx } from './read.js';

const tmx = (...units: string[]) =>
  `<tmx version="1.4"><header srclang="en"/><body>\n${units.join('\n')}\n</body></tmx>`;
const tuv = (language: string, text: string, attributes = '') =>
  `<tuv xml:lang="${language}" ${attributes}><seg>${text}</seg></tuv>`;
const tu = (source: string, target: string) => `<tu>${tuv('en', source)}${tuv('hr', target)}</tu>`;

it('reads every language, the source first, with id and notes', async () => {
  const [unit] = await unitsIn(
    readTmx,
    tmx(
      `<tu tuid="7"><note>a</note><note>b</note><tuv lang="hr_HR"><seg>Da</seg></tuv>${tuv('EN-GB', 'Yes')}${tuv('de', 'Ja')}</tu>`,
    ),
  );
  expect(unit).toEqual({
    line: 2,
    id: '7',
    note: 'a\nb',
    variants: [
      { language: 'EN-GB', text: 'Yes' },
      { language: 'hr_HR', text: 'Da' },
      { language: 'de', text: 'Ja' },
    ],
  });
});

it('keeps native code out of the text, and numbers a code the same on both sides', async () => {
  const bold = (text: string) => `<bpt i="9" x="4">&lt;b></bpt>${text}<ept i="9">&lt;/b></ept>`;
  const image = '<ph>&lt;img alt="<sub>Pump</sub>"></ph>';
  const [unit] = await unitsIn(
    readTmx,
    tmx(tu(`${bold('Stop')} it${image}`, `${image}Sad ${bold('stani')}`)),
  );
  const codes = { '<1>': '<b>', '</1>': '</b>', '<2/>': '<img alt="Pump">' };
  expect(unit!.variants).toEqual([
    { language: 'en', text: '<1>Stop</1> it<2/>', codes },
    { language: 'hr', text: '<2/>Sad <1>stani</1>', codes },
  ]);
});

it.each([
  ['Tap <g id="1">Send</g> now<ph>&lt;br/&gt;</ph>.', 'Tap <1>Send</1> now<2/>.'],
  ['<it pos="begin">{</it>a <hi>b</hi><ut>}</ut>', '<1/>a <2>b</2><3/>'],
  ['<bpt i="1"/>a<bpt i="2"/>b<ept i="1"/>c<ept i="2"/>', '<1>a<2/>b</1>c<3/>'],
  ['<ept i="1"/>a<bpt i="1"/>', '<1/>a<2/>'],
  ['Press &lt;1&gt;<ph/>', 'Press <1><2/>'],
  [' Shake\n  well\t\u2028', ' Shake\n  well\t\u2028'],
])('reads %j as %j', async (content, text) => {
  expect(outcomes(await unitsIn(readTmx, tmx(tu(content, 'x'))))).toEqual([[text, 'x']]);
});

it('dates each direction by the last change in its languages, else by its creation', async () => {
  const content = tmx(
    `<tu creationdate="20200131T101500Z">${tuv('en', 'a')}${tuv('hr', 'b')}</tu>`,
    `<tu creationdate="20250101T000000Z">${tuv('en', 'a')}${tuv('hr', 'b', 'changedate="20210203T040506Z"')}` +
      `${tuv('de', 'c', 'changedate="20240101T000000Z"')}</tu>`,
    `<tu changedate="20201301T000000Z">${tuv('en', 'a')}${tuv('hr', 'b')}</tu>`,
  );
  const rows = await rowsIn({ 'a.tmx': content }, { to: 'all' });
  expect(rows.map(({ to, changedAt }) => [to, changedAt])).toEqual([
    ['hr', '2020-01-31T10:15:00.000Z'],
    ['hr', '2021-02-03T04:05:06.000Z'],
    ['de', '2024-01-01T00:00:00.000Z'],
    ['hr', undefined],
  ]);
});

it('skips one bad unit among 500, and names its line and cause', async () => {
  const content = tmx(...Array.from({ length: 500 }, (_, at) => tu(at === 211 ? 'a&#x1F;' : 'a', 'b')));
  const units = await unitsIn(readTmx, content);
  expect(units).toHaveLength(500);
  expect(units.filter(({ skip }) => skip)).toMatchObject([
    {
      line: 213,
      skip: { reason: 'malformed', detail: expect.stringContaining('a character that XML does not allow') },
    },
  ]);
});

it('skips units that lack a part', async () => {
  const content = tmx(
    '<tu/>',
    '<tu><tuv><seg>a</seg></tuv></tu>',
    '<tu><tuv xml:lang="en"/></tu>',
    tu('a', 'b'),
  );
  expect(outcomes(await unitsIn(readTmx, content))).toEqual([
    'malformed',
    'malformed',
    'malformed',
    ['a', 'b'],
  ]);
});

it('refuses another format', async () => {
  await expect(unitsIn(readTmx, '<xliff/>')).rejects.toThrow(/not TMX.*<xliff>.*--format/);
});

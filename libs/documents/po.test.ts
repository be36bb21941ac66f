import { expect, it } from 'vitest';
import { bytesOf } from '../../test/support/exchange.js';
import { memoryFile } from '../formats/input-file.js';
import { openPo } from './po.js';

const header = (...fields: string[]) =>
  `msgid ""\nmsgstr ""\n${fields.map((field) => `"${field}\\n"\n`).join('')}\n`;
const plural = (...forms: string[]) =>
  `msgid "day"\nmsgid_plural "days"\n${forms.map((form, at) => `msgstr[${at}] "${form}"\n`).join('')}`;

async function fill(
  content: string | Uint8Array,
  to = 'hr',
  translate = (text: string) => text.toUpperCase(),
) {
  const document = await openPo(memoryFile('a.po', content), { from: 'en', to });
  return bytesOf(document.write(document.segments.map(({ text }) => translate(text))));
}

it.each(['\n', '\r\n'])('fills only empty entries, and changes nothing else, with %j', async (lineEnd) => {
  const kept = `\uFEFF${header('Language: hr_HR')}#, fuzzy\nmsgid "a"\nmsgstr  "x"\n\n#~ msgid "old"\n#~ msgstr ""\n\n`;
  const before = `${kept}#: a.c:1\n#| msgid "z"\nmsgctxt "k"\nmsgid ""\n"b "\n"\\"c\\"\\nd"\nmsgstr ""\n\n#, c-format\nmsgid "e"\nmsgstr ""`;
  const after =
    `${kept}#: a.c:1\n#, fuzzy\n#| msgid "z"\nmsgctxt "k"\nmsgid ""\n"b "\n"\\"c\\"\\nd"\nmsgstr ""\n"B \\"C\\"\\n"\n"D"\n\n` +
    '#, fuzzy, c-format\nmsgid "e"\nmsgstr "E"';
  expect(String(await fill(before.replaceAll('\n', lineEnd)))).toBe(after.replaceAll('\n', lineEnd));
});

it.each([
  ['ar', 6, ['DAYS', 'DAY', 'DAYS', 'DAYS', 'DAYS', 'DAYS']],
  ['hr', 3, ['DAY', 'DAYS', 'DAYS']],
  ['zh', 1, ['DAYS']],
])('makes a catalogue for %s from a template', async (to, count, forms) => {
  const template = header(
    'Language: ',
    'Content-Type: text/plain; charset=CHARSET',
    'Plural-Forms: nplurals=INTEGER; plural=EXPRESSION;',
  );
  const result = String(await fill(template + plural('', ''), to));
  expect(result.replace(/plural=\(.*\);/, 'RULE')).toBe(
    header(
      `Language: ${to}`,
      'Content-Type: text/plain; charset=UTF-8',
      `Plural-Forms: nplurals=${count}; RULE`,
    ) + `#, fuzzy\n${plural(...forms)}`,
  );
});

it('follows the stated rule, and keeps the forms that are there', async () => {
  const stated = header('Plural-Forms: nplurals=3; plural=n==1 ? 2 : n>4;');
  expect(String(await fill(stated + plural('', 'dana', '')))).toBe(
    `${stated}#, fuzzy\n${plural('DAYS', 'dana', 'DAY')}`,
  );
});

it('keeps the charset, unless it cannot hold a translation', async () => {
  const content = (charset: string, flags: string, text: string) =>
    `${header(`Content-Type: text/plain; charset=${charset}`)}# é\n${flags}msgid "a"\nmsgstr "${text}"\n`;
  const latin = Buffer.from(content('ISO-8859-1', '', ''), 'latin1');
  expect((await fill(latin, 'fr', () => 'été')).toString('latin1')).toBe(
    content('ISO-8859-1', '#, fuzzy\n', 'été'),
  );
  expect(String(await fill(latin, 'fr', () => 'l’œil'))).toBe(content('UTF-8', '#, fuzzy\n', 'l’œil'));
});

it('skips a malformed entry, and fills those round it', async () => {
  const broken = 'msgid "b\nmsgstr ""\n\n';
  const content = (flags: string, text: string) =>
    `${broken}${flags}msgid "a"\nmsgstr "${text}"\n\n`.repeat(2);
  expect(String(await fill(content('', '')))).toBe(content('#, fuzzy\n', 'A'));
  expect((await openPo(memoryFile('a.po', content('', '')), { from: 'en', to: 'hr' })).skipped).toEqual(
    [1, 7].map((line) => ({ line, fault: `a text with no closing quote, on line ${line}` })),
  );
});

it.each([
  [header('Language: pt_PT'), 'pt-BR', /into pt_PT, but this direction is from en into pt-BR/],
  [
    'msgid ""\nmsgstr ""\n"Language: de\\n"\n"X\n\nmsgid "a"\nmsgstr ""\n',
    'hr',
    /a.po, line 1: the header has a text with no closing quote/,
  ],
  [plural('', ''), 'tlh', /Add a Plural-Forms header/],
])('refuses %j for %s', async (content, to, message) => {
  await expect(fill(content, to)).rejects.toThrow(message);
});

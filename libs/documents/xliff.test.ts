import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { bytesOf, outcomes, unitsIn } from '../../test/support/exchange.js';
import { memoryFile } from '../formats/input-file.js';
import { readXliff } from '../formats/xliff/read.js';
import { openXliff } from './xliff.js';

const MACHINE = 'state="needs-review-translation" state-qualifier="mt-suggestion"';
const file = (body: string, to = 'hr') =>
  `<file source-language="en-GB" target-language="${to}"><body>${body}</body></file>`;
const xliff = (body: string) => `<xliff version="1.2">${file(body)}</xliff>`;
const unit = (inner: string, attributes = '') => `<trans-unit id="1"${attributes}>${inner}</trans-unit>`;
const mark = (mid: number, text: string) => `<mrk mtype="seg" mid="${mid}">${text}</mrk>`;

async function fillBytes(content: string | Uint8Array, translate = (text: string) => text.toUpperCase()) {
  const document = await openXliff(memoryFile('a.xlf', content), { from: 'en', to: 'hr' });
  return bytesOf(document.write(document.segments.map(({ text }) => translate(text))));
}
const fill = async (content: string, translate?: (text: string) => string) =>
  String(await fillBytes(content, translate));

describe('XLIFF 1', () => {
  it.each([
    [
      '\r\n  <source>a</source><!-- c -->',
      `\r\n  <source>a</source>\r\n  <target ${MACHINE}>A</target><!-- c -->`,
    ],
    ["<source>a</source><target  k='>' />", `<source>a</source><target  k='>' ${MACHINE}>A</target>`],
    ['<source>a</source><target state="new">a</target>', `<source>a</source><target ${MACHINE}>A</target>`],
    ['<source>a</source><target>a</target>', `<source>a</source><target ${MACHINE}>A</target>`],
    [
      '<x:source xml:lang="en">a\n  b &amp; c</x:source>',
      `<x:source xml:lang="en">a\n  b &amp; c</x:source><x:target xml:lang="hr" ${MACHINE}>A B &amp; C</x:target>`,
    ],
    [
      `<source/><seg-source><g id="1">${mark(1, 'a')} ${mark(2, 'b')}</g></seg-source>`,
      `<source/><seg-source><g id="1">${mark(1, 'a')} ${mark(2, 'b')}</g></seg-source>` +
        `<target ${MACHINE}><g id="1">${mark(1, 'A')} ${mark(2, 'B')}</g></target>`,
    ],
    [
      `<source/><seg-source>${mark(1, 'a')} ${mark(2, 'b')} ${mark(3, 'c')}</seg-source><target>${mark(2, 'x')}</target>`,
      `<source/><seg-source>${mark(1, 'a')} ${mark(2, 'b')} ${mark(3, 'c')}</seg-source>` +
        `<target ${MACHINE}>${mark(1, 'A')} ${mark(2, 'x')} ${mark(3, 'C')}</target>`,
    ],
  ])('fills %j', async (before, after) => {
    expect(await fill(xliff(unit(before)))).toBe(xliff(unit(after)));
  });

  it('leaves what is translated, drafted, locked or not to be translated', async () => {
    const content = xliff(
      unit('<source>a</source><target>x</target>') +
        unit('<source>ok</source><target>ok</target>') +
        unit('<source>a</source><target state="needs-translation">draft</target>') +
        unit('<source>a</source><target state="final"/>') +
        unit('<source>a</source>', ' mq:locked="locked"') +
        `<group translate="no">${unit('<source>a</source>')}</group>`,
    );
    expect(await fill(content)).toBe(content);
  });

  it('repeats the inline elements of the source where the translation puts them', async () => {
    const [bold, code] = ["<g id='1' ctype='bold'>", '<ph id="2">&lt;img alt="<sub>x</sub>"></ph>'];
    const kept = '<mrk mtype="protected">AcmeDesk</mrk>';
    const result = await fill(
      xliff(unit(`<source>${bold}Open</g> ${kept}${code} &lt;1></source>`)),
      (text) => {
        expect(text).toBe('<2>Open</2> <3/><4/> <1>');
        return '<1> <4/><3/> <2>otvori</2>';
      },
    );
    expect(result).toContain(`>&lt;1&gt; ${code}${kept} ${bold}otvori</g></target>`);
  });

  it.each([
    unit('<source>a &#x1F; b</source>'),
    unit('<source>R&D</source>'),
    unit('<source>a < b</source>'),
    unit('<source>a <g id="1">b</source>'),
    unit('<source>a</g></source>'),
    unit('<source>a</source>', ' resname=x'),
    '<trans-unit id="1"><source>a</source>',
    '<source>a</source></trans-unit>',
  ])('skips %s, and fills the units round it', async (broken) => {
    const content = (target: string) =>
      xliff([1, 2].map(() => unit(`<source>é</source>${target}`)).join(`\n${broken}\n`));
    expect(await fill(content(''))).toBe(content(`<target ${MACHINE}>É</target>`));
    const { skipped } = await openXliff(memoryFile('a.xlf', content('')), { from: 'en', to: 'hr' });
    expect(skipped).toEqual([{ line: 2, fault: expect.stringContaining('on line') }]);
  });

  it('marks a memoQ unit', async () => {
    const result = await fill(xliff(unit('<source>a</source><target></target>', ' mq:status="NotStarted"')));
    expect(result).toContain('<trans-unit id="1" mq:status="MachineTranslated">');
  });

  it('fills only the files of its direction, and refuses a document with none', async () => {
    const german = file(unit('<source>a</source>'), 'de');
    const result = await fill(`<xliff>${german}${file(unit('<source>b</source>'), 'hr_HR')}</xliff>`);
    expect([result.includes(german), result.includes('>B</target>')]).toEqual([true, true]);
    await expect(fill(`<xliff>${german}</xliff>`)).rejects.toThrow(
      /from en-GB into de, but .* from en into hr/,
    );
  });
});

it('fills the open segments of an SDLXLIFF unit, and marks only those', async () => {
  const content = (target: string, first: string) =>
    xliff(
      unit(
        `<source/><seg-source>${mark(1, 'a')} ${mark(2, 'b')} ${mark(3, 'c')}</seg-source>` +
          `<target>${target} ${mark(2, 'x')} <mrk mtype="seg" mid="3"/></target><sdl:seg-defs><sdl:seg id="1"${first} />` +
          '<sdl:seg id="2" conf="Translated"/><sdl:seg id="3" locked="true"/></sdl:seg-defs>',
      ),
    );
  expect(await fill(content('<mrk mtype="seg" mid="1" />', ' percent="0"'))).toBe(
    content(mark(1, 'A'), ' conf="Draft" origin="mt" origin-system="Attune"'),
  );
});

it('fills XLIFF 2, keeping pinned codes in order and protected spans whole', async () => {
  const [one, two] = ['<ph id="1" canReorder="firstNo"/>', '<ph id="2" canReorder="no"/>'];
  const kept = '<sm id="m" translate="no"/>acme<em startRef="m"/>';
  const content = (language: string, state: string, target: string) =>
    `<xliff version="2.0" srcLang="en"${language}><file id="f"><unit id="u">` +
    `<segment${state}><source>${one}a${two}${kept}</source>${target}</segment></unit></file></xliff>`;
  expect(await fill(content('', '', ''), () => '<2/>b\x07<1/><3/>')).toBe(
    content(
      ' trgLang="hr"',
      ' state="initial" subState="attune:machine-translated"',
      `<target>${one}b<cp hex="0007"/>${two}${kept}</target>`,
    ),
  );
});

it('keeps the encoding, and spells what that lacks', async () => {
  const [before, after] = ['', `<target ${MACHINE}>é&#269;&#8217;</target>`].map(
    (target) => `<?xml version="1.0" encoding="ISO-8859-1"?>${xliff(unit(`<source>ü</source>${target}`))}`,
  );
  expect((await fillBytes(Buffer.from(before!, 'latin1'), () => 'éč’')).toString('latin1')).toBe(after);
  const wide = (target: string) =>
    Buffer.from(`\uFEFF${xliff(unit(`<source>č</source>${target}`))}`, 'utf16le').swap16();
  expect(await fillBytes(wide(''))).toEqual(wide(`<target ${MACHINE}>Č</target>`));
});

it('writes any translation as text, which is then not taken for a finished pair', async () => {
  const part = fc.constantFrom(
    '<',
    '&',
    ']]>',
    '</target>',
    '\r',
    '\n',
    '\x01',
    '\uD800',
    '$&',
    '😀',
    '<9/>',
  );
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: part, minLength: 1 }), async (translation) => {
      const result = await fill(
        `\r\n${xliff(unit('<source>a</source>', ' xml:space="preserve"'))}`,
        () => translation,
      );
      const units = await unitsIn(readXliff, result);
      expect([outcomes(units), units[0]!.variants[1]!.text]).toEqual([['unfinished'], translation]);
    }),
    { seed: 2, numRuns: 100 },
  );
});

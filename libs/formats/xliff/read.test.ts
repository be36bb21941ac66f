import { describe, expect, it } from 'vitest';
import { outcomes, unitsIn } from '../../../test/support/exchange.js';
import { readXliff } from './read.js';

const file = (body: string, to = 'hr', header = '') =>
  `<file source-language="en" target-language="${to}"><header>${header}</header><body>${body}</body></file>`;
const read = (...files: string[]) => unitsIn(readXliff, `<xliff version="1.2">${files.join('')}</xliff>`);
const read2 = (body: string) =>
  unitsIn(readXliff, `<xliff version="2.1" srcLang="en" trgLang="hr"><file id="f">${body}</file></xliff>`);
const unit = (unitAttributes: string, targetAttributes: string) =>
  `<trans-unit id="1" ${unitAttributes}><source>Basket</source><target ${targetAttributes}>Košara</target></trans-unit>`;
const PAIR = ['Basket', 'Košara'];

describe('XLIFF 1', () => {
  it.each([
    ['', '', PAIR],
    ['', 'state="final"', PAIR],
    ['approved="yes"', 'state="new"', PAIR],
    ['', 'state="translated" state-qualifier="leveraged-mt"', PAIR],
    ['mq:status="ManuallyConfirmed" mq:locked="locked"', '', PAIR],
    ['', 'state="new"', 'unfinished'],
    ['', 'state="needs-review-translation"', 'unfinished'],
    ['', 'state-qualifier="fuzzy-match"', 'unfinished'],
    ['mq:status="PartiallyEdited"', '', 'unfinished'],
    ['m:confirmed="0"', '', 'unfinished'],
    ['translate="no"', '', 'notTranslatable'],
  ])('takes a unit with %j and a target with %j as %j', async (ofUnit, ofTarget, outcome) => {
    expect(outcomes(await read(file(unit(ofUnit, ofTarget))))).toEqual([outcome]);
  });

  it('lets a unit override the translate="no" of its group', async () => {
    const group = `<group translate="no">${unit('', '')}${unit('translate="yes"', '')}</group>`;
    expect(outcomes(await read(file(group)))).toEqual(['notTranslatable', PAIR]);
  });

  it('takes no alt-trans as a translation, and leaves the source of an untranslated unit usable', async () => {
    const [found] = await read(
      file(
        '<trans-unit id="1"><source>Basket</source><alt-trans><target>Koš</target></alt-trans></trans-unit>',
      ),
    );
    expect([found!.skip, found!.variants]).toEqual([
      undefined,
      [
        { language: 'en', text: 'Basket' },
        { language: 'hr', text: '', skip: { reason: 'unfinished', detail: 'it has no translation' } },
      ],
    ]);
  });

  it('gives each file its own languages', async () => {
    const units = await read(file(unit('', ''), 'pt-BR'), file(unit('', ''), 'pt-PT'));
    expect(units.map(({ variants }) => variants[1]!.language)).toEqual(['pt-BR', 'pt-PT']);
  });

  it('takes indents for layout unless space is preserved', async () => {
    const wrapped = (space: string) =>
      `<trans-unit id="1" ${space}><source>\n  Turn it\n  off\n </source><target>a\nb</target></trans-unit>`;
    expect(outcomes(await read(file(wrapped('') + wrapped('xml:space="preserve"'))))).toEqual([
      ['Turn it off', 'a\nb'],
      ['\n  Turn it\n  off\n ', 'a\nb'],
    ]);
  });
});

it('pairs the segments of SDLXLIFF by mid, each with its own status, date and codes', async () => {
  const mark = (mid: number, text: string) => `<mrk mtype="seg" mid="${mid}">${text}</mrk>`;
  const units = await read(
    file(
      `<trans-unit id="u"><source/><seg-source>${mark(1, 'One.')} ${mark(2, '<g id="5">Two.</g>')} ${mark(3, 'Three.')}</seg-source>` +
        `<target>${mark(3, 'Tri.')}${mark(2, '<g id="5"><mrk mtype="x-sdl-deleted">Pet</mrk>Dva.</g>')}${mark(1, '')}</target>` +
        '<sdl:seg-defs><sdl:seg id="1"/><sdl:seg id="2" conf="Translated"><sdl:value key="modified_on">08/13/2020 05:44:38</sdl:value></sdl:seg>' +
        '<sdl:seg id="3" conf="Draft"/></sdl:seg-defs></trans-unit>',
      'hr',
      '<tag-defs><tag id="5"><bpt>&lt;b></bpt><ept>&lt;/b></ept></tag></tag-defs>',
    ),
  );
  expect(outcomes(units)).toEqual(['unfinished', ['<1>Two.</1>', '<1>Dva.</1>'], 'unfinished']);
  expect(units[1]).toMatchObject({ id: 'u/2', changedAt: '2020-08-13T05:44:38.000Z' });
  expect(units[1]!.variants[1]!.codes).toEqual({ '<1>': '<b>', '</1>': '</b>' });
});

describe('XLIFF 2', () => {
  it('takes native code from originalData, and drops annotations', async () => {
    const [found] = await read2(
      '<unit id="u"><originalData><data id="a">[b]</data><data id="z">[/b]</data></originalData><segment>' +
        '<source><pc id="p" dataRefStart="a" dataRefEnd="z"><mrk id="m">Go</mrk></pc><cp hex="0007"/></source>' +
        '<target><sm id="n"/><sc id="p" dataRef="a"/>Idi<ec startRef="p" dataRef="z"/><em startRef="n"/></target></segment></unit>',
    );
    const codes = { '<1>': '[b]', '</1>': '[/b]' };
    expect(found!.variants).toEqual([
      { language: 'en', text: '<1>Go</1>\x07', codes },
      { language: 'hr', text: '<1>Idi</1>', codes },
    ]);
  });

  it('takes neither matches, ignorables nor initial targets as pairs', async () => {
    const pair = '<source>Basket</source><target>Košara</target>';
    const units = await read2(
      `<unit id="u"><mtc:matches><mtc:match>${pair}</mtc:match></mtc:matches><segment state="initial">${pair}</segment>` +
        `<ignorable>${pair}</ignorable><segment id="s">${pair}</segment></unit>`,
    );
    expect([outcomes(units), units.map(({ id }) => id)]).toEqual([
      ['unfinished', PAIR],
      ['u/1', 'u/s'],
    ]);
  });
});

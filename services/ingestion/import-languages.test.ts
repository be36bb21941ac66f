import { describe, expect, it } from 'vitest';
import { madeUpPairs } from '../../test/support/fake-compute.js';
import { TestApp, type TestFile } from '../../test/support/test-app.js';
import { tmx, type TestUnit } from '../../test/support/tmx.js';
import { ImportLanguages } from './import-languages.js';

const UNNAMED = { from: undefined, to: undefined };
const memory = (...units: TestUnit[]): TestFile => ({
  name: 'memory.tmx',
  role: 'pairs',
  content: tmx(units),
});
const multilingual = memory(
  { en: 'Screen', de: 'Bildschirm', 'pt-BR': 'Tela', 'pt-PT': 'Ecrã' },
  { en: 'File', 'pt-BR': 'Arquivo', 'pt-PT': 'Ficheiro', fr: 'File' },
);
const directionsOf = (list: string) =>
  list
    .split(' ')
    .filter(Boolean)
    .map((pair) => ({ from: pair.split('>')[0]!, to: pair.split('>')[1]! }));

describe("the directions of a file's spellings", () => {
  const settle = (existing: string, spellings: string, to?: string[]) =>
    new ImportLanguages({ domain: 'd', to }, directionsOf(existing)).settle(
      directionsOf(spellings).map((spelling, index) => ({ ...spelling, files: new Set([`${index}.tmx`]) })),
    );

  it.each([
    ['en>de', 'en-US>de-DE', 'en>de'],
    ['en-US>de-DE', 'en>de', 'en-US>de-DE'],
    ['', 'en-US>de-DE en>de', 'en>de en>de'],
    ['en>pt', 'en>pt-BR en>pt-PT', 'en>pt-BR en>pt-PT'],
    ['en>pt-BR', 'en>pt-PT', 'en>pt-PT'],
    ['en>pt en>pt-BR', 'en-GB>pt-BR', 'en>pt-BR'],
    ['en>sr', 'en>sr-Latn', 'en>sr-Latn'],
    ['en>zh', 'en>zh-TW', 'en>zh-TW'],
  ])('beside %j, %j go to %j', (existing, spellings, expected) => {
    expect(settle(existing, spellings)).toEqual(directionsOf(expected));
  });

  it('include a region that the user names', () => {
    expect(settle('en>fr', 'en>fr-CA', ['fr-CA'])).toEqual(directionsOf('en>fr-CA'));
  });

  it('are not guessed', () => {
    expect(() => settle('en>pt-BR en>pt-PT', 'en>pt')).toThrow(/en to pt-BR, en to pt-PT\. Choose/);
    expect(() => settle('en>pt-BR en>pt-PT', '', ['pt'])).toThrow(/fits several directions/);
  });
});

describe('an import into several directions', () => {
  it('fills all that have a usable row, and its counts add up', async () => {
    const app = await TestApp.start();
    const names: TestFile = { name: 'names.txt', role: 'do-not-translate', content: 'PowerDesk\n' };
    const result = await app.importFiles([names, multilingual], { to: 'all' });
    expect(result.directions).toMatchObject([
      { to: 'de', model: 'google-t5/t5-small', read: 3, kept: 2, dropped: { untranslated: 1 } },
      { to: 'pt-BR', model: null, read: 3, kept: 3, unchecked: { pairs: 2 } },
      { to: 'pt-PT', model: null, read: 3, kept: 3, totals: { 'do-not-translate': 1 } },
    ]);
    expect(result).toMatchObject({
      read: 9,
      kept: 8,
      files: [
        { read: 6, kept: 5 },
        { read: 3, kept: 3 },
      ],
    });
    expect(await app.exportRows('memory', { to: 'pt_pt' })).toMatchObject([
      { target: 'Ecrã' },
      { target: 'Ficheiro' },
    ]);
  });

  it('counts a unit that lacks one of the named languages', async () => {
    const app = await TestApp.start();
    const { directions } = await app.importFiles([multilingual], { to: 'ger,pt-BR' });
    expect(directions.map(({ to, kept, dropped }) => [to, kept, dropped])).toEqual([
      ['de', 1, { otherLanguages: 1 }],
      ['pt-BR', 2, {}],
    ]);
  });

  it.each([
    [{ to: 'de,fr' }, /Nothing of memory\.tmx is left for fr/],
    [{ to: ['de', 'pt-BR'], model: 'google-t5/t5-small' }, /cannot translate en to pt-BR/],
    [{ to: 'all', forTraining: true }, /no default model for en to pt-BR/],
    [{ to: undefined }, /several target languages/],
  ])('stores none of them for %j', async (request, message) => {
    const app = await TestApp.start();
    await expect(app.importFiles([multilingual], request)).rejects.toThrow(message);
    await expect(app.api.get('/v1/corpora', { domain: 'pumps' })).rejects.toThrow(/no domain named pumps/);
  });
});

describe('languages that the request leaves out', () => {
  it('come from the file, then from the direction', async () => {
    const app = await TestApp.start();
    const glossary: TestFile = { name: 'terms.tsv', role: 'glossary', content: 'pump\tPumpe\n' };
    const first = await app.importFiles([glossary, memory({ 'en-US': 'Off', 'de-DE': 'Aus' })], UNNAMED);
    expect(first).toMatchObject({ from: 'en-US', to: 'de-DE', kept: 2 });
    await app.importFiles([memory({ de: 'Ein', fr: 'Marche', en: 'On' })], UNNAMED);
    await app.import({ pairs: 'Up\tAuf\n' });
    expect((await app.exportRows('memory', { to: 'de' })).map(({ target }) => target)).toEqual([
      'Aus',
      'Ein',
      'Auf',
    ]);
  });

  it('are asked for where a domain has several directions and the file names none', async () => {
    const app = await TestApp.start();
    await app.importFiles([multilingual], { to: 'all' });
    await expect(app.import({ pairs: 'Up\tAuf\n' }, UNNAMED)).rejects.toThrow(
      /pairs\.tsv .*en to de, en to pt-BR/,
    );
    const files = [
      memory({ 'en-GB': 'Off', 'de-DE': 'Aus' }),
      { ...memory({ en: 'Off', de: 'Aus' }), name: 'b.tmx' },
    ];
    expect(await app.importFiles(files, UNNAMED)).toMatchObject({
      from: 'en',
      to: 'de',
      kept: 1,
      dropped: { duplicate: 1 },
    });
  });
});

it('gives a direction its base model when one is named later', async () => {
  const app = await TestApp.start();
  const [pairs, direction] = [madeUpPairs(100, 1), { from: 'fi', to: 'sv' }];
  expect(await app.import({ pairs }, direction)).toMatchObject({ model: null, kept: 100 });
  await expect(app.train()).rejects.toThrow(/no base model/);
  expect(await app.import({ pairs }, { ...direction, model: 'acme/other' })).toMatchObject({
    model: 'acme/other',
  });
  expect(await app.train()).toMatchObject({ version: 1 });
});

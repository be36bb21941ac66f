import { describe, expect, it } from 'vitest';
import type { CorpusView } from '../../libs/contracts/corpora.js';
import type { Role } from '../../libs/contracts/roles.js';
import { madeUpPairs } from '../../test/support/fake-compute.js';
import { TestApp } from '../../test/support/test-app.js';
import { tmx, type TestUnit } from '../../test/support/tmx.js';

const importUnits = (app: TestApp, units: TestUnit[], role: Role = 'pairs') =>
  app.importFiles([{ name: 'memory.tmx', role, content: tmx(units) }]);

/** The memory's pair that the engine is told to prefer for `text`. */
async function served(app: TestApp, text: string): Promise<string | undefined> {
  await app.translate({ domain: 'pumps', text: [text] });
  return app.compute.translations.at(-1)!.guides?.[0]?.matches[0]?.target;
}

describe('the memory', () => {
  const [x, y] = [
    { en: 'Open the lid', de: 'Deckel öffnen' },
    { en: 'Open the lid', de: 'Klappe öffnen' },
  ];

  it('goes by the newest copy of a pair, within a file and across imports', async () => {
    const app = await TestApp.start();
    const first = [
      { ...x, date: '2020' },
      { ...y, date: '2021' },
      { ...x, date: '2022' },
    ];
    expect(await importUnits(app, first)).toMatchObject({ kept: 2, dropped: { duplicate: 1 } });
    expect(await served(app, x.en)).toBe(x.de);
    expect(await importUnits(app, [{ ...y, date: '2023' }])).toMatchObject({
      dropped: { alreadyImported: 1 },
    });
    expect(await served(app, x.en)).toBe(y.de);
    await importUnits(app, [{ ...y, date: '2019' }]);
    expect(await served(app, x.en)).toBe(y.de);
  });

  it('is not changed by the same undated file again, but by another one', async () => {
    const app = await TestApp.start();
    for (const unit of [x, y, x]) await importUnits(app, [unit]);
    expect(await served(app, x.en)).toBe(y.de);
    await importUnits(app, [x, { en: 'Off', de: 'Aus' }]);
    expect(await served(app, x.en)).toBe(x.de);
  });

  it("takes a near-copy of a segment that was held out, but none of the user's own test set", async () => {
    const app = await TestApp.start();
    await app.import({ pairs: madeUpPairs(100, 1) });
    const [heldOut] = await app.export('test');
    const [trained] = await app.export('pairs');
    const [own] = madeUpPairs(1, 2);
    expect(await served(app, trained!.source)).toBe(trained!.target);
    await app.import({ test: [own!, trained!] });
    const pairs = [{ source: `${heldOut!.source}!`, target: `${heldOut!.target}!` }, own!];
    expect(await app.import({ pairs })).toMatchObject({
      kept: 0,
      dropped: { heldOut: 2 },
      totals: { pairs: 59 },
    });
    expect(await served(app, pairs[0]!.source)).toBe(pairs[0]!.target);
    expect([await served(app, own!.source), await served(app, trained!.source)]).toEqual([
      undefined,
      undefined,
    ]);
    await app.import({ pairs });
    expect(await app.exportRows('dropped')).toMatchObject([{ reason: 'heldOut' }, { reason: 'heldOut' }]);
    expect(await app.export('memory')).toHaveLength(102);
  });

  it('puts a file of corrections above newer pairs, and trains on them in place of what they correct', async () => {
    const app = await TestApp.start();
    await importUnits(app, [x]);
    await importUnits(
      app,
      [
        { ...x, de: 'Hut öffnen', date: '2019' },
        { ...y, date: '2020' },
      ],
      'corrections',
    );
    expect(await served(app, x.en)).toBe(y.de);
    expect(await app.export('pairs')).toEqual([{ source: y.en, target: y.de }]);
    expect(await app.export('corrections')).toHaveLength(2);
  });

  it('does not train on a pair that comes after the correction of its source, however it is spaced', async () => {
    const app = await TestApp.start();
    await importUnits(app, [y], 'corrections');
    await importUnits(app, [{ ...x, en: 'Open  the lid ' }]);
    expect(await app.export('pairs')).toEqual([{ source: y.en, target: y.de }]);
    expect(await app.export('memory')).toHaveLength(2);
  });
});

describe('text in one language', () => {
  it('stays clear of the held-out segments, whichever comes first', async () => {
    const app = await TestApp.start();
    const pairs = madeUpPairs(100, 1);
    const lines = (side: 'source' | 'target') => pairs.map((pair) => `${pair[side]}\n`).join('');
    const files = [
      { name: 'pool.txt', role: 'pool', content: lines('source') },
      { name: 'text.txt', role: 'target-text', content: lines('target') },
    ] as const;
    const totals = { pairs: 60, validation: 10, test: 30, pool: 60, 'target-text': 60 };
    await app.importFiles([...files]);
    expect(await app.import({ pairs })).toMatchObject({ withheld: 80, totals });
    await app.import({ pairs }, { domain: 'second' });
    expect(await app.importFiles([...files], { domain: 'second' })).toMatchObject({
      dropped: { heldOut: 80 },
      totals,
    });
    const trained = await app.export('pairs');
    expect(await app.export('pool')).toEqual(trained.map(({ source }) => ({ source, target: '' })));
    expect(await app.export('target-text', 'second')).toEqual(
      trained.map(({ target }) => ({ source: '', target })),
    );
  });
});

describe('a glossary', () => {
  const termsOf = async (app: TestApp) =>
    (await app.exportRows('glossary')).map(({ source, target, status }) =>
      [source, target, status].join(' '),
    );
  const table = (...rows: string[]) => ['en\tde\tstatus', ...rows].join('\n');

  it('takes new statuses and targets from a later file, and lists the targets that it retires', async () => {
    const app = await TestApp.start();
    await app.import({
      glossary: table('lid \tDeckel\t', 'lid\tHut\tforbidden', 'pump\tPumpe\t', 'tank\tTank\t', '5G\t5G\t'),
    });
    const second = table('lid\tKlappe\t', 'pump\tPumpe\tadmitted', 'tank\tTank\t');
    expect(await app.import({ glossary: second })).toMatchObject({
      kept: 2,
      dropped: { alreadyImported: 1 },
      retired: 1,
    });
    expect(await termsOf(app)).toEqual([
      'lid Hut forbidden',
      'tank Tank preferred',
      '5G 5G preferred',
      'lid Klappe preferred',
      'pump Pumpe admitted',
    ]);
    expect(await app.exportRows('dropped')).toContainEqual(
      expect.objectContaining({ target: 'Deckel', reason: 'retired' }),
    );
    await app.translate({ domain: 'pumps', text: ['Open the lid'] });
    expect(app.compute.translations.at(-1)!.guides![0]!.terms.map(({ target }) => target)).toEqual([
      'Hut',
      'Klappe',
    ]);

    await app.api.post('/v1/glossary', { domain: 'pumps', terms: [{ source: 'lid', target: 'Haube' }] });
    expect(await app.import({ glossary: second })).toMatchObject({ kept: 0, retired: 0 });
  });

  it('is held against the pairs', async () => {
    const app = await TestApp.start();
    const pairs = ['Open', 'Close', 'Clean', 'Lift']
      .map((verb) => `${verb} the lid\tDie Klappe, ${verb}\n`)
      .join('');
    expect((await app.import({ pairs })).contradictions).toBeUndefined();
    const { contradictions } = await app.import({ glossary: 'lid\tDeckel\n' });
    expect(contradictions!.contradicted).toMatchObject([{ source: 'lid' }]);
  });
});

describe('corpora', () => {
  it('list the rows that came again only for the latest edition of a memory', async () => {
    const app = await TestApp.start();
    for (const size of [3, 4, 5]) await app.import({ general: madeUpPairs(size, 1) });
    expect((await app.exportRows('dropped')).map(({ line }) => line)).toEqual([1, 2, 3, 4]);
  });

  it('are one for each file, or for two line-aligned ones, however often they come', async () => {
    const app = await TestApp.start();
    const files = (last: string) =>
      [
        { name: 'text.de', role: 'pairs', content: `Aus\nAus\n${last}\n` },
        { name: 'text.en', role: 'pairs', content: 'Off\nOff\nOn\n' },
        { name: 'names.txt', role: 'do-not-translate', content: 'PowerDesk\n' },
      ] as const;
    for (const last of ['Ein', 'Ein', 'An']) await app.importFiles([...files(last)]);
    const corpora = await app.api.get<CorpusView[]>('/v1/corpora', { domain: 'pumps' });
    expect(corpora.map(({ name, role, rows, dropped }) => [name, role, rows, dropped])).toEqual(
      expect.arrayContaining([
        ['text.de + text.en', 'pairs', 2, 1],
        ['names.txt', 'do-not-translate', 1, 0],
        ['text.de + text.en', 'pairs', 1, 2],
      ]),
    );
    expect(corpora).toHaveLength(3);
  });
});

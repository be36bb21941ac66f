import { join } from 'node:path';
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import type { ImportBody } from '../libs/contracts/corpora.js';
import { orderRowId, type OrderBody } from '../libs/contracts/orders.js';
import { workbookOf } from '../libs/formats/xlsx/write.js';
import type { Pair } from '../libs/foundation/pairs.js';
import type { OrderRow } from '../libs/store/order-repository.js';
import { Store } from '../libs/store/store.js';
import { madeUpPairs } from './support/fake-compute.js';
import { TestApp } from './support/test-app.js';

type Line = Pair & { id?: string };
type Ordered = OrderRow & Required<Line>;

const POOL = madeUpPairs(200, 1).map(({ source }) => source);
const MICROS = { word: 120_000, postEditedWord: 80_000 };

/** A domain with a pool and one order, whose rows carry their right translations. */
async function ordered(request: Partial<OrderBody> = {}, pool = POOL) {
  const app = await TestApp.start();
  await app.import({ pool: pool.join('\n') });
  const store = await Store.openSqlite(join(app.home, 'attune.db'));
  onTestFinished(() => store.close());
  const place = async (more: Partial<OrderBody>) => {
    const { id } = await app.select({ segments: 60, rounds: 1, strategy: 'random', ...more });
    const rows = (await store.orders.rows(id)).map((row): Ordered => ({
      ...row,
      id: orderRowId(id, row.number),
      target: row.source.toUpperCase(),
    }));
    const inSet = (split: string) => rows.filter((row) => row.split === split);
    return { id, rows, picks: inSet('pairs'), tests: inSet('test'), validation: inSet('validation') };
  };
  const importFile = (name: string, content: string | Buffer, more: Partial<ImportBody> = {}, to = app) =>
    to.importFiles([{ name, role: 'pairs', content }], { from: undefined, to: undefined, ...more });
  const deliver = (lines: readonly Line[], more: Partial<ImportBody> = {}, to = app) =>
    importFile('back.csv', csv(lines), more, to);
  const spent = async () => {
    const [direction] = await store.directions.list({ domain: 'pumps' });
    return store.ledger.spentMicros(direction!.domainId, 'words');
  };
  return { app, store, place, importFile, deliver, spent, ...(await place(request)) };
}

function csv(lines: readonly Line[]): string {
  const rows = lines.map(({ id = '', source, target }) => `${id},"${source}","${target}"\n`);
  return `id,source,target\n${rows.join('')}`;
}

const sorted = (pairs: readonly Pair[]) => pairs.map(({ source, target }) => `${source}\t${target}`).sort();
const priceOf = (rows: readonly Ordered[]) => rows.length * 8 * MICROS.word;
const withoutId = ({ source, target }: Pair): Line => ({ source, target });
const nearCopy = ({ source, target }: Pair): Line => ({ source: `${source}!`, target: `${target}!` });
const asDraft = (row: Ordered): Line => ({ ...row, target: row.draft ?? '' });

describe('an order that comes back', () => {
  const capitals = (_: string, before: string, source: string, between: string) =>
    before + source + between + source.toUpperCase();
  const fillers: Record<string, (file: string) => string> = {
    xlf: (file) =>
      file.replaceAll(
        /(<source>)(.*)(<\/source>)/g,
        (...all: [string, string, string, string]) => `${all[0]}<target>${all[2].toUpperCase()}</target>`,
      ),
    tmx: (file) => file.replaceAll(/(<seg>)(.+)(<\/seg><\/tuv>\s+<tuv xml:lang="de"><seg>)/g, capitals),
    po: (file) => file.replaceAll(/(msgid ")(.+)("\nmsgstr ")/g, capitals),
    csv: (file) => file.replaceAll(/^(order-[\w-]+,)([^,]+)(,)/gm, capitals),
    tsv: (file) => file.replaceAll(/^(order-[\w-]+\t)([^\t]+)(\t)/gm, capitals),
  };

  it.each(Object.keys(fillers))(
    'as .%s fills the sets it was ordered for, and is booked once',
    async (ending) => {
      const { app, id, rows, picks, tests, validation, importFile, spent } = await ordered();
      const name = `order.${ending}`;
      const blank = await app.orderFile(id, name);
      await expect(importFile(name, blank)).rejects.toThrow(/an order with no finished translation/);
      const filled = fillers[ending]!(String(blank));
      expect(await importFile(name, filled)).toMatchObject({
        kept: 60,
        withheld: 0,
        orders: [{ id, delivered: 60, words: 480, micros: priceOf(rows), outstanding: 0, postEdit: null }],
      });
      expect(await importFile(name, filled)).toMatchObject({
        kept: 0,
        orders: [{ delivered: 0, corrected: 0 }],
      });
      expect(sorted(await app.export('pairs'))).toEqual(sorted(picks));
      expect(sorted(await app.export('test'))).toEqual(sorted(tests));
      expect(sorted(await app.export('validation'))).toEqual(sorted(validation));
      expect(await spent()).toBe(priceOf(rows));
      expect(await app.orders()).toMatchObject([{ state: 'complete' }]);
    },
  );

  it('as a workbook with its columns moved, or as two aligned files, is enough to train on', async () => {
    const { app, id, rows, importFile, spent } = await ordered();
    await expect(importFile('order.xlsx', await app.orderFile(id, 'order.xlsx'))).rejects.toThrow(/60 empty/);
    const cells = rows.slice(0, 30).map((row, index) => [row.target, `${index}`, row.source]);
    await importFile(
      'order.xlsx',
      await buffer(workbookOf(Readable.from([[['target （de）', 'id', 'source (en)'], ...cells]]))),
    );
    const sources = String(await app.orderFile(id, 'order.txt', { outstanding: 'true' }));
    await app.importFiles([
      { name: 'order.txt', role: 'pairs', content: sources },
      { name: 'done.txt', role: 'pairs', content: sources.toUpperCase() },
    ]);
    expect(await spent()).toBe(priceOf(rows));
    expect(await app.train()).toMatchObject({ version: 1 });
  });

  it('gives the same sets and the same bill in any parts, in any order, with or without ids', async () => {
    const part = fc.record({
      at: fc.array(fc.nat(29), { minLength: 1, maxLength: 25 }),
      hasIds: fc.boolean(),
    });
    const property = fc.asyncProperty(fc.array(part, { minLength: 1, maxLength: 3 }), async (parts) => {
      const { app, rows, deliver, spent } = await ordered({ segments: 30 });
      for (const { at, hasIds } of parts)
        await deliver(at.map((one) => (hasIds ? rows[one]! : withoutId(rows[one]!))));
      const back = rows.filter((_, index) => parts.some(({ at }) => at.includes(index)));
      expect(await spent()).toBe(priceOf(back));
      for (const set of ['pairs', 'validation', 'test'] as const)
        expect(sorted(await app.export(set))).toEqual(sorted(back.filter(({ split }) => split === set)));
    });
    await fc.assert(property, { seed: 5, numRuns: 4 });
  });

  it('may share a file with another order and with other pairs, of which alone a share is held out', async () => {
    const { app, place, deliver, ...first } = await ordered();
    const second = await place({ segments: 20 });
    const result = await deliver([...second.rows, ...madeUpPairs(200, 2), ...first.rows]);
    expect(result.orders).toMatchObject([{ delivered: 20 }, { delivered: 60 }]);
    expect(sorted(await app.export('pairs'))).toEqual(
      expect.arrayContaining(sorted([...first.picks, ...second.picks])),
    );
    expect(result.totals!.test).toBeGreaterThan(first.tests.length + second.tests.length);
  });

  it('is not found in a memory that happens to hold some of its rows, and still fills its sets afterwards', async () => {
    const { app, rows, picks, tests, deliver, spent } = await ordered();
    const memory = [picks[0]!, tests[0]!, ...madeUpPairs(3, 2)].map(withoutId);
    expect(await deliver(memory)).toMatchObject({ orders: [], dropped: { heldOut: 1 } });
    expect(await spent()).toBe(0);
    expect(await deliver(rows)).toMatchObject({ orders: [{ delivered: 60, unused: 0 }] });
    expect(sorted(await app.export('test'))).toEqual(expect.arrayContaining(sorted(tests)));
    expect(await app.export('memory')).toHaveLength(63);
  });

  it('is booked once when two applications import it at the same time', async () => {
    const { app, rows, deliver, spent } = await ordered();
    const other = await TestApp.start(app.home);
    const results = await Promise.all([deliver(rows), deliver(rows.toReversed().map(withoutId), {}, other)]);
    expect(results.map(({ orders }) => orders[0]!.delivered).sort((a, b) => a - b)).toEqual([0, 60]);
    expect(await spent()).toBe(priceOf(rows));
    expect(await app.export('memory')).toHaveLength(60);
  });

  it('starts an automatic round once enough rows are back', async () => {
    const { app, store, rows, deliver } = await ordered();
    const [direction] = await store.directions.list();
    await store.domains.replaceSettings(direction!.domainId, { autoTrainPairs: 1 });
    expect(await deliver(rows.slice(0, 10))).toMatchObject({ round: null });
    expect(await deliver(rows)).toMatchObject({ round: expect.any(String) });
    await expect.poll(() => app.compute.trainings, { timeout: 20_000 }).toHaveLength(1);
  });

  it('books nothing in an import that is refused, and can come again', async () => {
    const { rows, deliver, spent } = await ordered();
    await expect(deliver(rows.slice(0, 5), { forTraining: true })).rejects.toThrow(/Too few pairs/);
    expect(await spent()).toBe(0);
    expect(await deliver(rows.slice(0, 5))).toMatchObject({ orders: [{ delivered: 5, outstanding: 55 }] });
  });

  it('is put together again where a CAT tool has cut its rows into sentences', async () => {
    const { app, rows, importFile } = await ordered(
      { segments: 3 },
      POOL.map((text) => `${text}. Stop it.`),
    );
    const marks = (...texts: string[]) =>
      texts.map((text, at) => `<mrk mtype="seg" mid="${at + 1}">${text}</mrk>`).join(' ');
    const units = rows.map(({ id, source }, index) => {
      const first = source.replace(' Stop it.', '');
      const target = marks(first.toUpperCase(), index === 0 ? '' : 'Halt.');
      return `<trans-unit id="${id}"><source>${source}</source><seg-source>${marks(first, 'Stop it.')}</seg-source><target>${target}</target></trans-unit>`;
    });
    const file = `<xliff version="1.2"><file source-language="en-US" target-language="de-DE"><body>${units.join('')}</body></file></xliff>`;
    expect(await importFile('order.xlf', file)).toMatchObject({
      dropped: { unfinished: 1 },
      orders: [{ delivered: 2 }],
    });
    const expected = rows.slice(1).map((row) => ({ ...row, target: row.target.replace('STOP IT', 'Halt') }));
    expect(sorted(await app.export('memory'))).toEqual(sorted(expected));
  });

  it('gets back the inline codes and the leading signs that a table could not hold', async () => {
    const app = await TestApp.start();
    const content = '<p>- Open the <b>red</b> lid</p>';
    await app.importFiles([{ name: 'page.html', role: 'pool', content }]);
    const { id } = await app.select({ segments: 1, strategy: 'random' });
    const filled = String(await app.orderFile(id, 'order.tsv')).replace(
      'lid\t',
      "lid\t'- Den <1>roten</1> Deckel öffnen",
    );
    await app.importFiles([{ name: 'order.tsv', role: 'pairs', content: filled }]);
    const [row] = await app.exportRows('memory');
    expect(row).toMatchObject({
      source: '- Open the <1>red</1> lid',
      target: '- Den <1>roten</1> Deckel öffnen',
    });
    expect(Object.keys(row!.targetCodes as object)).toEqual(['<1>', '</1>']);
    expect(row).not.toHaveProperty('id');
  });
});

describe('a later translation of a delivered row', () => {
  const reworded = (row: Ordered): Line => ({ ...row, target: `${row.target} NEU` });

  it('replaces the earlier in its set at no charge, and the old file does not undo it', async () => {
    const { app, rows, picks, tests, validation, deliver, spent } = await ordered();
    await deliver(rows);
    await app.train();
    const changed = [picks[0]!, tests[0]!, validation[0]!];
    expect(await deliver(changed.map(reworded))).toMatchObject({
      orders: [{ delivered: 0, corrected: 3, micros: 0 }],
    });
    await deliver(rows);
    for (const [set, own] of [
      ['pairs', picks],
      ['test', tests],
      ['validation', validation],
    ] as const)
      expect(sorted(await app.export(set))).toEqual(sorted([reworded(own[0]!), ...own.slice(1)]));
    expect(await app.export('memory')).toHaveLength(60);

    expect(await deliver(changed.map(withoutId))).toMatchObject({ orders: [{ corrected: 3 }] });
    expect(sorted(await app.export('memory'))).toEqual(sorted(rows));
    expect(await spent()).toBe(priceOf(rows));
  });

  it('is a pair like any other in a memory that happens to hold its source', async () => {
    const { app, rows, picks, deliver } = await ordered();
    await deliver(rows);
    expect(await deliver([withoutId(reworded(picks[0]!)), ...madeUpPairs(5, 2)])).toMatchObject({
      orders: [],
    });
    expect(await app.export('pairs')).toContainEqual(withoutId(picks[0]!));
  });
});

describe('a faulty row', () => {
  it('stays on order, unless it is a translation that cleaning only doubts', async () => {
    const { app, id, picks, deliver, spent } = await ordered();
    const [empty, copied, garbled, changed, long, shifted, twice, good] = picks as [Ordered, ...Ordered[]] &
      Record<1 | 2 | 3 | 4 | 5 | 6 | 7, Ordered>;
    const tooLong = { ...long, target: `${long.target} `.repeat(5) };
    const lines = [
      { ...empty, target: '' },
      { ...copied, target: copied.source },
      { ...garbled, target: 'Die TÃ¼r Ã¶ffnen und schlieÃŸen' },
      { ...changed, source: `${changed.source} 2` },
      tooLong,
      { ...shifted, target: empty.target },
      { ...twice, target: `${twice.target} ALT` },
      twice,
      { ...good, id: orderRowId(id, 61) },
      { ...good, id: orderRowId('0'.repeat(16), 1) },
    ];
    const result = await deliver(lines);
    expect(result.dropped).toEqual({
      empty: 1,
      untranslated: 1,
      garbled: 1,
      changedSource: 1,
      lengthRatio: 1,
      misaligned: 1,
      duplicate: 1,
      unknownOrder: 2,
    });
    expect(result.orders).toMatchObject([{ delivered: 3, unused: 2, outstanding: 57 }]);
    expect(await app.export('pairs')).toEqual([withoutId(twice)]);

    expect(await deliver(lines, { keep: ['lengthRatio'] })).toMatchObject({ kept: 1 });
    expect(await deliver([shifted])).toMatchObject({ kept: 1 });
    expect(await spent()).toBe(priceOf([long, shifted, twice]));
  });

  it.each(['Acme Turbo Pump', '&lt;date_column&gt;_day_epoch'])(
    'is not %s, which stays as it is among translated rows',
    async (text) => {
      const { rows, deliver } = await ordered({ segments: 3 }, [text, ...POOL.slice(0, 2)]);
      const name = rows.find(({ source }) => source === text)!;
      const lines = rows.map((row) => (row === name ? { ...row, target: row.source } : row));
      await expect(deliver(rows.map((row) => ({ ...row, target: row.source })))).rejects.toThrow(
        /Nothing of/,
      );
      expect(await deliver(lines)).toMatchObject({ kept: 3, orders: [{ outstanding: 0 }] });
    },
  );

  it('is refused in another domain, direction or role, and after a cancellation', async () => {
    const { app, id, rows, deliver, spent } = await ordered();
    const wayBack = `Order ${id} comes back with --domain pumps --from en --to de --as pairs.`;
    await expect(deliver(rows, { domain: 'valves', from: 'en', to: 'de' })).rejects.toThrow(wayBack);
    await expect(deliver(rows, { to: 'fr' })).rejects.toThrow(wayBack);
    await expect(app.importFiles([{ name: 'a.csv', role: 'test', content: csv(rows) }])).rejects.toThrow(
      wayBack,
    );

    await app.import({ pairs: rows.slice(0, 9) }, { to: 'fr' });
    expect(await deliver(rows.slice(0, 2))).toMatchObject({ to: 'de', kept: 2 });
    await app.api.post(`/v1/orders/${id}/cancellation`, {});
    expect(await deliver(rows)).toMatchObject({ dropped: { alreadyImported: 2, cancelledOrder: 58 } });
    expect(await deliver(rows.map(withoutId), { to: 'de' })).toMatchObject({ kept: 58, orders: [] });
    expect(await spent()).toBe(priceOf(rows.slice(0, 2)));
  });
});

describe('drafts', () => {
  it('are no delivery in any format while they are untouched', async () => {
    const { app, id, importFile, spent } = await ordered({ postEdit: true });
    for (const name of ['xlf', 'po', 'tmx', 'csv', 'tsv', 'xlsx'].map((ending) => `order.${ending}`))
      await expect(importFile(name, await app.orderFile(id, name))).rejects.toThrow(/Nothing of order/);
    expect(await spent()).toBe(0);
    expect(await app.export('memory')).toEqual([]);
  });

  it.each([
    ['xlf', 'needs-review-translation', 'translated'],
    ['po', '#, fuzzy\n', ''],
  ])(
    'count in .%s once they are confirmed or edited, and the edits are measured',
    async (ending, mark, confirmed) => {
      const { app, store, id, picks, importFile, spent } = await ordered({ postEdit: true });
      const name = `order.${ending}`;
      const edited = picks[1]!;
      const file = String(await app.orderFile(id, name))
        .replace(mark, confirmed)
        .replace(edited.draft!, edited.target);
      expect((await importFile(name, file)).orders).toMatchObject([
        { delivered: 2, postEdit: { segments: 2, unchanged: 1, edits: 4, words: 16, rate: 0.25 } },
      ]);
      expect(await spent()).toBe(16 * MICROS.postEditedWord);
      expect((await store.orders.rows(id)).filter(({ state }) => state === 'delivered')).toHaveLength(2);
    },
  );

  it('are still known once they have been forgotten', async () => {
    const { app, store, place, deliver, spent } = await ordered({ segments: 3 });
    await app.import({ glossary: 'valve\tVentil\n' });
    const { id, picks } = await place({ postEdit: true });
    await app.api.operate('/v1/erasures', { domain: 'pumps', corpus: 'glossary.tsv' });
    expect((await store.orders.rows(id)).filter(({ draft }) => draft !== null)).toEqual([]);
    await expect(deliver([asDraft(picks[0]!)])).rejects.toThrow(/Nothing of/);
    expect(await spent()).toBe(0);
    await deliver([picks[0]!]);
    await expect(deliver([asDraft(picks[0]!)])).rejects.toThrow(/Nothing of/);
    expect(await app.export('pairs')).toEqual([withoutId(picks[0]!)]);
  });

  it('count in a table where the rows around them were edited, or the user says so', async () => {
    const { app, picks, tests, deliver } = await ordered({ postEdit: true });
    expect(await deliver([...tests, ...picks.slice(0, 3).map(asDraft)])).toMatchObject({
      dropped: { unchanged: 3 },
    });
    const half = picks.map((row, index) => (index < 20 && index !== 7 ? row : asDraft(row)));
    expect(await deliver(half)).toMatchObject({ kept: 20, dropped: { unchanged: picks.length - 20 } });

    const rest = await deliver(picks.map(asDraft), { acceptUnchanged: true });
    expect(rest.orders).toMatchObject([{ delivered: picks.length - 20, corrected: 0 }]);
    expect(await app.export('pairs')).toContainEqual(withoutId(picks[0]!));
  });
});

describe('a test row', () => {
  it('keeps its near-copies out of training while it is on order, and afterwards', async () => {
    const { app, rows, tests, picks, deliver } = await ordered();
    const [before, beside, after, corrected] = tests.map(nearCopy);
    expect(await app.import({ pairs: [before!], corrections: [corrected!] })).toMatchObject({
      dropped: { heldOut: 2 },
    });
    expect(await deliver([beside!, ...rows])).toMatchObject({ dropped: { heldOut: 1 } });
    expect(await deliver([after!])).toMatchObject({ dropped: { heldOut: 1 } });
    expect(sorted(await app.export('pairs'))).toEqual(sorted(picks));
    expect(sorted(await app.export('test'))).toEqual(sorted(tests));
  });

  it('keeps a single correction and general text out of training while it is on order', async () => {
    const { app, store, tests, picks } = await ordered();
    const [tested, picked] = [nearCopy(tests[0]!), nearCopy(picks[0]!)];
    const correct = (pair: Pair) => app.api.post('/v1/corrections', { domain: 'pumps', ...pair });
    expect(await correct(tested)).toMatchObject({ trained: false });
    expect(await correct(picked)).toMatchObject({ trained: true });
    const [direction] = await store.directions.list();
    expect(await store.segments.withoutHeldOut(direction!.id, [tested, picked])).toEqual([picked]);
  });

  it('lets its near-copies be trained on once it is forgotten or cancelled', async () => {
    const { app, id, tests } = await ordered();
    const copies = tests.slice(0, 2).map(({ source, target }) => ({
      source: source.replace(' ', ', '),
      target: target.replace(' ', ', '),
    }));
    await app.import({ pairs: copies });
    expect(await app.export('pairs')).toEqual([]);
    await app.api.operate('/v1/erasures', { domain: 'pumps', text: tests[0]!.source });
    expect(await app.export('pairs')).toEqual(copies.slice(0, 1));
    await app.api.post(`/v1/orders/${id}/cancellation`, {});
    expect(await app.export('pairs')).toEqual(copies);
  });

  it('is never a near-copy of a pick that is still on order', async () => {
    const { picks, deliver } = await ordered();
    expect(await deliver(picks.map(nearCopy))).toMatchObject({ totals: { pairs: picks.length, test: 0 } });
  });

  it('is trained on instead where a version has learned a near-copy', async () => {
    const { app, store, tests, deliver } = await ordered();
    const [direction] = await store.directions.list();
    await store.segments.markLearned(direction!.id, [nearCopy(tests[0]!)]);
    expect(await deliver(tests)).toMatchObject({ orders: [{ delivered: tests.length, movedToTraining: 1 }] });
    expect(await app.export('pairs')).toEqual([withoutId(tests[0]!)]);
  });
});

it('refuses a pool in another language, and counts a few such lines', async () => {
  const app = await TestApp.start();
  const english = [
    'Open the valve before you start the pump.',
    'The motor must not be run when the tank is empty.',
  ];
  const german = [
    'Öffnen Sie das Ventil, bevor Sie die Pumpe starten.',
    'Der Motor darf nicht laufen, wenn der Tank leer ist.',
    'Prüfen Sie jeden Monat, ob die Dichtung noch in Ordnung ist.',
    'Wenden Sie sich bei einer Störung an den Kundendienst.',
  ];
  await expect(app.import({ pool: german.join('\n') })).rejects.toThrow(/sources are in German, not English/);
  expect(await app.import({ pool: [...english, german[0]].join('\n') })).toMatchObject({
    kept: 2,
    dropped: { wrongLanguage: 1 },
  });
});

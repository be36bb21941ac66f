import { execFile } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { promisify } from 'node:util';
import { describe, expect, it, vi } from 'vitest';
import { placeOrder } from '../cli/ordering.js';
import { ProgressDisplay } from '../cli/output/progress.js';
import { parseOrderRowId, type OrderView } from '../libs/contracts/orders.js';
import { installedPath } from '../libs/foundation/installation.js';
import { detectableGain } from '../libs/scoring/detectable-gain.js';
import { Store } from '../libs/store/store.js';
import { madeUpPairs, untilAborted } from './support/fake-compute.js';
import { scratchFolder } from './support/scratch.js';
import { TestApp } from './support/test-app.js';

// Every made-up sentence has eight words, and so costs $0.96 to translate and $0.64 to post-edit.

const lines = (count: number, seed = 1) => madeUpPairs(count, seed).map(({ source }) => source);

function addPool(app: TestApp, sources: string[], request: object = {}, name = 'manuals/pump.txt') {
  return app.importFiles([{ name, role: 'pool', content: sources.join('\n') }], {
    keep: ['wrongLanguage'],
    ...request,
  });
}

async function withPool(count: number): Promise<TestApp> {
  const app = await TestApp.start();
  await addPool(app, lines(count));
  return app;
}

async function rowsOf({ home }: TestApp, { id }: { id: string }) {
  const store = await Store.openSqlite(join(home, 'attune.db'));
  return store.orders.rows(id).finally(() => store.close());
}

const setBudget = (app: TestApp, budget: number) => app.api.post('/v1/domains/pumps/settings', { budget });
const cancel = (app: TestApp, { id }: { id: string }) => app.api.post(`/v1/orders/${id}/cancellation`, {});
const sessionOf = ({ api }: TestApp) => ({
  api,
  progress: new ProgressDisplay(),
  signal: new AbortController().signal,
});

describe('the held-out sample', () => {
  it('takes a third of the first order, is topped up by later ones, and is never ordered twice', async () => {
    const app = await withPool(600);
    const first = await app.select({ words: 1200 });
    expect(first).toMatchObject({ segments: 150, words: 1200, micros: 144e6, plan: null });
    expect(first.sets).toMatchObject({
      pairs: { segments: 100 },
      validation: { segments: 7 },
      test: { segments: 43 },
    });
    expect(first.test).toEqual({ segments: 43, detectableGain: detectableGain(43) });
    expect((await app.tasks()).map(({ kind }) => kind)).toEqual(['select', 'import']);

    const second = await app.select({ segments: 300 });
    expect(second).toMatchObject({ segments: 300, test: { segments: 100 }, warnings: [] });
    const third = await app.select({ words: 5000 });
    expect(third).toMatchObject({ segments: 150, sets: { test: { segments: 0 } } });
    expect(third.warnings).toEqual([expect.stringContaining('more than all that is left of the pool')]);

    const rows = await Promise.all([first, second, third].map((order) => rowsOf(app, order)));
    expect(
      rows
        .flat()
        .map(({ source }) => source)
        .toSorted(),
    ).toEqual(lines(600).toSorted());
    await expect(app.select({ words: 100 })).rejects.toThrow('used up');
  });

  it("is of validation rows alone beside the user's test set, and nothing like that or a pair is ordered", async () => {
    const app = await withPool(200);
    const owned = madeUpPairs(200, 1)
      .slice(0, 80)
      .map(({ source, target }) => ({ source: `${source}!`, target: `${target}!` }));
    await app.import(
      { test: owned.slice(0, 70), pairs: owned.slice(70) },
      { keep: ['wrongLanguage', 'untranslated'] },
    );
    const order = await app.select({ segments: 120 });
    expect(order.sets.test.segments).toBe(0);
    expect(order.sets.validation.segments).toBeGreaterThan(5);
    expect((await rowsOf(app, order)).map(({ source }) => source)).toEqual(lines(200).slice(80));
  });

  it('validates on sentences where most of the pool is labels', async () => {
    const app = await TestApp.start();
    await addPool(
      app,
      lines(200).map((line, index) => (index % 4 === 0 ? line : line.slice(-11))),
    );
    const { validation } = (await app.select({ segments: 90 })).sets;
    expect(validation.segments).toBeGreaterThan(1);
    expect(validation.words).toBe(8 * validation.segments);
  });

  it('comes with a warning where the order is too small to train on', async () => {
    const { warnings, test } = await (await withPool(50)).select({ words: 100 });
    expect(warnings).toEqual([expect.stringContaining('too little to train on')]);
    expect(test.detectableGain).toBeNull();
  });
});

describe('budgets', () => {
  it('spends a large one in growing rounds, never more than all of it', async () => {
    const app = await withPool(1600);
    const first = await app.select({ words: 11_400, strategy: 'random', seed: 7 });
    expect(first).toMatchObject({ words: 2400, plan: { round: 1, rounds: 3, total: 11_400, left: 9000 } });
    const second = await app.select({});
    expect(second).toMatchObject({ words: 3600, strategy: 'random', seed: 7, plan: { round: 2 } });
    await cancel(app, second);
    const rest = await Promise.allSettled([app.select({}), app.select({}), app.select({})]);
    expect(rest.filter(({ status }) => status === 'rejected')).toHaveLength(1);
    expect((await app.orders()).map(({ outstanding }) => outstanding.words)).toEqual([2400, 0, 3600, 5400]);
    await expect(app.select({})).rejects.toThrow('no plan with a round left');
  });

  it('orders a large one at once with one round', async () => {
    const order = await (await withPool(1300)).select({ dollars: 1209.6, rounds: 1, strategy: 'random' });
    expect(order).toMatchObject({ words: 10_080, plan: null });
  });

  it("holds a domain's directions to one sum, and takes back what is cancelled", async () => {
    const app = await withPool(200);
    await addPool(app, lines(200), { to: 'fr' });
    await setBudget(app, 100);
    const german = await app.select({ to: 'de', segments: 75 });
    await expect(app.select({ to: 'fr', words: 240 })).rejects.toThrow(
      '$28.00 left of its budget of $100.00',
    );
    await expect(app.select({ to: 'fr', segments: 30 })).rejects.toThrow('would cost $28.80');
    expect(await cancel(app, german)).toMatchObject({ freed: { micros: 72e6 } });
    expect(await app.select({ to: 'fr', dollars: 100 })).toMatchObject({ micros: 99.84e6 });
  });

  it('holds under concurrent processes, which share no row', async () => {
    const app = await withPool(2500);
    await setBudget(app, 500);
    const folder = scratchFolder();
    const select = (name: string) => {
      const args = ['select', '--home', app.home, '--domain', 'pumps', '--words', '2000', '-o', name];
      return promisify(execFile)(process.execPath, [installedPath('dist/cli/main.js'), ...args], {
        cwd: folder,
      });
    };
    const names = ['a.txt', 'b.txt', 'c.txt'];
    const runs = await Promise.allSettled(names.map(select));
    expect(runs.filter((run) => run.status === 'rejected')).toMatchObject([
      { reason: { code: 2, stderr: expect.stringContaining('$20.00 left') } },
    ]);
    const written = names.map((name) => join(folder, name)).filter((path) => existsSync(path));
    const sources = written.flatMap((path) => readFileSync(path, 'utf8').trimEnd().split('\n'));
    expect([sources.length, new Set(sources).size]).toEqual([500, 500]);
  });
});

describe('an order that another overtakes', () => {
  it('is picked again', async () => {
    const app = await withPool(100);
    let other: Promise<{ id: string }> | undefined;
    app.compute.midTranslating = () => (other ??= app.select({ segments: 30 }));
    const slow = await app.select({ segments: 30, postEdit: true });
    const rows = [...(await rowsOf(app, slow)), ...(await rowsOf(app, await other!))];
    expect(new Set(rows.map(({ source }) => source)).size).toBe(60);
  });

  it('leaves out what an import has translated meanwhile', async () => {
    const app = await withPool(40);
    let correcting: Promise<unknown> | undefined;
    app.compute.midEmbedding = () =>
      (correcting ??= app.import(
        { corrections: madeUpPairs(10, 1) },
        { keep: ['wrongLanguage', 'untranslated'] },
      ));
    const order = await app.select({ segments: 40, strategy: 'clusters' });
    expect((await rowsOf(app, order)).map(({ source }) => source)).toEqual(lines(40).slice(10));
  });

  it('is measured again with the word vectors that it was given', async () => {
    const app = await withPool(40);
    const words = new Set(lines(40).flatMap((line) => line.split(' ')));
    const content = [...words].map((word, index) => `${word} ${index % 7} ${index % 5} 1\n`).join('');
    const upload = await app.api.upload(Readable.from([Buffer.from(content)], { objectMode: false }));
    let other: Promise<unknown> | undefined;
    app.compute.midEmbedding = () => (other ??= app.select({ segments: 10 }));
    const encoder = { kind: 'words', vectors: { name: 'mine.txt', upload } } as const;
    expect(await app.select({ segments: 10, strategy: 'clusters', encoder })).toMatchObject({ segments: 10 });
    expect(await app.orders()).toHaveLength(2);
  });

  it('is refused if the money has gone', async () => {
    const app = await withPool(100);
    await setBudget(app, 40);
    let other: Promise<unknown> | undefined;
    app.compute.midTranslating = () => (other ??= app.select({ segments: 30 }));
    await expect(app.select({ words: 240, postEdit: true })).rejects.toThrow('$11.20 left');
    expect(await app.orders()).toHaveLength(1);
  });
});

describe('the file', () => {
  it('has drafts, with the glossary, for the rows to train on alone, and marks them unfinished', async () => {
    const app = await withPool(100);
    await app.import({ glossary: 'pump\tPumpe\n' });
    const order = await app.select({ segments: 30, postEdit: true });
    expect(order.micros).toBe(20 * 640_000 + 10 * 960_000);
    expect(
      (await rowsOf(app, order)).every(({ split, draft }) => (split === 'pairs') === (draft !== null)),
    ).toBe(true);
    expect(app.compute.translations).toMatchObject([
      { texts: { length: 20 }, guides: { 0: { terms: [{ target: 'Pumpe' }] } } },
    ]);
    const count = async (name: string, mark: string, query = {}) =>
      String(await app.orderFile(order.id, name, query)).split(mark).length - 1;
    expect(await count('a.xlf', 'state="needs-review-translation"')).toBe(20);
    expect(await count('a.xlf', 'state="initial"', { format: 'xliff2' })).toBe(20);
    expect(await count('a.po', '#, fuzzy')).toBe(20);
    await expect(app.orderFile(order.id, 'a.txt')).rejects.toThrow('no drafts');
  });

  it('gives each row its id, document, neighbours and reason, and keeps codes and formulas as text', async () => {
    const app = await TestApp.start();
    const html =
      '<p>Open the <b>red</b> valve slowly.</p><p>=SUM of the flow rates, in litres</p><p>Wait for a minute.</p>';
    await addPool(app, [html], {}, 'private/valves.html');
    await addPool(app, ['Another document starts here.']);
    const { id } = await app.select({ segments: 4 });
    const [header, ...rows] = String(await app.orderFile(id, 'a.tsv'))
      .trim()
      .split('\r\n')
      .map((row) => row.split('\t'));
    expect(header).toEqual(['id', 'source (en)', 'target (de)', 'document', 'before', 'after', 'reason']);
    const [open, sum, wait] = [
      'Open the <1>red</1> valve slowly.',
      "'=SUM of the flow rates, in litres",
      'Wait for a minute.',
    ];
    expect(rows.map((row) => row.slice(1, 6))).toEqual([
      [open, '', 'valves.html', '', sum],
      [sum, '', 'valves.html', open, wait],
      [wait, '', 'valves.html', sum, ''],
      ['Another document starts here.', '', 'pump.txt', '', ''],
    ]);
    expect(rows.map((row) => parseOrderRowId(row[0]))).toEqual(
      [1, 2, 3, 4].map((number) => ({ orderId: id, number })),
    );
    expect(rows.every((row) => row[6] !== '' && !/test|validat/i.test(row[6]!))).toBe(true);
    const xliff = String(await app.orderFile(id, 'a.xlf'));
    expect(xliff).toContain('<bpt id="1">&lt;b&gt;</bpt>red<ept id="1">&lt;/b&gt;</ept>');
    expect(xliff).toContain('<note>Document: valves.html\nAfter: =SUM');
  });

  it('gives held-out rows the reason of any row that is drawn at random', async () => {
    const app = await withPool(60);
    const rows = await rowsOf(app, await app.select({ segments: 30, strategy: 'random' }));
    expect(new Set(rows.map(({ split }) => split)).size).toBe(3);
    expect(new Set(rows.map(({ reason }) => reason)).size).toBe(1);
  });

  it('can hold only the rows that have not come back', async () => {
    const app = await withPool(40);
    const { id } = await app.select({ segments: 12 });
    const sources = String(await app.orderFile(id, 'a.txt'))
      .trimEnd()
      .split('\n');
    const back = sources.slice(0, 5).map((source) => ({ source, target: source.toUpperCase() }));
    await app.import({ pairs: back }, { keep: ['wrongLanguage', 'untranslated'] });
    expect(
      String(await app.orderFile(id, 'a.txt', { outstanding: true }))
        .trimEnd()
        .split('\n'),
    ).toEqual(sources.slice(5));
    await cancel(app, { id });
    expect(await app.orders()).toMatchObject([
      { state: 'cancelled', delivered: { segments: 5 }, cancelled: { segments: 7 } },
    ]);
  });

  it('is checked before anything is picked', async () => {
    const app = await withPool(40);
    const folder = scratchFolder();
    writeFileSync(join(folder, 'plain'), '');
    for (const name of ['a.docx', 'a.tbx', 'a', 'plain/a.xlf']) {
      const placing = placeOrder(sessionOf(app), { domain: 'pumps', words: 80 }, join(folder, name));
      await expect(placing).rejects.toMatchObject({
        name: 'InputError',
        message: expect.stringContaining(name),
      });
    }
    expect((await app.tasks()).map(({ kind }) => kind)).toEqual(['import']);
  });

  it('takes its order with it if it cannot be written after all', async () => {
    const app = await withPool(40);
    const late = join(scratchFolder(), 'late');
    app.compute.midTranslating = async () => writeFileSync(late, '');
    const request = { domain: 'pumps', words: 80, postEdit: true };
    await expect(placeOrder(sessionOf(app), request, join(late, 'a.xlf'))).rejects.toThrow('Cannot write');
    expect(await app.orders()).toMatchObject([{ state: 'cancelled', outstanding: { micros: 0 } }]);
  });
});

describe('a strategy that needs measurements', () => {
  const request = { words: 800, strategy: 'uncertainty' } as const;

  /** Stops in the second shard. */
  async function interrupted(): Promise<{ home: string; id: string; measured: string[] }> {
    const app = await withPool(900);
    let isWaiting = false;
    app.compute.midTranslating = async (_, signal) => {
      if (app.compute.translations.length === 0) return;
      isWaiting = true;
      await untilAborted(signal);
    };
    const { id } = await app.api.post<OrderView>('/v1/orders', { domain: 'pumps', ...request });
    await vi.waitUntil(() => isWaiting, { timeout: 60_000 });
    await cancel(app, { id });
    expect(await app.orders()).toEqual([]);
    await app.stop();
    return { home: app.home, id, measured: app.compute.translations[0]!.texts };
  }

  it('goes on from its finished shards after an interruption', async () => {
    const { home, id, measured } = await interrupted();
    const app = await TestApp.start(home);
    expect(await app.select(request)).toMatchObject({ id, words: 800 });
    expect(app.compute.translations.flatMap(({ texts }) => texts)).not.toContain(measured[0]);
    expect(new Set((await app.tasks()).map(({ kind }) => kind))).toEqual(
      new Set(['import', 'shortlist', 'embed', 'select']),
    );
  });

  it('measures again if the pool has changed meanwhile', async () => {
    const app = await TestApp.start((await interrupted()).home);
    await addPool(app, lines(300, 2), {}, 'more.txt');
    expect(await app.select(request)).toMatchObject({ words: 800 });
    const measured = new Set(app.compute.translations.flatMap(({ texts }) => texts));
    expect(lines(300, 2).some((line) => measured.has(line))).toBe(true);
  });

  it('is given up for another request', async () => {
    const { home, id } = await interrupted();
    const app = await TestApp.start(home);
    expect((await app.select({ words: 800, strategy: 'clusters' })).id).not.toBe(id);
    expect((await app.tasks()).filter(({ state }) => !['succeeded', 'cancelled'].includes(state))).toEqual(
      [],
    );
  });
});

it('orders for a direction with no base model, by what needs none', async () => {
  const app = await TestApp.start();
  await addPool(app, lines(60), { to: 'ja' });
  await expect(app.select({ words: 80, postEdit: true })).rejects.toThrow('no base model');
  await expect(app.select({ words: 80, strategy: 'uncertainty' })).rejects.toThrow('no base model');
  expect(await app.select({ words: 80 })).toMatchObject({ words: 80, model: null });
});

it('refuses what it cannot order, and reserves nothing', async () => {
  const app = await withPool(40);
  await app.import({ glossary: 'pump\tpompe\n' }, { domain: 'bare', to: 'fr' });
  const refusals = [
    [{ words: 7 }, 'under one segment'],
    [{ dollars: 0.5 }, 'under one segment'],
    [{ words: 0 }, 'Invalid words'],
    [{ words: 80, segments: 10 }, 'one budget'],
    [{}, 'Give a budget'],
    [{ words: 80, percentiles: { low: 10, high: 90 } }, 'is for the strategy sif-tail'],
    [{ words: 80, encoder: { kind: 'bert' } }, 'uses no encoder'],
    [{ words: 80, domain: 'bare' }, 'is empty'],
  ] as const;
  for (const [request, message] of refusals) {
    await expect(app.select(request)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringContaining(message),
    });
  }
  expect(await app.orders()).toEqual([]);
});

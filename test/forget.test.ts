import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { Kysely } from 'kysely';
import { describe, expect, test, vi } from 'vitest';
import { formatReceipt } from '../cli/output/receipt.js';
import type { DomainView } from '../libs/contracts/domains.js';
import type { Receipt } from '../libs/contracts/erasures.js';
import type { Pair } from '../libs/foundation/pairs.js';
import { Blobs } from '../libs/platform/blobs.js';
import { THIS_PROCESS } from '../libs/platform/holder.js';
import { TABLES } from '../libs/store/erasure-places.js';
import { sqliteDialect } from '../libs/store/sqlite-dialect.js';
import { Store } from '../libs/store/store.js';
import { madeUpPairs, untilAborted } from './support/fake-compute.js';
import { TestApp } from './support/test-app.js';

const FIRST = madeUpPairs(100, 1);
const SECOND = madeUpPairs(60, 2);
const EARLIER_PROCESS = THIS_PROCESS.replace(/[^-]+$/, '00000000');

function forget(app: TestApp, request: object): Promise<Receipt> {
  return app.api.operate('/v1/erasures', { domain: 'pumps', ...request });
}

async function importAs(
  app: TestApp,
  name: string,
  pairs: Pair[],
  { role = 'pairs', ...request }: Record<string, string> = {},
) {
  const tsv = pairs.map(({ source, target }) => `${source}\t${target}\n`).join('');
  const upload = await app.api.upload(Readable.from([Buffer.from(tsv)], { objectMode: false }));
  const files = [{ name, role, upload }];
  await app.api.operate('/v1/imports', { domain: 'pumps', from: 'en', to: 'de', files, ...request });
}

/** Version 1 has learned `first.tsv`, and version 2 goes on from it with `second.tsv`. */
async function withTwoVersions(): Promise<TestApp> {
  const app = await TestApp.start();
  await importAs(app, 'data/first.tsv', FIRST);
  await app.train();
  await importAs(app, 'second.tsv', SECOND);
  expect(await app.train()).toMatchObject({ version: 2, promoted: true });
  return app;
}

function filesOf(home: string): string[] {
  return readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

function filesHolding(home: string, texts: string[]): string[] {
  return filesOf(home).filter((path) => {
    const content = readFileSync(path, 'latin1').toLowerCase();
    return texts.some((text) => content.includes(text.toLowerCase()));
  });
}

const sourcesOf = (pairs: Pair[]) => pairs.map(({ source }) => source);

describe('forgetting a corpus', () => {
  test('leaves it in no file, bars what learned it, and falls back on the version before', async () => {
    const app = await withTwoVersions();
    await importAs(app, 'copy.tsv', [...SECOND.slice(0, 5), ...madeUpPairs(30, 3)]);
    const gone = [...sourcesOf(SECOND), 'second.tsv'];
    expect(filesHolding(app.home, gone)).not.toEqual([]);

    const planned = await forget(app, { corpus: 'second.tsv', dryRun: true });
    expect((await app.translate({ domain: 'pumps' })).version).toBe(2);
    const receipt = await forget(app, { corpus: 'second.tsv' });

    expect(filesHolding(app.home, gone)).toEqual([]);
    expect(receipt.erased).toEqual(planned.erased);
    expect(receipt.erased).toMatchObject({ segments: 60, droppedRows: 5, corpora: 1, adapters: 1 });
    expect(receipt.directions).toMatchObject([
      { barred: [2], fallback: 1, liveVersion: 3, retraining: { state: 'finished', parent: 1, version: 3 } },
    ]);
    const { pairs, earlierPairs, validation, startFromPath } = app.compute.trainings.at(-1)!;
    expect(startFromPath).toMatch(/1\.safetensors$/);
    expect([...pairs, ...earlierPairs, ...validation].filter(({ source }) => gone.includes(source))).toEqual(
      [],
    );
    expect(filesOf(app.home).filter((path) => path.endsWith('2.safetensors'))).toEqual([]);

    await expect(app.translate({ domain: 'pumps', version: 2 })).rejects.toThrow(
      /Version 2 of pumps is barred/,
    );
    const promotion = app.api.post('/v1/promotions', { domain: 'pumps', version: 2, force: true });
    await expect(promotion).rejects.toThrow(/barred/);
    expect(await app.api.post('/v1/rollbacks', { domain: 'pumps' })).toMatchObject({ version: 1 });
    expect(await app.api.get('/v1/erasures', { domain: 'pumps' })).toMatchObject([{ id: receipt.id }]);
    expect(formatReceipt(receipt)).toContain('Version 3 was trained from version 1, and passed the gate.');
  });

  test('trains nothing where a clean version knows just what is left', async () => {
    const app = await withTwoVersions();
    const { directions } = await forget(app, { corpus: 'second.tsv' });
    expect(directions).toMatchObject([{ liveVersion: 1, retraining: { reused: true, version: 1 } }]);
    expect(app.compute.trainings).toHaveLength(2);
  });

  test('bars descendants, and holds out other pairs in place of the erased ones', async () => {
    const app = await withTwoVersions();
    for (const { source } of [...(await app.export('validation')), ...(await app.export('test'))]) {
      if (sourcesOf(SECOND).includes(source)) await forget(app, { text: source, retrain: false });
    }
    const { directions } = await forget(app, { corpus: 'first.tsv' });
    expect(directions).toMatchObject([{ fallback: 0, retraining: { state: 'finished', parent: 0 } }]);
    expect(directions[0]!.heldOut).toBeGreaterThan(10);
    expect((await app.versions()).map(({ barredBy }) => barredBy !== null)).toEqual([
      false,
      true,
      true,
      false,
    ]);
    const tested = sourcesOf(await app.export('test'));
    expect(tested).toHaveLength(10);
    expect(app.compute.trainings.at(-1)!.pairs.filter(({ source }) => tested.includes(source))).toEqual([]);
  });

  test('that was a test set gives back what it kept out of training and the memory', async () => {
    const app = await TestApp.start();
    const pairs = FIRST.slice(0, 2);
    const lines = (side: keyof Pair) => pairs.map((pair) => `${pair[side]}\n`).join('');
    const { totals } = await app.importFiles([
      { name: 'pool.txt', role: 'pool', content: lines('source') },
      { name: 'text.txt', role: 'target-text', content: lines('target') },
    ]);
    await importAs(app, 'wrong.tsv', pairs, { role: 'test' });
    await importAs(app, 'right.tsv', pairs.slice(1), { role: 'general-test' });
    await importAs(app, 'pairs.tsv', pairs);
    await forget(app, { corpus: 'wrong.tsv' });
    expect(totals).toMatchObject({ pool: 2, 'target-text': 2 });
    expect(await app.export('pairs')).toEqual([pairs[0]]);
    expect(await app.export('pool')).toMatchObject([{ source: pairs[0]!.source }]);
    expect(await app.export('target-text')).toMatchObject([{ target: pairs[0]!.target }]);
    await app.translate({ domain: 'pumps', text: [pairs[0]!.source] });
    expect(app.compute.translations.at(-1)!.guides![0]!.matches).toMatchObject([pairs[0]!]);
  });

  test('says so when too little is left, and takes the same file again as new', async () => {
    const app = await TestApp.start();
    await importAs(app, 'first.tsv', FIRST);
    await app.train();
    const { directions } = await forget(app, { corpus: 'first.tsv' });
    expect(directions).toMatchObject([{ barred: [1], liveVersion: 0, retraining: { state: 'impossible' } }]);
    await importAs(app, 'first.tsv', FIRST);
    expect(await app.train()).toMatchObject({ version: 2, reused: false, promoted: true });
  });
});

describe('forgetting a text', () => {
  test('covers every role, direction and record of the domain, and no other domain', async () => {
    const app = await withTwoVersions();
    const secret = (source: string) => [
      { source: `pump ${source}`, target: `Pumpe ${source.toUpperCase()}` },
    ];
    await importAs(app, 'zoe quill.tsv', [...secret('of Zoe  Quill'), { source: 'Zoe Quill', target: '' }]);
    await importAs(app, 'fr.tsv', secret('of <b>Zoe</b> Quill'), { to: 'fr' });
    await importAs(app, 'terms.tsv', secret('by zoe quill'), { role: 'glossary' });
    await app.api.post('/v1/corrections', { domain: 'pumps', to: 'de', ...secret('for Zoe Quill')[0] });
    await expect(importAs(app, 'Zoe Quill.tmx', secret('as Zoe Quill'))).rejects.toThrow('Zoe Quill');
    await importAs(app, 'other.tsv', secret('to ZOEQUILL'), { domain: 'valves' });
    const request = { domain: 'pumps', to: 'de', text: ['pump for Zoe Quill'] };
    await app.translate(request);
    expect(JSON.stringify(app.compute.translations.at(-1))).toContain('Pumpe FOR ZOE');

    const receipt = await forget(app, { text: 'ZOE quill' });
    expect(receipt.erased).toMatchObject({
      segments: 3,
      terms: 1,
      droppedRows: 1,
      corpora: 1,
      taskErrors: 1,
    });
    expect(receipt.directions).toMatchObject([
      { to: 'de', barred: [], liveVersion: 2, retraining: { state: 'not-needed' } },
      { to: 'fr' },
    ]);
    expect(filesHolding(app.home, ['zoe ', ' quill'])).toEqual([]);
    expect(filesHolding(app.home, ['zoequill'])).not.toEqual([]);
    await app.translate(request);
    expect(JSON.stringify(app.compute.translations.at(-1))).not.toContain('Pumpe');
    expect(await forget(app, { text: 'Zoe Quill' })).toMatchObject({ found: false, complete: true });
  });

  test('of a test segment bars nothing, and takes its translations and examples', async () => {
    const app = await withTwoVersions();
    const { source } = (await app.versions())[2]!.evaluation!.changes[0]!;
    const { erased, directions } = await forget(app, { text: source.slice(5, 16) });
    expect(directions).toMatchObject([{ barred: [], segments: { test: 1 } }]);
    expect(Math.min(erased.examples, erased.testTranslations)).toBeGreaterThan(0);
    expect(filesHolding(app.home, [source.slice(5, 16)])).toEqual([]);
  });

  test('of a validation pair, or of one withheld since it was learned, bars the versions', async () => {
    const app = await withTwoVersions();
    const learned = app.compute.trainings[1]!.pairs[0]!;
    await app.api.post('/v1/corrections', { domain: 'pumps', ...learned, target: 'Die Pumpe ist neu' });
    const withheld = await forget(app, { text: learned.target, dryRun: true });
    expect(withheld.directions).toMatchObject([{ barred: [2], segments: { withheld: 1 } }]);
    const validated = await forget(app, {
      text: app.compute.trainings[0]!.validation[0]!.source,
      retrain: false,
    });
    expect(validated.directions).toMatchObject([
      { barred: [1, 2], liveVersion: 0, retraining: { state: 'skipped' } },
    ]);
  });

  test('reaches ids, notes, the code behind tags and the causes of dropped rows', async () => {
    const app = await TestApp.start();
    const unit = (attributes: string, inner: string, en: string, de: string) =>
      `<tu ${attributes}>${inner}<tuv xml:lang="en"><seg>${en}</seg></tuv><tuv xml:lang="de"><seg>${de}</seg></tuv></tu>`;
    const units = [
      unit('tuid="quill-1"', '', 'Open it', 'Öffnen'),
      unit('', '<note>Ask Quill</note>', 'Close it', 'Schließen'),
      unit('', '', 'Write <ph>mailto:quill</ph> now', 'Jetzt <ph>mailto:quill</ph> schreiben'),
      unit('', '<note>Ask Quill</note>', 'Lift it', 'Lift it'),
      unit('', '</quill>', 'Drain it', 'Leeren'),
      unit('', '', 'Off', 'Aus'),
    ];
    await app.importFiles([
      { name: 'a.tmx', role: 'pairs', content: `<tmx><body>${units.join('')}</body></tmx>` },
      { name: 'a.csv', role: 'glossary', content: 'en,de,note\nlid,Deckel,says Quill\ntap,Hahn,\n' },
    ]);
    const { erased } = await forget(app, { text: 'Quill' });
    expect(erased).toMatchObject({ segments: 3, terms: 1, droppedRows: 2 });
    expect(filesHolding(app.home, ['quill'])).toEqual([]);
  });

  test('reaches a refused first import, and an upload that no import named', async () => {
    const app = await TestApp.start();
    const content = 'Zoe Quill lives here,and here too,and there\n';
    await expect(app.importFiles([{ name: 'a.csv', role: 'pairs', content }])).rejects.toThrow('Zoe Quill');
    const upload = await app.api.upload(Readable.from([Buffer.from(content)], { objectMode: false }));
    const receipt = await forget(app, { text: 'Zoe Quill' });
    expect(receipt).toMatchObject({ found: true, erased: { taskErrors: 1, uploads: 1 } });
    expect(filesHolding(app.home, ['quill'])).toEqual([]);
    expect(await app.api.get('/v1/erasures', { domain: 'pumps' })).toHaveLength(1);
    const request = {
      domain: 'pumps',
      from: 'en',
      to: 'de',
      files: [{ name: 'a.csv', role: 'pairs', upload }],
    };
    await expect(app.api.operate('/v1/imports', request)).rejects.toThrow('Send the file again');
  });

  test('of a correction gives its place back to the one before it, and then to the pair', async () => {
    const app = await TestApp.start();
    const pair = { source: 'Open the lid', target: 'Deckel öffnen' };
    await importAs(app, 'first.tsv', [pair]);
    for (const target of ['Klappe öffnen', 'Haube öffnen'])
      await app.api.post('/v1/corrections', { domain: 'pumps', ...pair, target });
    await forget(app, { text: 'Haube' });
    expect(await app.export('pairs')).toEqual([{ ...pair, target: 'Klappe öffnen' }]);
    await forget(app, { text: 'Klappe' });
    expect(await app.export('pairs')).toEqual([pair]);
  });

  test('keeps a near-copy that a clean version learned out of later tests', async () => {
    const app = await withTwoVersions();
    const learned = app.compute.trainings[0]!.pairs[0]!;
    await app.api.post('/v1/corrections', {
      domain: 'pumps',
      source: learned.source,
      target: 'Pumpe von Zoe',
    });
    expect((await forget(app, { text: 'von Zoe' })).erased).toMatchObject({ segments: 1, learnedHashes: 0 });
    const { dropped } = await app.import({ test: [learned, ...madeUpPairs(12, 9)] });
    expect(dropped).toEqual({ alreadyTrainedOn: 1 });
  });

  test.each([
    [{ text: '' }, 'at least two characters'],
    [{ text: ' e\u0301\u200B ' }, 'at least two characters'],
    [{}, 'give --corpus or --text'],
    [{ text: 'pump', corpus: 'first.tsv' }, 'not both'],
    [{ corpus: 'third.tsv' }, 'no corpus with the name or id "third.tsv"'],
    [{ text: 'pump', to: 'fr' }, 'no direction to fr'],
  ])('refuses %j', async (request, message) => {
    const app = await TestApp.start();
    await importAs(app, 'first.tsv', FIRST.slice(0, 3));
    await expect(forget(app, request)).rejects.toThrow(message);
  });
});

describe('beside other work', () => {
  test('stops a training that has the text, and the checkpoint that it writes last goes too', async () => {
    const [app, other] = await withSecondProcess();
    other.compute.midTraining = async (signal) => {
      await untilAborted(signal).catch(() => undefined);
      const { checkpointPath } = other.compute.trainings[0]!;
      mkdirSync(join(checkpointPath, '..'), { recursive: true });
      writeFileSync(checkpointPath, 'step 6');
      throw signal.reason;
    };
    const training = other.train().catch((error: unknown) => error);
    await vi.waitUntil(() => other.compute.trainings.length > 0);
    const receipt = await forget(app, { text: other.compute.trainings[0]!.pairs[0]!.source });
    expect(receipt.directions).toMatchObject([{ stoppedTraining: true, retraining: { version: 1 } }]);
    expect(await training).toMatchObject({ message: expect.stringContaining('text was forgotten') });
    await other.stop();
    expect(filesOf(app.home).filter((path) => path.includes('checkpoint'))).toEqual([]);
  });

  test('an evaluation that had read the text stores nothing of it, and starts again', async () => {
    const [app, other] = await withSecondProcess();
    const tests = await app.export('test');
    const { source } = tests[0]!;
    let erasure: Promise<Receipt> | undefined;
    other.compute.midTranslating = () => (erasure ??= forget(app, { text: source }));
    expect(await other.train()).toMatchObject({ promoted: true, testSegments: tests.length - 1 });
    expect(filesHolding(app.home, [source])).toEqual([]);
  });

  test('refuses while an import runs, and removes what an interrupted one left', async () => {
    const [app, other] = await withSecondProcess();
    const scoring = vi.spyOn(other.compute, 'scorePairs');
    scoring.mockImplementation((...given: unknown[]) =>
      untilAborted((given[1] as { signal: AbortSignal }).signal),
    );
    const importing = importAs(other, 'second.tsv', SECOND).catch(() => undefined);
    await vi.waitUntil(() => scoring.mock.calls.length > 0);
    await expect(forget(app, { text: SECOND[0]!.source })).rejects.toThrow('An import into pumps is running');
    await other.stop();
    await importing;
    const left = join(app.home, 'blobs', 'uploads', EARLIER_PROCESS);
    mkdirSync(left, { recursive: true });
    writeFileSync(join(left, 'ab12'), SECOND[0]!.source);
    expect(await forget(app, { text: SECOND[0]!.source })).toMatchObject({
      found: false,
      erased: { uploads: 1 },
    });
    expect(filesHolding(app.home, sourcesOf(SECOND))).toEqual([]);
  });

  test('after a crash before the sweep, the next start finishes it and the same command retrains', async () => {
    const app = await withTwoVersions();
    vi.spyOn(Blobs.prototype, 'remove').mockRejectedValueOnce(new Error('Power cut.'));
    await expect(forget(app, { corpus: 'first.tsv' })).rejects.toThrow('Run the command again');
    expect((await app.translate({ domain: 'pumps' })).version).toBe(0);
    await app.stop();
    const store = await Store.openSqlite(join(app.home, 'attune.db'));
    const [{ id, record }] = (await store.erasures.unswept()) as [
      Awaited<ReturnType<Store['erasures']['get']>>,
    ];
    await store.erasures.setSweeper(id, EARLIER_PROCESS);
    await store.close();
    const adapter = join(app.home, 'blobs', 'adapters', record.directions[0]!.directionId, '1.safetensors');
    expect(existsSync(adapter)).toBe(true);

    const next = await TestApp.start(app.home);
    expect(existsSync(adapter)).toBe(false);
    expect(filesHolding(app.home, sourcesOf(FIRST))).toEqual([]);
    expect(await forget(next, { corpus: 'first.tsv' })).toMatchObject({
      id,
      directions: [{ liveVersion: 3 }],
    });
    await expect(forget(next, { corpus: 'first.tsv' })).rejects.toThrow('no corpus');
  });

  async function withSecondProcess(): Promise<[TestApp, TestApp]> {
    const app = await TestApp.start();
    await importAs(app, 'first.tsv', FIRST);
    return [app, await TestApp.start(app.home)];
  }
});

describe('forgetting what was ordered', () => {
  const POOL = madeUpPairs(40, 7);
  const moneyOf = async (app: TestApp) => (await app.api.get<DomainView>('/v1/domains/pumps')).micros;
  const ROW_MICROS = 8 * 0.12e6;

  async function withOrder(request: object = {}) {
    const app = await TestApp.start();
    await app.import({ test: madeUpPairs(60, 8), pairs: FIRST });
    await importAs(app, 'manual.tsv', POOL, { role: 'pool' });
    const { id } = await app.select({ segments: 6, strategy: 'random', ...request });
    const lines = String(await app.orderFile(id, 'order.tsv'))
      .trim()
      .split('\n')
      .slice(1);
    const rows = lines.map((line) => line.split('\t') as [id: string, source: string, draft: string]);
    const deliver = (some: typeof rows) => {
      const body = some.map(([rowId, source]) => `${rowId}\t${source}\t${source.toUpperCase()}\n`).join('');
      return app.importFiles([{ name: 'back.tsv', role: 'pairs', content: `id\ten\tde\n${body}` }]);
    };
    return { app, rows, deliver };
  }

  test('frees the price of an outstanding row, keeps that of a delivered one, and takes neither back', async () => {
    const { app, rows, deliver } = await withOrder();
    await deliver(rows.slice(0, 2));
    const gone = [rows[0]![1], rows[5]![1]];
    for (const text of gone) expect((await forget(app, { text })).erased.orderRows).toBe(1);
    expect(filesHolding(app.home, gone)).toEqual([]);
    expect(await moneyOf(app)).toMatchObject({ words: 2 * ROW_MICROS, onOrder: 3 * ROW_MICROS });

    await deliver(rows);
    expect(await moneyOf(app)).toMatchObject({ words: 5 * ROW_MICROS, onOrder: 0 });
    expect(sourcesOf(await app.export('memory')).filter((source) => gone.includes(source))).toEqual([]);
  });

  test('closes an order whose pool is forgotten', async () => {
    const { app } = await withOrder({ postEdit: true });
    expect((await forget(app, { corpus: 'manual.tsv' })).erased.orderRows).toBe(6);
    expect(filesHolding(app.home, sourcesOf(POOL))).toEqual([]);
    expect(await app.orders()).toMatchObject([{ state: 'cancelled' }]);
    expect((await moneyOf(app)).onOrder).toBe(0);
  });

  test('drops a draft that holds the text, or may quote the corpus, and leaves its row on order', async () => {
    const app = await TestApp.start();
    await app.import({ test: madeUpPairs(60, 8), pairs: FIRST, pool: POOL });
    const translate = app.compute.translate.bind(app.compute);
    app.compute.translate = async (job, supervision) =>
      (await translate(job, supervision)).map((one, index) =>
        index === 0 ? { ...one, text: 'Zoe Quill' } : one,
      );
    const { sets, micros } = await app.select({ segments: 6, postEdit: true });
    expect((await forget(app, { text: 'Zoe Quill' })).erased).toMatchObject({
      orderRows: 0,
      orderRecords: 1,
    });
    expect(filesHolding(app.home, ['Zoe Quill'])).toEqual([]);
    expect((await forget(app, { corpus: 'pairs.tsv' })).erased.orderRecords).toBe(sets.pairs.segments - 1);
    expect((await moneyOf(app)).onOrder).toBe(micros);
  });

  test('waits for an order that is being picked, and sweeps the texts of one that was stopped', async () => {
    const app = await TestApp.start();
    await app.import({ pool: POOL });
    const isMeasuring = vi.fn<() => void>();
    app.compute.midTranslating = (_, signal) => (isMeasuring(), untilAborted(signal));
    await app.api.post('/v1/orders', { domain: 'pumps', segments: 9, strategy: 'uncertainty' });
    await vi.waitFor(() => expect(isMeasuring).toHaveBeenCalled(), { timeout: 30_000 });
    await expect(forget(app, { corpus: 'pool.tsv' })).rejects.toThrow(/is being picked/);
    await app.stop();

    const next = await TestApp.start(app.home);
    expect((await forget(next, { corpus: 'pool.tsv' })).erased.vectors).toBe(1);
    expect(filesHolding(app.home, sourcesOf(POOL))).toEqual([]);
  });
});

test('an erasure knows every table and every folder of a home', async () => {
  const app = await withTwoVersions();
  const database = new Kysely({ dialect: sqliteDialect(join(app.home, 'attune.db')) });
  const tables = (await database.introspection.getTables()).map(({ name }) => name);
  await database.destroy();
  expect([...tables, 'staged_rows'].toSorted()).toEqual(Object.keys(TABLES).toSorted());
  const folders = filesOf(app.home).map((path) => path.slice(app.home.length + 1));
  const swept = /^(?:attune\.db|checkpoints|blobs.(?:adapters|memory|uploads|vectors))/;
  expect(folders.filter((path) => !swept.test(path))).toEqual([]);
});

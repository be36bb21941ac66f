import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, it, onTestFinished } from 'vitest';
import { formatStudyReport } from '../cli/output/study-report.js';
import type { Receipt } from '../libs/contracts/erasures.js';
import type { StudyBody, StudyResult } from '../libs/contracts/studies.js';
import { InputError } from '../libs/foundation/errors.js';
import type { Pair } from '../libs/foundation/pairs.js';
import { THIS_PROCESS } from '../libs/platform/holder.js';
import { Store } from '../libs/store/store.js';
import { splitKey } from '../libs/text/keys.js';
import { madeUpPairs, untilAborted } from './support/fake-compute.js';
import { TestApp } from './support/test-app.js';

/** Of eight words each. Finnish to Swedish has no shipped text, which keeps these tests quick. */
const PAIRS = madeUpPairs(120, 1);
const USUAL = {
  from: 'fi',
  to: 'sv',
  model: 'acme/other',
  keep: ['wrongLanguage'],
  words: [80, 160],
  repeats: 1,
};

type Request = Omit<Partial<StudyBody>, 'test'> & { pairs?: Pair[]; test?: Pair[] };

async function study(app: TestApp, { pairs = PAIRS, test, ...request }: Request = {}): Promise<StudyResult> {
  const upload = async (name: string, rows: Pair[]) => {
    const content = Buffer.from(rows.map(({ source, target }) => `${source}\t${target}\n`).join(''));
    return [{ name, upload: await app.api.upload(Readable.from([content], { objectMode: false })) }];
  };
  const files = { files: await upload('pairs.tsv', pairs), test: test && (await upload('test.tsv', test)) };
  return app.api.operate('/v1/studies', { ...USUAL, ...request, ...files });
}

function filesIn(folder: string): string[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
}

describe('a study', () => {
  it('runs the grid with a random arm, and leaves no text, version or file', async () => {
    const app = await TestApp.start();
    const result = await study(app, { strategies: ['clusters'], repeats: 2, seed: 5 });

    expect(result.runs.map(({ strategy, seed, words }) => `${strategy} ${seed} ${words}`)).toEqual(
      ['random', 'clusters'].flatMap((name) =>
        ['5 80', '5 160', '6 80', '6 160'].map((run) => `${name} ${run}`),
      ),
    );
    expect(result.runs.map(({ bought }) => bought.words)).toEqual(result.runs.map(({ words }) => words));
    expect(result.data).toMatchObject({ read: 120, test: 30, validation: 30, pool: 60, poolWords: 480 });
    for (const run of result.runs) expect(run.chrf).toBeGreaterThan(result.base.chrf);
    expect(app.compute.trainings.map(({ pairs }) => pairs.length)).toEqual([20, 20, 20, 20, 10, 10, 10, 10]);
    expect(formatStudyReport(result)).toContain('clusters against random: +0.00 (+0.00 to +0.00) chrF.');

    expect(await app.versions()).toEqual([]);
    await app.stop();
    expect(filesIn(join(app.home, 'blobs'))).toEqual([]);
    const stored = filesIn(app.home)
      .map((path) => readFileSync(path, 'latin1'))
      .join();
    expect(PAIRS.filter(({ source }) => stored.includes(source.slice(5, 16)))).toEqual([]);
  });

  it.each([undefined, PAIRS.slice(0, 15)])('never trains on a near-copy of held-out text', async (test) => {
    const app = await TestApp.start();
    const copies = PAIRS.map(({ source, target }) => ({ source: `${source}!`, target: `${target}!` }));
    const { data } = await study(app, { pairs: [...PAIRS, ...copies, PAIRS[0]!], words: [480], test });
    expect(data).toMatchObject({ dropped: { duplicate: 1 }, test: test ? 15 : 30, pool: test ? 150 : 120 });
    const { pairs, validation } = app.compute.trainings[0]!;
    const all = [
      ...app.compute.translations[0]!.texts,
      ...[...pairs, ...validation].map(({ source }) => source),
    ];
    expect(pairs).toHaveLength(60);
    expect(new Set(all.map(splitKey)).size).toBe(all.length);
  });

  it('goes on after a stop, and shares runs with a larger study but not with another recipe', async () => {
    const first = await TestApp.start();
    const stuck = new Promise<void>((resolve) => {
      first.compute.midTraining = async (signal) => {
        if (first.compute.trainings.length === 4) resolve();
        if (first.compute.trainings.length > 2) await untilAborted(signal);
      };
    });
    const grid: Request = { strategies: ['random'], repeats: 2 };
    const stopped = study(first, grid).catch(() => 'stopped');
    await stuck;
    await first.stop();
    expect(await stopped).toBe('stopped');
    expect(filesIn(join(first.home, 'blobs'))).toEqual([]);

    const app = await TestApp.start(first.home);
    expect((await study(app, { ...grid, pairs: PAIRS.toReversed() })).reusedRuns).toBe(2);
    expect(app.compute.trainings).toHaveLength(2);
    expect((await app.tasks()).map(({ state }) => state)).toEqual(['succeeded', 'cancelled']);
    expect((await study(app, { ...grid, words: [40, 80, 160] })).reusedRuns).toBe(4);
    for (const change of [
      { recipe: { rank: 4 } },
      { beam: 2 },
      { testSize: 20 },
      { model: 'google-t5/t5-small' },
    ])
      expect((await study(app, { ...grid, ...change, repeats: 1 })).reusedRuns).toBe(0);
  });

  it('buys only the rest at each incremental step, by the last model, also when extended later', async () => {
    const app = await TestApp.start();
    await study(app, { strategies: ['random'], incremental: true, words: [80] });
    const { runs, reusedRuns } = await study(app, {
      strategies: ['uncertainty'],
      incremental: true,
      words: [80, 120],
    });
    expect(reusedRuns).toBeGreaterThan(0);
    expect(runs.map(({ bought }) => bought.segments)).toEqual([10, 15, 10, 15]);
    const later = app.compute.trainings.filter(({ startFromPath }) => startFromPath !== undefined);
    expect(later).not.toEqual([]);
    for (const { pairs, earlierPairs, startFromPath } of later) {
      expect(earlierPairs).toEqual(
        app.compute.trainings.find((job) => job.outputPath === startFromPath)!.pairs,
      );
      expect(new Set([...pairs, ...earlierPairs].map(({ source }) => source)).size).toBe(15);
    }
    expect(
      app.compute.translations.some(({ adapterPath, texts }) => adapterPath && texts.length === 50),
    ).toBe(true);
  });

  it("keeps its files through an erasure, as another domain's order does", async () => {
    const app = await TestApp.start();
    await app.import({ pairs: madeUpPairs(10, 7) }, { domain: 'other' });
    const pool = PAIRS.map(({ source }) => `${source}\n`).join('');
    await app.import({ pool });
    const words = async () => {
      const content = Buffer.from('pump 1 0\nvalve 0 1\n');
      const upload = await app.api.upload(Readable.from([content], { objectMode: false }));
      return { kind: 'words', vectors: { name: 'v.txt', upload } } as const;
    };
    const forget = () => app.api.operate<Receipt>('/v1/erasures', { domain: 'other', text: 'nowhere' });

    const uploads = () => filesIn(join(app.home, 'blobs', 'uploads'));
    const seen: [before: string[], after: string[]][] = [];
    app.compute.midEmbedding = async () => {
      const before = uploads();
      await forget();
      seen.push([before, uploads()]);
    };
    await study(app, { strategies: ['clusters'], words: [80], encoder: await words() });
    // The pairs, the vectors, and the table of the words in hand.
    expect(seen[0]![0]).toHaveLength(3);
    for (const [before, after] of seen) expect(after).toEqual(before);

    const store = await Store.openSqlite(join(app.home, 'attune.db'));
    onTestFinished(() => store.close());
    const terms = {
      budget: { unit: 'words', amount: 80 },
      strategy: 'clusters',
      seed: 1,
      postEdit: false,
    } as const;
    const { id } = await store.directions.require({ domain: 'pumps' });
    await store.orders.create(id, { ...terms, encoder: await words() }, THIS_PROCESS);
    await words();
    expect((await forget()).erased.uploads).toBe(1);
    expect(uploads()).toHaveLength(1);
  });

  it('takes the published grid, changed by what is given', async () => {
    const app = await TestApp.start();
    const request: Request = {
      preset: 'published',
      words: undefined,
      epochs: [5],
      pairs: madeUpPairs(600, 2),
    };
    const result = await study(app, { ...request, strategies: ['random'] });
    expect(result).toMatchObject({ unit: 'segments', incremental: true, data: { test: 100, pool: 400 } });
    expect(result.runs.map(({ words }) => words)).toEqual([400, 800, 1200, 1600, 2000, 2400, 2800, 3200]);
    expect(app.compute.trainings.map(({ pairs, recipe }) => [pairs.length, recipe.epochs])).toEqual(
      Array.from({ length: 8 }, () => [50, 5]),
    );
    expect(result.summary.backtest?.forecasts).toBeGreaterThan(0);
  });

  it("trains with the base's own translations where no general pairs are shipped", async () => {
    const app = await TestApp.start();
    await study(app, { from: 'en', to: 'ro', strategies: ['random'] });
    expect(app.compute.trainings.map(({ general }) => general.length)).toEqual([200, 200]);
    expect(app.compute.translations.filter(({ texts }) => texts.length === 200)).toHaveLength(1);
  });

  it('refuses bad input before it trains', async () => {
    const app = await TestApp.start();
    const cases: [Request, RegExp][] = [
      [{ words: [481] }, /481 words is over the pool, which has 480/],
      [{ words: [7] }, /buys nothing: the pool's shortest segment has 8/],
      [{ words: undefined }, /either --words or --segments/],
      [{ segments: [5] }, /either --words or --segments/],
      [{ pairs: PAIRS.slice(0, 40) }, /too few pairs/],
      [{ test: PAIRS.slice(0, 3) }, /test file has 3 usable pairs/],
      [{ repeats: 251 }, /1004 runs, over the limit of 1000/],
      [{ strategies: ['best' as 'random'] }, /Invalid strategies.*sif-tail/],
      [{ encoder: { kind: 'bert' } }, /\(random, default\) uses an encoder/],
      [{ percentiles: { low: 10, high: 90 } }, /is for the strategy sif-tail/],
      [{ to: 'de' }, /cannot translate fi to de/],
    ];
    for (const [request, message] of cases) {
      const error: unknown = await study(app, request).catch((thrown: unknown) => thrown);
      expect(error).toBeInstanceOf(InputError);
      expect(String(error)).toMatch(message);
    }
    expect(app.compute.trainings).toEqual([]);
  });
});

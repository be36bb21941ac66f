import { text } from 'node:stream/consumers';
import { parse, type DefaultTreeAdapterTypes as Html } from 'parse5';
import { describe, expect, it } from 'vitest';
import { describeReport } from '../cli/reporting.js';
import { orderRowId } from '../libs/contracts/orders.js';
import type { Report } from '../libs/contracts/reports.js';
import { Chrf } from '../libs/scoring/index.js';
import { BASE_SKILL, madeUpPairs } from './support/fake-compute.js';
import { TestApp } from './support/test-app.js';

const domain = 'pumps';
const generalTest = madeUpPairs(5, 99, 'everyday');
const pool = madeUpPairs(200, 50)
  .map(({ source }) => `${source}\n`)
  .join('');

const reportOf = (app: TestApp, query = {}) => app.api.get<Report>('/v1/reports', query);
const fileOf = async (app: TestApp, format: string) =>
  text((await app.api.download('/v1/reports', { format })).body);
const directionOf = (report: Report) => report.domains[0]!.directions[0]!;

/** Version 1, on 480 words and with 30 test segments. Compute costs $1 a second. */
async function trainedApp(): Promise<TestApp> {
  const app = await TestApp.start(undefined, { ATTUNE_CORE_HOUR_PRICE: '1800' });
  await app.import({ pairs: madeUpPairs(100, 1), 'general-test': generalTest });
  await app.train();
  return app;
}

function elementsOf(node: Html.ParentNode): Html.Element[] {
  return node.childNodes.flatMap((child) => ('tagName' in child ? [child, ...elementsOf(child)] : []));
}

describe('a report', () => {
  it('scores all versions on the segments they share, and translates nothing', async () => {
    const app = await trainedApp();
    await app.import({ pairs: madeUpPairs(50, 2) });
    const second = await app.train();
    // Version 1 was live until now, so it has translated these too.
    const shared = await app.export('test');
    await app.import({ pairs: madeUpPairs(50, 3) });
    app.compute.skill = { ...BASE_SKILL, domain: 7 };
    const third = await app.train();
    const translated = app.compute.translations.length;

    const { versions, ...direction } = directionOf(await reportOf(app, { domain }));
    expect(app.compute.translations).toHaveLength(translated);
    expect(direction).toMatchObject({ testSegments: 60, comparedSegments: 45, forecast: { points: 3 } });
    expect(versions.map(({ words }) => words)).toEqual([0, 480, 8 * second.pairs, 8 * third.pairs]);
    const chrf = new Chrf();
    const outputs = shared.map(({ source, target }) => target.slice(0, -5) + source.slice(-5));
    const expected = chrf.score(chrf.statistics(outputs, [shared.map(({ target }) => target)]));
    expect(versions[3]!.scores!.chrf).toBe(expected);
    const [, one, two] = versions.map(({ cumulative }) => cumulative.computeMicros);
    expect(two! - one!).toBe(second.cost.micros);
  });

  it('counts words from the round they went into, and looks past those on order', async () => {
    const app = await trainedApp();
    await app.api.post(`/v1/domains/${domain}/settings`, { budget: 500 });
    await app.import({ pool });
    const order = await app.select({ words: 160, strategy: 'random', postEdit: true });
    const rows = String(await app.orderFile(order.id, 'order.csv')).split('\r\n');
    const back = rows.slice(1, 11).map((row, index) => {
      const source = /pump(?: [a-z]{5}){7}/.exec(row)![0];
      return `${orderRowId(order.id, index + 1)},${source},${source.toUpperCase()}\n`;
    });
    await app.importFiles([{ name: 'back.csv', role: 'pairs', content: `id,en,de\n${back.join('')}` }]);
    await app.train();

    const report = await reportOf(app);
    const { versions, spent, onOrder, postEdit, forecast } = directionOf(report);
    expect(versions.map(({ cumulative }) => cumulative.wordsBought)).toEqual([0, 0, 80]);
    const { delivered, outstanding } = (await app.orders())[0]!;
    expect(spent.wordsMicros).toBe(delivered.micros);
    expect(onOrder).toEqual({ words: 80, micros: outstanding.micros });
    // Version 1 gets two words of eight wrong.
    expect(postEdit!.edits / postEdit!.words).toBe(0.25);
    expect(forecast).toMatchObject({ fromWords: 480 + order.sets.pairs.words, micros: 120e6 });
    expect(forecast!.lastWords).toBe(480 + postEdit!.words);
    expect(report.domains[0]!.budget!.leftMicros).toBe(500e6 - order.micros - spent.computeMicros);
    expect(describeReport(report)).toContain('On order: 80 words');
    expect(await fileOf(app, 'csv')).toContain(`,spent,,,,,,,,,80,${delivered.micros / 1e6},`);
  });

  it('ranks domains by what a dollar buys, with untrained ones last', async () => {
    const app = await trainedApp();
    await app.import({ pool }, { domain: 'blank' });
    await app.import({ pairs: madeUpPairs(100, 1), 'general-test': generalTest }, { domain: 'valves' });
    await app.train({ domain: 'valves' });
    await app.api.post('/v1/domains/valves/settings', { prices: { word: 0.06 } });
    const report = await reportOf(app);
    const { ranking } = report;
    expect(ranking.map((entry) => entry.domain)).toEqual(['valves', 'pumps', 'blank']);
    expect(ranking[0]!.chrfPer100Dollars).toBeCloseTo(2 * ranking[1]!.chrfPer100Dollars!);
    expect(ranking[2]).toMatchObject({ gain: null, advice: 'too-early' });
    expect(describeReport(report)).toContain('Those with no curve come last');
    expect(await fileOf(app, 'csv')).toMatch(
      /^pumps,en,de,forecast,.*,2,,,"The next 1,000 words should buy/m,
    );
  });

  it('keeps names as text in a page, a spreadsheet and a terminal', async () => {
    const app = await trainedApp();
    await app.import({ pool });
    const name = '=1+1 <script src="x"></script>';
    await app.api.post(`/v1/domains/${domain}/settings`, {
      prices: { hosted: { [name]: { perMillionCharacters: 20 } } },
    });

    const page = await fileOf(app, 'html');
    const elements = elementsOf(parse(page));
    expect(elements.filter(({ tagName }) => tagName === 'svg')).toHaveLength(4);
    expect(elements.map(({ tagName }) => tagName)).not.toContain('script');
    expect(elements.flatMap(({ attrs }) => attrs).filter((one) => /^(?:src|href)$/.test(one.name))).toEqual(
      [],
    );
    expect(page).toContain('=1+1 &lt;script');
    expect(page).not.toMatch(/NaN|undefined|url\(/);
    expect(await fileOf(app, 'csv')).toContain(`,bill,"'=1+1 <script src=""x""></script>",`);
    expect(describeReport(await reportOf(app))).toContain(name);
  });

  it('measures distances only when asked, and goes out without them where it cannot', async () => {
    const app = await trainedApp();
    expect(directionOf(await reportOf(app, { distances: true })).distances).toEqual({
      missing: expect.stringContaining('no pool'),
    });
    await app.import({ pool });
    expect(directionOf(await reportOf(app))).not.toHaveProperty('distances');
    expect(app.compute.embeddings).toEqual([]);
    await app.import({ pool }, { domain: 'nordic', from: 'fi', to: 'sv' });
    expect(directionOf(await reportOf(app, { domain: 'nordic', distances: true })).distances).toEqual({
      missing: expect.stringContaining('no general text'),
    });
    app.compute.midEmbedding = () => Promise.reject(new Error('The model is gone.'));
    expect(await fileOf(app, 'html')).toContain('There is no plot of distances. The model is gone.');
  });

  it('is empty in an empty home, and refuses an unknown domain or a bad volume', async () => {
    const app = await TestApp.start();
    expect(describeReport(await reportOf(app))).toContain('no domain to report on');
    await expect(reportOf(app, { domain })).rejects.toThrow('no domain named pumps');
    await expect(reportOf(app, { from: 'de' })).rejects.toThrow('No domain has those languages');
    for (const characters of [-1, '', 'many'])
      await expect(reportOf(app, { characters })).rejects.toThrow('characters');
  });
});

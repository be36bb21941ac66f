import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { InputError } from '../../libs/foundation/errors.js';
import type { Pair } from '../../libs/foundation/pairs.js';
import { THIS_PROCESS } from '../../libs/platform/holder.js';
import { madeUpPairs } from '../../test/support/fake-compute.js';
import { filesIn } from '../../test/support/scratch.js';
import { TestApp } from '../../test/support/test-app.js';

const PAIR_ROLES = ['pairs', 'test', 'general', 'general-test', 'corrections'];
const nearCopy = ({ source, target }: Pair): Pair => ({
  source: `${source.toUpperCase()}!`,
  target: `${target}!`,
});
/** Undoes `nearCopy`, without the product's own notion of likeness. */
const origins = (pairs: Pair[]) => new Set(pairs.map(({ source }) => source.toLowerCase().replace('!', '')));
const shared = (first: Pair[], second: Pair[]) =>
  [...origins(first)].filter((source) => origins(second).has(source));

describe('an import', () => {
  it('counts what it drops by reason, and stores text as it came', async () => {
    const app = await TestApp.start();
    const rows = [
      'It\'s  "on"; --\tEs ist an 🎂 ',
      'It\'s "on"; --\tEs ist an 🎂',
      'Off\t ',
      '\u200b\tAus',
      'Off\tAus',
    ];
    const result = await app.import({ general: rows.join('\r\n') });
    expect(result).toMatchObject({ read: 5, kept: 2, dropped: { duplicate: 1, empty: 2 } });
    expect(await app.export('general')).toEqual([
      { source: 'It\'s  "on"; --', target: 'Es ist an 🎂 ' },
      { source: 'Off', target: 'Aus' },
    ]);
    expect(filesIn(app.home)).toEqual([]);
  });

  it("stores a spreadsheet's text without its quoting", async () => {
    const app = await TestApp.start();
    await app.import({ general: 'Off\tAus\r\n"Press ""On"""\t"Drücke\nAn"\r\n' });
    expect(await app.export('general')).toEqual([
      { source: 'Off', target: 'Aus' },
      { source: 'Press "On"', target: 'Drücke An' },
    ]);
  });

  it("orders the columns by a header that names the direction's languages", async () => {
    const app = await TestApp.start();
    await app.import({ general: 'en\tde\nOff\tAus\n' });
    await app.import({ general: 'German\tEnglish\nAn\tOn\n' }, { from: undefined, to: undefined });
    expect(await app.export('general')).toEqual([
      { source: 'Off', target: 'Aus' },
      { source: 'On', target: 'An' },
    ]);
  });

  it('splits the same pairs alike in any order, and loses none', async () => {
    const app = await TestApp.start();
    const pairs = madeUpPairs(400, 1);
    expect((await app.import({ pairs })).totals).toMatchObject({ pairs: 275, validation: 25, test: 100 });
    await app.import({ pairs: pairs.toReversed() }, { domain: 'reversed' });
    expect(origins(await app.export('test', 'reversed'))).toEqual(origins(await app.export('test')));
    const stored = await Promise.all(
      (['pairs', 'validation', 'test'] as const).map((role) => app.export(role)),
    );
    expect(origins(stored.flat())).toEqual(origins(pairs));
  });

  it('reads more rows than fit one batch or one page', async () => {
    const app = await TestApp.start();
    const general = madeUpPairs(11_000, 1);
    await app.import({ general });
    expect(await app.export('general')).toEqual(general);
  });

  it('changes nothing when repeated', async () => {
    const app = await TestApp.start();
    const files = { pairs: madeUpPairs(100, 1), test: madeUpPairs(20, 2), general: madeUpPairs(5, 3) };
    const first = await app.import(files);
    expect(await app.import(files)).toMatchObject({
      kept: 0,
      dropped: { alreadyImported: 125 },
      totals: first.totals,
    });
  });

  it('takes no test share beside a test set, and a tenth of later pairs', async () => {
    const app = await TestApp.start();
    const [pairs, test] = [madeUpPairs(400, 1), madeUpPairs(50, 2)];
    const expected = { pairs: 375, validation: 25, test: 50 };
    expect((await app.import({ pairs, test })).totals).toMatchObject(expected);
    await app.import({ test }, { domain: 'stepwise' });
    expect((await app.import({ pairs }, { domain: 'stepwise' })).totals).toMatchObject(expected);
    expect((await app.import({ pairs: madeUpPairs(100, 3) })).totals).toMatchObject({ test: 60 });
  });

  it('is done once when two processes make it at the same time', async () => {
    const first = await TestApp.start();
    const second = await TestApp.start(first.home);
    const results = await Promise.all(
      [first, second].map((app) => app.import({ pairs: madeUpPairs(100, 1) })),
    );
    expect(new Set(results.map(({ kept }) => kept))).toEqual(new Set([0, 100]));
    expect(await first.export('pairs')).toHaveLength(60);
  });

  it('clears away the uploads of a process that was killed', async () => {
    const app = await TestApp.start();
    const leftover = join(app.home, 'blobs', 'uploads', THIS_PROCESS.replace(/\w+$/, '00000000'));
    mkdirSync(leftover, { recursive: true });
    writeFileSync(join(leftover, 'half.partial'), 'a\tb');
    await app.import({ general: 'a\tb' });
    expect(filesIn(app.home)).toEqual([]);
  });
});

describe('the test set', () => {
  it('takes its segments out of pairs and general text that were imported first', async () => {
    const app = await TestApp.start();
    const general = madeUpPairs(10, 2);
    await app.import({ pairs: madeUpPairs(100, 1), general });
    const test = [...(await app.export('pairs')).slice(0, 7), ...general.slice(0, 3)].map(nearCopy);
    expect(await app.import({ test })).toMatchObject({
      kept: 10,
      withheld: 10,
      totals: { pairs: 53, general: 7 },
    });
  });

  it('does not take a segment that a version was trained on, shipped general text included', async () => {
    const app = await TestApp.start();
    await app.import({ pairs: madeUpPairs(100, 1) });
    await app.train();
    const { pairs, validation, general } = app.compute.trainings[0]!;
    const test = [...[pairs[0]!, validation[0]!, general[0]!].map(nearCopy), ...madeUpPairs(1, 2)];
    expect(await app.import({ test })).toMatchObject({
      kept: 1,
      dropped: { alreadyTrainedOn: 3 },
      withheld: 0,
    });
    expect((await app.import({ pairs: general.slice(0, 200) })).totals).toMatchObject({
      test: 31,
      validation: 10,
    });
  });

  it('loses a segment that was imported while it was being trained on', async () => {
    const app = await TestApp.start();
    await app.import({ pairs: madeUpPairs(100, 1) });
    const [trained] = await app.export('pairs');
    app.compute.midTraining = () => app.import({ test: [trained!] });
    expect((await app.train()).testSegments).toBe(30);
  });

  it('is kept out of the shipped general text', async () => {
    const app = await TestApp.start();
    await app.import({ pairs: madeUpPairs(100, 1) });
    await app.train();
    const test = app.compute.trainings[0]!.general.slice(0, 20);
    await app.import({ pairs: madeUpPairs(100, 1), test }, { domain: 'second' });
    await app.train({ domain: 'second' });
    expect(shared(test, app.compute.trainings[1]!.general)).toEqual([]);
  });

  it('never shares a source with anything trained on, in any order of imports and trainings', async () => {
    const app = await TestApp.start();
    const originals = madeUpPairs(150, 1);
    const rows = fc.shuffledSubarray([...originals, ...originals.map(nearCopy)], {
      minLength: 20,
      maxLength: 90,
    });
    const steps = fc.array(fc.tuple(fc.constantFrom(...PAIR_ROLES), rows, fc.boolean()), {
      minLength: 3,
      maxLength: 5,
    });
    let run = 0;
    const property = fc.asyncProperty(steps, async (imports) => {
      const direction = { domain: `run-${run++}`, from: 'fi', to: 'sv', model: 'acme/other' };
      const { domain } = direction;
      app.compute.trainings.length = 0;
      await app.import({ pairs: madeUpPairs(50, 2) }, direction);
      for (const [role, pairs, trains] of imports) {
        await app.import({ [role]: pairs }, direction);
        if (trains) await app.train({ domain });
      }
      const read = async (...roles: Parameters<TestApp['export']>[0][]) =>
        (await Promise.all(roles.map((role) => app.export(role, domain)))).flat();
      const trained = app.compute.trainings.flatMap((job) => [
        ...job.pairs,
        ...job.earlierPairs,
        ...job.general,
      ]);
      trained.push(...(await read('pairs', 'general')));
      expect(shared(await read('test', 'general-test'), [...trained, ...(await read('validation'))])).toEqual(
        [],
      );
      expect(shared(await read('validation'), trained)).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 6, endOnFailure: true });
  });
});

describe('a refused import', () => {
  const pairs = madeUpPairs(100, 1);
  it.each([
    ['an empty file', { pairs, test: '' }, {}, /test\.tsv is empty/],
    ['one column', { pairs, general: 'a\nb\nc\n' }, {}, /general\.tsv.*one column/],
    ['an empty column', { pairs: 'a\t\nb\t\n' }, {}, /Nothing of pairs\.tsv.* 2 empty[^]*--as pool/],
    [
      'too few pairs',
      { pairs: pairs.slice(0, 20) },
      { forTraining: true },
      /Too few pairs to train.* 12 to train on/,
    ],
    [
      'too small a test',
      { pairs, test: madeUpPairs(3, 2) },
      { forTraining: true },
      /Too few pairs to test on.*--test/,
    ],
    ['an unknown model', { pairs }, { model: 'acme/none' }, /no model acme\/none/],
    ['the wrong model', { pairs }, { model: 'acme/other', to: 'hr' }, /cannot translate en to hr/],
    ['no default model', { pairs }, { to: 'hr', forTraining: true }, /Give --model/],
    ['no languages', { pairs }, { to: undefined }, /Give --from and --to/],
    ['one language twice', { pairs }, { to: 'EN' }, /both en/],
    ['a bad language', { pairs }, { to: 'not a code' }, /Invalid to: .*no language code/],
    ['a bad name', { pairs }, { domain: '../x' }, /Invalid domain/],
  ])('leaves nothing behind: %s', async (_, files, request, message) => {
    const app = await TestApp.start();
    const error: unknown = await app.import(files, request).catch((reason: unknown) => reason);
    expect(error).toBeInstanceOf(InputError);
    expect(String(error)).toMatch(message);
    expect(await app.versions()).toEqual([]);
    await app.stop();
    expect(filesIn(app.home)).toEqual([]);
  });

  it('leaves an existing direction as it was', async () => {
    const app = await TestApp.start();
    await app.import({ pairs });
    const more = madeUpPairs(50, 2);
    await expect(app.import({ pairs: more }, { model: 'acme/other' })).rejects.toThrow(
      /is built on google-t5/,
    );
    await expect(app.import({ pairs: more, test: 'oops' })).rejects.toThrow(/one column/);
    const test = await app.export('pairs');
    await expect(app.import({ test }, { forTraining: true })).rejects.toThrow(/Too few pairs to train/);
    expect(await app.export('pairs')).toEqual(test);
  });
});

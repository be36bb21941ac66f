import { describe, expect, it } from 'vitest';
import type { CorrectionResult } from '../libs/contracts/corrections.js';
import type { GlossaryChange, GlossaryCheck, GlossaryView } from '../libs/contracts/glossary.js';
import { MAX_REQUEST_CHARACTERS, MAX_TEXT_CHARACTERS } from '../libs/contracts/translations.js';
import { madeUpPairs } from './support/fake-compute.js';
import { TestApp } from './support/test-app.js';

const DIRECTION = { domain: 'pumps', from: 'en', to: 'de' };
const VALVE = { source: 'Shut the small valve now.', target: 'Schließen Sie jetzt das kleine Ventil.' };

function correct(app: TestApp, pair: object) {
  return app.api.post<CorrectionResult>('/v1/corrections', { ...DIRECTION, ...pair });
}

function addTerms(app: TestApp, terms: object[], fields: object = {}) {
  return app.api.post<GlossaryChange>('/v1/glossary', { ...DIRECTION, terms, ...fields });
}

async function listTerms(app: TestApp, search?: string): Promise<string[]> {
  const { terms } = await app.api.get<GlossaryView>('/v1/glossary', { domain: 'pumps', search });
  return terms.map(({ source, target, status }) => `${source}>${target} ${status}`);
}

/** What the engine is told about a text. */
async function guideFor(app: TestApp, text: string, request: object = {}) {
  await app.translate({ domain: 'pumps', text: [text], ...request });
  return app.compute.translations.at(-1)!.guides![0];
}

describe('corrections', () => {
  it('apply to the next request of another process, and the newest wins, also going back', async () => {
    const app = await TestApp.start();
    const server = await TestApp.start(app.home);
    await app.import({ pairs: [VALVE] });
    expect((await guideFor(server, VALVE.source))?.matches).toEqual([VALVE]);

    let previous = VALVE.target;
    for (const target of ['Ventil zu.', 'Ventil schließen.', 'Ventil zu.', 'Ventil zu.']) {
      expect(await correct(app, { source: VALVE.source, target })).toMatchObject({ previous, warnings: [] });
      const matches = [{ source: VALVE.source, target }];
      expect((await guideFor(server, ` ${VALVE.source}`))?.matches).toEqual(matches);
      expect((await guideFor(server, 'Shut the large valve now.'))?.matches).toEqual(matches);
      previous = target;
    }
    await app.import({ pairs: [{ source: VALVE.source, target: 'Machen Sie das kleine Ventil jetzt zu.' }] });
    expect((await guideFor(server, VALVE.source))?.matches[0]?.target).toBe('Ventil zu.');
  });

  it('of a sentence win inside a longer pair, until that is corrected whole', async () => {
    const app = await TestApp.start();
    const call = { source: 'Call us if it leaks.', target: 'Rufen Sie uns bei Lecks an.' };
    const both = { source: `${VALVE.source} ${call.source}`, target: `${VALVE.target} ${call.target}` };
    await app.import({ pairs: [both] });
    const mended = { source: VALVE.source, target: 'Ventil zu.' };
    await correct(app, mended);
    expect((await guideFor(app, both.source))?.matches).toEqual([mended, call]);
    await correct(app, both);
    expect((await guideFor(app, both.source))?.matches).toEqual([both]);
  });

  it('win over a pair with the tags of the text, which a newer import without them does not', async () => {
    const app = await TestApp.start();
    const tagged = {
      source: 'Shut the <b>small</b> valve now.',
      target: 'Das <b>kleine</b> Ventil jetzt schließen.',
    };
    const text = 'Shut the <1>small</1> valve now.';
    await app.import({ pairs: [tagged, VALVE] });
    expect((await guideFor(app, text))?.matches).toEqual([tagged]);
    expect((await guideFor(app, VALVE.source))?.matches).toEqual([VALVE]);
    await correct(app, { ...VALVE, target: 'Ventil zu.' });
    expect((await guideFor(app, text))?.matches).toEqual([{ ...VALVE, target: 'Ventil zu.' }]);
  });

  it('are trained on in place of what they supersede', async () => {
    const app = await TestApp.start();
    await app.import({ pairs: madeUpPairs(200, 1) });
    await app.train();
    const { source } = (await app.export('pairs'))[0]!;

    for (const [round, target] of ['FIRST', 'SECOND', 'FIRST'].entries()) {
      const other = await correct(app, madeUpPairs(1, 10 + round)[0]!);
      expect(await correct(app, { source, target })).toMatchObject({ trained: true });
      await app.train();
      const { pairs, earlierPairs } = app.compute.trainings.at(-1)!;
      expect(pairs).toEqual([
        { source: other.source, target: other.target },
        { source, target },
      ]);
      expect(earlierPairs.filter((pair) => pair.source === source)).toEqual([]);
    }
    await correct(app, { source, target: 'FIRST' });
    expect(await app.train()).toMatchObject({ reused: true });
  });

  it('of held-out text are served, and reach neither training, the test set nor the gate', async () => {
    const app = await TestApp.start();
    await app.import({ pairs: madeUpPairs(200, 1) });
    await addTerms(app, [{ source: 'pump', target: 'Pumpe' }]);
    const sets = async () =>
      Promise.all((['test', 'validation', 'pairs'] as const).map((set) => app.export(set)));
    const before = await sets();
    for (const source of [before[0]![0]!.source, `${before[1]![0]!.source.toUpperCase()}!`]) {
      expect(await correct(app, { source, target: 'Berichtigt' })).toMatchObject({ trained: false });
      expect((await guideFor(app, source))?.matches).toEqual([{ source, target: 'Berichtigt' }]);
    }
    expect(await sets()).toEqual(before);

    app.compute.translations.length = 0;
    await app.train();
    expect(JSON.stringify(app.compute.trainings)).not.toContain('Berichtigt');
    expect(app.compute.translations.length).toBeGreaterThan(0);
    expect(app.compute.translations.filter(({ guides }) => guides)).toEqual([]);
  });

  it('warn of placeholders that differ, but not of ones that are put in another order', async () => {
    const app = await TestApp.start();
    const warnings = async (source: string, target: string) =>
      (await correct(app, { source, target })).warnings;
    expect(await warnings('Hello {name}, <b>go</b>', 'Hallo {Name}, <b>los</b>')).toEqual([
      expect.stringMatching(/lacks.*: \{name\}$/),
      expect.stringMatching(/has.*: \{Name\}$/),
    ]);
    expect(await warnings('%s of %s', '%s')).toHaveLength(1);
    expect(await warnings('%s has %d', '%2$d hat %1$s')).toEqual([]);
  });

  it.each([
    [{ source: ' \u200B', target: 'Tank' }, /source: it is empty/],
    [{ source: 'tank', target: '' }, /target: it is empty/],
    [{ source: 'tank', target: '<b></b>' }, /target has no text/],
    [{ source: 'ta\0nk', target: 'Tank' }, /NUL/],
    [{ source: 'tank '.repeat(20_000), target: 'Tank' }, /limit of 50000/],
    [{ ...VALVE, from: undefined }, /no domain named pumps/],
  ])('are refused without a trace: %#', async (fields, message) => {
    const app = await TestApp.start();
    await expect(correct(app, fields)).rejects.toThrow(message);
    expect(await app.versions()).toEqual([]);
  });
});

describe('the glossary', () => {
  it('applies to the next request of another process, until a term is removed', async () => {
    const app = await TestApp.start();
    const server = await TestApp.start(app.home);
    await addTerms(app, [{ source: 'tank', target: 'Behälter' }]);
    expect(await guideFor(server, 'Check the valves.')).toBeNull();
    await addTerms(app, [{ source: 'valve', target: 'Ventil' }]);
    expect((await guideFor(server, 'Check the valves.'))?.terms).toEqual([
      { source: 'valve', target: 'Ventil', status: 'preferred' },
    ]);
    await app.api.post('/v1/glossary/removals', { domain: 'pumps', source: 'Valve' });
    expect(await guideFor(server, 'Check the valves.')).toBeNull();
    await expect(app.api.post('/v1/glossary/removals', { domain: 'pumps', source: 'valve' })).rejects.toThrow(
      /has no term "valve"/,
    );
  });

  it('adds targets, changes a status, and replaces only targets of the same kind', async () => {
    const app = await TestApp.start();
    await app.import({ glossary: [{ source: 'pump', target: 'Pumpe' }] });
    await addTerms(app, [
      { source: 'pump', target: 'Förderer' },
      { source: 'pump', target: 'Pümpel', status: 'admitted' },
      { source: 'WHO', status: 'keep' },
    ]);
    expect(await addTerms(app, [{ source: ' pump ', target: 'Pumpe' }])).toMatchObject({
      added: [],
      removed: [],
    });
    await addTerms(app, [{ source: 'pump', target: 'Pümpel', status: 'forbidden' }]);
    const replacing = [
      { source: 'Pump', target: 'Kreiselpumpe' },
      { source: 'who', target: 'wer' },
    ];
    expect((await addTerms(app, replacing, { replace: true })).removed).toHaveLength(2);
    await app.import({ glossary: [{ source: 'tank', target: 'Behälter' }] });
    expect(await listTerms(app)).toEqual([
      'WHO>WHO keep',
      'pump>Pümpel forbidden',
      'Pump>Kreiselpumpe preferred',
      'who>wer preferred',
      'tank>Behälter preferred',
    ]);
    expect(await listTerms(app, 'BEHÄL')).toEqual(['tank>Behälter preferred']);

    const keep = (source: string) => addTerms(app, [{ source, status: 'keep' }], { replace: true });
    expect((await keep('Tank')).removed).toEqual([]);
    expect((await keep('Pump')).removed).toMatchObject([{ target: 'Kreiselpumpe' }]);
  });

  it('refuses a term without a target, and a target for one to keep', async () => {
    const app = await TestApp.start();
    await expect(addTerms(app, [{ source: 'pump' }])).rejects.toThrow(/give a target/);
    await expect(addTerms(app, [{ source: 'Acme', target: 'Akme', status: 'keep' }])).rejects.toThrow(
      /no target/,
    );
  });

  it('is held against the pairs by stem, and never against the test set', async () => {
    const app = await TestApp.start();
    const wrong = { source: 'Drain the tank.', target: 'Leeren Sie den Tank.' };
    await app.import({
      test: [{ source: 'Open the valve.', target: 'Öffnen Sie die Klappe.' }],
      pairs: [
        { source: 'Fill one tank, then the other tank.', target: 'Füllen Sie einen Tank, dann den anderen.' },
        wrong,
        { source: 'Check the valves of both tanks.', target: 'Prüfen Sie die Ventile beider Behälter.' },
        { source: 'Press the button {valve}.', target: 'Drücken Sie den Knopf {valve}.' },
      ],
    });
    await addTerms(app, [
      { source: 'tank', target: 'Behälter' },
      { source: 'valve', target: 'Ventil' },
      { source: 'button', target: 'Knopf', status: 'forbidden' },
    ]);
    expect(
      await app.api.get<GlossaryCheck>('/v1/glossary/contradictions', { domain: 'pumps' }),
    ).toMatchObject({
      checkedPairs: 4,
      totalPairs: 4,
      uses: 5,
      followed: 2,
      contradicted: [
        { source: 'tank', pairs: 3, contradicting: 2, example: wrong },
        { source: 'button', pairs: 1, contradicting: 1 },
      ],
    });
  });
});

describe('a translation request', () => {
  it('can leave out the memory or the glossary, and is guided in HTML too', async () => {
    const app = await TestApp.start();
    await correct(app, VALVE);
    const { added: terms } = await addTerms(app, [{ source: 'valve', target: 'Ventil' }]);
    expect(await guideFor(app, VALVE.source, { memory: false })).toEqual({ terms, matches: [] });
    expect(await guideFor(app, VALVE.source, { glossary: false })).toEqual({ terms: [], matches: [VALVE] });
    expect(await guideFor(app, '<p>Shut the <b>small</b>\n  valve now.</p>', { format: 'html' })).toEqual({
      terms,
      matches: [VALVE],
    });
  });

  it('is refused past the limits, before any work', async () => {
    const app = await TestApp.start();
    const longest = 'a'.repeat(MAX_TEXT_CHARACTERS);
    const full = Array.from({ length: MAX_REQUEST_CHARACTERS / MAX_TEXT_CHARACTERS }, () => longest);
    const translate = (text: string[]) => app.translate({ from: 'en', to: 'de', text });
    await expect(translate([`${longest}a`])).rejects.toThrow(/text\.0: it is over the limit/);
    await expect(translate([...full, 'a'])).rejects.toThrow(/several requests/);
    expect(app.compute.translations).toEqual([]);
    expect((await translate(full)).translations).toHaveLength(full.length);
  });

  it('names the way out where the direction has no base model', async () => {
    const app = await TestApp.start();
    await app.import({ glossary: [{ source: 'valve', target: 'ventil' }] }, { to: 'hr' } as object);
    await expect(app.translate({ domain: 'pumps' })).rejects.toThrow(/no base model for en to hr.*--model/);
  });
});

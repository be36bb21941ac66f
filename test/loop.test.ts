import { describe, expect, it } from 'vitest';
import { InputError } from '../libs/foundation/errors.js';
import { PIPELINE_REVISION } from '../libs/text/revision.js';
import { BASE_SKILL, madeUpPairs, untilAborted } from './support/fake-compute.js';
import { filesIn } from './support/scratch.js';
import { TestApp } from './support/test-app.js';

const domain = 'pumps';
const generalTest = madeUpPairs(20, 99, 'everyday');

async function withPairs(environment?: NodeJS.ProcessEnv): Promise<TestApp> {
  const app = await TestApp.start(undefined, environment);
  await app.import({ pairs: madeUpPairs(100, 1), 'general-test': generalTest });
  return app;
}

async function trainOnMore(app: TestApp, seed: number, skill: number) {
  await app.import({ pairs: madeUpPairs(50, seed) });
  app.compute.skill = { domain: skill, general: BASE_SKILL.general };
  return app.train();
}

/** Starts a training that never ends by itself. */
async function startEndlessTraining(app: TestApp): Promise<void> {
  app.compute.midTraining = untilAborted;
  app.train().catch(() => undefined);
  await expect.poll(() => app.compute.trainings, { timeout: 10_000 }).toHaveLength(1);
}

describe('training', () => {
  it('puts a better version live, serves it, and records how it was made', async () => {
    const app = await withPairs({ ATTUNE_CORE_HOUR_PRICE: '1800' });
    expect(await app.translate({ domain })).toMatchObject({
      version: 0,
      translations: [{ text: 'PUMP A B C d e f g' }],
    });
    const result = await app.train();
    expect(result).toMatchObject({ version: 1, promoted: true, reused: false, pairs: 60, testSegments: 30 });
    expect(result.adapted.chrf - result.base.chrf).toBeCloseTo(result.gain.chrf);
    expect(result.gain.chrf).toBeGreaterThan(10);
    expect(result.changes).toHaveLength(3);
    expect(result.signatures.chrf).toMatch(/^chrF.*nrefs:1/);
    expect(result.training).toMatchObject({
      parent: 0,
      recipe: { seed: 1 },
      dataFingerprint: expect.stringMatching(/^[0-9a-f]{64}$/),
      modelRevision: '0'.repeat(40),
      pipelineRevision: PIPELINE_REVISION,
    });
    // Two cores at $1,800 an hour are $1 a second.
    expect(result.trainSeconds).toBeGreaterThan(0);
    expect(result.cost.micros).toBe(Math.round((result.trainSeconds + result.cost.evaluateSeconds) * 1e6));
    expect(await app.translate({ domain })).toMatchObject({
      domain,
      version: 1,
      model: 'google-t5/t5-small',
      translations: [{ text: 'PUMP A B C D E f g' }],
    });
    expect(filesIn(app.home)).toEqual([expect.stringMatching(/adapters.*1\.safetensors$/)]);
  });

  it('goes on from the live version, and translates no text twice with one version', async () => {
    const app = await withPairs();
    await app.train();
    const turnedDown = await trainOnMore(app, 2, 5);
    expect(turnedDown).toMatchObject({ version: 2, promoted: false, liveVersion: 1, testSegments: 45 });
    expect(turnedDown.gate.checks.map(({ outcome }) => outcome)).toEqual(['passed', 'failed', 'passed']);
    expect(await trainOnMore(app, 3, 7)).toMatchObject({ version: 3, promoted: true, live: { version: 1 } });

    const [first, , third] = app.compute.trainings;
    expect(third!.startFromPath).toMatch(/1\.safetensors$/);
    expect(third!.earlierPairs).toEqual(first!.pairs);
    expect([...third!.earlierPairs, ...third!.pairs]).toEqual(await app.export('pairs'));
    const made = app.compute.translations.flatMap((job) =>
      job.texts.map((text) => `${job.adapterPath} ${text}`),
    );
    expect(new Set(made).size).toBe(made.length);
  });

  it('turns down a version that loses on general text', async () => {
    const app = await withPairs();
    app.compute.skill = { domain: 8, general: 5 };
    const { promoted, gate } = await app.train();
    expect([promoted, gate.checks[2]]).toMatchObject([false, { name: 'general', outcome: 'failed' }]);
    expect((await app.translate({ domain })).version).toBe(0);
  });

  it('reports the existing version when nothing is new, and does not undo a rollback', async () => {
    const app = await withPairs();
    const first = await app.train();
    await app.import({ pairs: madeUpPairs(100, 1) });
    expect(await app.train()).toEqual({ ...first, reused: true });
    await app.api.post('/v1/rollbacks', { domain });
    expect(await app.train()).toMatchObject({ version: 1, promoted: false, liveVersion: 0 });
    expect(app.compute.trainings).toHaveLength(1);
  });

  it('scores the existing version again when only the test set has grown', async () => {
    const app = await withPairs();
    await app.train();
    await app.import({ test: madeUpPairs(70, 2) });
    expect(await app.train()).toMatchObject({ version: 1, reused: true, testSegments: 100 });
    expect(app.compute.trainings).toHaveLength(1);
  });

  it('starts from the base model when only the recipe is new', async () => {
    const app = await withPairs();
    await app.train();
    expect(await app.train({ recipe: { seed: 2 } })).toMatchObject({
      version: 2,
      training: { parent: 0, newPairs: 60 },
    });
    expect(app.compute.trainings[1]).toMatchObject({
      recipe: { seed: 2 },
      startFromPath: undefined,
      earlierPairs: [],
    });
    await expect(app.train({ recipe: { sede: 2 } })).rejects.toThrow(/Invalid recipe.*sede/);
  });

  it('refuses too few pairs before it queues anything', async () => {
    const app = await TestApp.start();
    await app.import({ pairs: madeUpPairs(10, 1) });
    await expect(app.train()).rejects.toThrow(/Too few pairs to train/);
    expect((await app.tasks()).map(({ kind }) => kind)).toEqual(['import']);
  });

  it('compares with a version that was promoted while it was being scored', async () => {
    const app = await withPairs();
    app.compute.skill = { domain: 8, general: 0 };
    await app.train();
    app.compute.midTranslating = () => app.api.post('/v1/promotions', { domain, version: 1, force: true });
    expect(await trainOnMore(app, 2, 6)).toMatchObject({ promoted: false, live: { version: 1 } });
  });
});

describe('general text', () => {
  it.each([
    ['en', 'de', 'shipped', { kind: 'references', origin: 'shipped', segments: 300 }, 'general', 'passed'],
    ['en', 'ro', 'base-translations', { kind: 'drift', base: { chrf: 100 } }, 'drift', 'passed'],
    ['fi', 'sv', 'none', null, 'general', 'not-made'],
  ])('from %s to %s is %s', async (from, to, replay, general, name, outcome) => {
    const app = await TestApp.start();
    await app.import({ pairs: madeUpPairs(100, 1) }, { from, to, model: 'acme/other' });
    const result = await app.train();
    expect(result).toMatchObject({ promoted: true, general, training: { replay } });
    expect(result.gate.checks[2]).toMatchObject({ name, outcome });
    expect(app.compute.trainings[0]!.general.length > 0).toBe(replay !== 'none');
  });

  it("is the user's where there is any: a sample to train on, and all of it to test on", async () => {
    const app = await TestApp.start();
    const [general, test] = [madeUpPairs(3500, 2, 'everyday'), madeUpPairs(700, 3, 'everyday')];
    await app.import({ pairs: madeUpPairs(100, 1), general, 'general-test': test });
    expect(await app.train()).toMatchObject({ general: { origin: 'imported', segments: 700 } });
    expect(
      app.compute.trainings[0]!.general.filter(({ source }) => source.startsWith('everyday')),
    ).toHaveLength(3000);
  });
});

describe('an unfinished training', () => {
  it('shows as interrupted, serves nothing, and goes on when asked for again', async () => {
    const stopped = await withPairs();
    await startEndlessTraining(stopped);
    await stopped.stop();

    const app = await TestApp.start(stopped.home);
    expect((await app.tasks())[0]).toMatchObject({ kind: 'train', state: 'interrupted' });
    expect(await app.versions()).toHaveLength(1);
    expect(await app.train()).toMatchObject({ version: 1, reused: false, training: { resumedAtStep: 5 } });
    expect({ ...app.compute.trainings[0], model: 0, outputPath: 0 }).toEqual({
      ...stopped.compute.trainings[0],
      model: 0,
      outputPath: 0,
    });
    expect((await app.tasks())[1]).toMatchObject({ kind: 'train', state: 'succeeded', attempts: 2 });
  });

  it('is not trained again when it was stopped while being scored', async () => {
    const stopped = await withPairs();
    stopped.compute.midTranslating = async (job, signal) => job.adapterPath && untilAborted(signal);
    stopped.train().catch(() => undefined);
    await expect.poll(() => stopped.compute.translations, { timeout: 10_000 }).toHaveLength(1);
    await stopped.stop();

    const app = await TestApp.start(stopped.home);
    await expect(app.api.post('/v1/promotions', { domain })).rejects.toThrow(/scoring was interrupted/);
    expect(await app.train()).toMatchObject({ version: 1, promoted: true, reused: false });
    expect(app.compute.trainings).toEqual([]);
  });

  it('makes way for one on more data, unless another process is at work on it', async () => {
    const busy = await withPairs();
    await startEndlessTraining(busy);
    const app = await TestApp.start(busy.home);
    await expect(trainOnMore(app, 2, 6)).rejects.toThrow(/Another process is training pumps/);
    await busy.stop();
    expect(await app.train()).toMatchObject({ version: 1, pairs: 90 });
    expect(await app.tasks()).toContainEqual(expect.objectContaining({ kind: 'train', state: 'cancelled' }));
  });

  it('is joined, not repeated, by a second process that asks for the same', async () => {
    const first = await withPairs();
    const second = await TestApp.start(first.home);
    const results = await Promise.all([first.train(), second.train()]);
    expect(results.map(({ version }) => version)).toEqual([1, 1]);
    expect([...first.compute.trainings, ...second.compute.trainings]).toHaveLength(1);
  });

  it('leaves nothing when it diverges, and its checkpoint when it fails for another reason', async () => {
    const app = await withPairs();
    app.compute.midTraining = () => Promise.reject(new InputError('The loss turned NaN.'));
    await expect(app.train()).rejects.toThrow(new InputError('The loss turned NaN.'));
    expect([filesIn(app.home), await app.versions()]).toMatchObject([[], [{ version: 0 }]]);

    app.compute.midTraining = () => Promise.reject(new Error('The disk is full.'));
    await expect(app.train()).rejects.toThrow(new Error('The disk is full.'));
    app.compute.midTraining = async () => undefined;
    expect(await app.train()).toMatchObject({ version: 1, training: { resumedAtStep: 5 } });
  });
});

describe('the live version', () => {
  it('is changed by promotion, and rollbacks retrace the way', async () => {
    const app = await withPairs();
    await expect(app.api.post('/v1/promotions', { domain })).rejects.toThrow(/no trained version/);
    await app.train();
    await trainOnMore(app, 2, 5);
    await expect(app.api.post('/v1/promotions', { domain })).rejects.toThrow(/lower than version 1.*--force/);
    await expect(app.api.post('/v1/promotions', { domain, version: 7 })).rejects.toThrow(
      /no version 7: its newest is 2/,
    );
    expect(await app.api.post('/v1/promotions', { domain, force: true })).toMatchObject({
      version: 2,
      previous: 1,
    });
    await app.api.post('/v1/promotions', { domain, version: 1 });
    for (const version of [2, 1, 0]) {
      await app.api.post('/v1/rollbacks', { domain });
      expect((await app.translate({ domain })).version).toBe(version);
    }
    await expect(app.api.post('/v1/rollbacks', { domain })).rejects.toThrow(/Nothing to roll back/);
    expect((await app.translate({ domain, version: 2 })).translations[0]!.text).toBe('PUMP A B C D e f g');
  });
});

describe('requests', () => {
  it('name a direction by its languages where a domain has several', async () => {
    const app = await withPairs();
    await app.import({ pairs: madeUpPairs(5, 2) }, { to: 'fr_ca' });
    await expect(app.translate({ domain })).rejects.toThrow(/has en to de, en to fr-CA\. Choose one/);
    await expect(app.translate({ domain, to: 'ro' })).rejects.toThrow(/no direction to ro/);
    await app.translate({ domain, to: 'FR-CA' });
    expect(app.compute.translations.at(-1)).toMatchObject({ from: 'en', to: 'fr-CA' });
    expect(await app.api.get('/v1/models')).toMatchObject([{ domains: [domain] }, { domains: [] }]);
  });

  it.each([
    [{ domain: 'pump' }, /no domain named pump\. The domains are: pumps/],
    [{ domain, model: 'acme/other' }, /not both/],
    [{ model: 'acme/other' }, /--from and --to/],
    [{ model: 'acme/other', from: 'de', to: 'en' }, /cannot translate de to en/],
    [{ from: 'en', to: 'de', version: 1 }, /belongs to a domain/],
    [{ domain, beam: 0 }, /Invalid beam/],
  ])('never fall back on another model: %j', async (request, message) => {
    const app = await withPairs();
    await expect(app.translate(request)).rejects.toThrow(message);
  });

  it('get one shape of error', async () => {
    const { embedded } = await TestApp.start();
    const headers = { 'content-type': 'application/json' };
    const answers = await Promise.all([
      embedded.inject({ method: 'POST', url: '/v1/translate', headers, payload: '{' }),
      embedded.inject({ url: '/v1/trainings/0123456789abcdef' }),
      embedded.inject({ url: '/v1/nothing' }),
    ]);
    expect(answers.map((answer) => [answer.statusCode, answer.json()])).toEqual(
      [400, 400, 404].map((status) => [status, { error: { kind: 'input', message: expect.any(String) } }]),
    );
  });
});

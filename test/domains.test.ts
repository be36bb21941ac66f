import { setTimeout as sleep } from 'node:timers/promises';
import { Command } from 'commander';
import { describe, expect, test, vi } from 'vitest';
import { runWeeks } from '../bench/weekly-rounds.js';
import { addSettingOptions, changeOf } from '../cli/domain-settings.js';
import { formatDomain } from '../cli/output/domain-report.js';
import type { CorrectionResult } from '../libs/contracts/corrections.js';
import type { DomainView } from '../libs/contracts/domains.js';
import type { TrainingResult } from '../libs/contracts/versions.js';
import type { Pair } from '../libs/foundation/pairs.js';
import { madeUpPairs, untilAborted } from './support/fake-compute.js';
import { TestApp } from './support/test-app.js';

const GOOGLE = 'Google AutoML Translation';

const change = (app: TestApp, body: object) => app.api.post<DomainView>('/v1/domains/pumps/settings', body);
const joinRound = (app: TestApp) => app.api.operate<TrainingResult | null>('/v1/rounds', { domain: 'pumps' });
const until = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000 });
const untilLive = (app: TestApp, version: number) =>
  until(async () => expect((await app.versions()).find(({ live }) => live)!.version).toBe(version));

/** The round that each of them names. */
async function correct(app: TestApp, pairs: Pair[]): Promise<(string | null)[]> {
  const rounds = [];
  for (const pair of pairs)
    rounds.push(
      (await app.api.post<CorrectionResult>('/v1/corrections', { domain: 'pumps', ...pair })).round,
    );
  return rounds;
}

/** Version 1 is live, and three new pairs start a round. */
async function trainingByItself(): Promise<TestApp> {
  const app = await TestApp.start();
  await app.import({ pairs: madeUpPairs(60, 1), 'general-test': madeUpPairs(10, 9, 'the') });
  await app.train({ recipe: { rank: 4 } });
  await change(app, { autoTrainPairs: 3 });
  return app;
}

describe('settings', () => {
  test('are stored only where set, and go back to their defaults', async () => {
    const app = await TestApp.start(undefined, { ATTUNE_CORE_HOUR_PRICE: '0.5' });
    await app.import({ pool: madeUpPairs(5, 1) });
    await change(app, {
      budget: 0,
      prices: { word: 0.2, hosted: { [GOOGLE]: { perMillionCharacters: 70 } } },
    });
    const hosted = { 'Amazon Active Custom Translation': null, Other: { perMillionCharacters: 9 } };
    const { settings, micros } = await change(app, { prices: { monthly: 5, hosted } });
    expect(settings).toMatchObject({
      budget: 0,
      prices: { word: 0.2, monthly: 5, cpuHour: 0.5, gpuHour: 1 },
    });
    expect(settings.prices.hosted).toEqual({
      [GOOGLE]: { perMillionCharacters: 70, perTrainingHour: 45 },
      Other: { perMillionCharacters: 9, perTrainingHour: 0 },
    });
    expect(micros.left).toBe(0);

    const unset = await change(app, { budget: null, prices: { word: null, hosted: null } });
    expect(unset.own).toEqual({ prices: { monthly: 5 } });
    expect(unset.settings.prices.word).toBe(0.12);
    expect(await app.api.get('/v1/domains')).toEqual([unset]);
  });

  test('refuse bad values, unknown names and unknown domains, and change nothing then', async () => {
    const app = await TestApp.start();
    await expect(change(app, { budget: 5 })).rejects.toThrow(/no domain named pumps.*--as pool/);
    await app.import({ pool: madeUpPairs(5, 1) });
    await expect(change(app, { budget: -1 })).rejects.toThrow(/budget/);
    await expect(change(app, { prices: { wrod: 1 } })).rejects.toThrow(/wrod/);
    await expect(change(app, { budget: 5, prices: { hosted: { Gogle: null } } })).rejects.toThrow(
      /Gogle.*Google/,
    );
    expect((await change(app, {})).own).toEqual({});
  });

  test('say so when the budget falls under what is committed, which still lets a version be trained', async () => {
    const app = await TestApp.start();
    await app.import({ pairs: madeUpPairs(60, 1), pool: madeUpPairs(100, 2) });
    const order = await app.api.operate<{ micros: number }>('/v1/orders', { domain: 'pumps', words: 400 });
    const domain = await change(app, { budget: 10 });
    expect(domain.micros).toMatchObject({ onOrder: order.micros, left: 10e6 - order.micros });
    expect(formatDomain(domain)).toMatch(/spent and ordered \$38\.00 more than its budget of \$10\.00/);
    expect(await app.train()).toMatchObject({ promoted: true });
  });

  test('come from options', () => {
    const parse = (...words: string[]) =>
      changeOf(
        addSettingOptions(new Command().exitOverride().configureOutput({ outputError: () => undefined }))
          .parse(words, { from: 'user' })
          .opts(),
      );
    expect(parse()).toBeUndefined();
    expect(
      parse('--budget', '$0', '--post-edit-price', '.05', '--hosted', 'A b=8/2', '--unset', 'auto-train'),
    ).toEqual({
      budget: 0,
      autoTrainPairs: null,
      prices: { postEditedWord: 0.05, hosted: { 'A b': { perMillionCharacters: 8, perTrainingHour: 2 } } },
    });
    expect(() => parse('--budget', '1,500')).toThrow(/no comma/);
    expect(() => parse('--budget', '5', '--unset', 'budget')).toThrow(/both set and unset/);
  });
});

describe('automatic rounds', () => {
  test('wait while there is too little to train on, then run unasked after an import', async () => {
    const app = await TestApp.start();
    await app.import({ pairs: madeUpPairs(10, 1) });
    await change(app, { autoTrainPairs: 1 });
    expect(await joinRound(app)).toBeNull();
    await app.import({ pairs: madeUpPairs(60, 2) });
    await untilLive(app, 1);
    expect(await joinRound(app)).toBeNull();
    expect(app.compute.trainings).toHaveLength(1);
  });

  test('count a repeated correction once, and keep the recipe of the live version', async () => {
    const app = await trainingByItself();
    const pairs = madeUpPairs(3, 2);
    expect(await correct(app, [pairs[0]!, pairs[0]!, pairs[1]!, pairs[1]!])).toEqual([
      null,
      null,
      null,
      null,
    ]);
    expect(await correct(app, pairs.slice(2))).toEqual([expect.any(String)]);
    await untilLive(app, 2);
    expect(app.compute.trainings[1]).toMatchObject({ pairs, recipe: { rank: 4 } });
  });

  test('do not try again after the gate says no, and learn those pairs in the next round', async () => {
    const app = await trainingByItself();
    const pairs = madeUpPairs(6, 2);
    app.compute.skill = { domain: 5, general: 6 };
    await correct(app, pairs.slice(0, 3));
    expect(await joinRound(app)).toMatchObject({ version: 2, promoted: false });
    expect(await correct(app, pairs.slice(3, 5))).toEqual([null, null]);
    app.compute.skill = { domain: 7, general: 6 };
    await correct(app, pairs.slice(5));
    expect(await joinRound(app)).toMatchObject({ version: 3, promoted: true, training: { parent: 1 } });
    expect(app.compute.trainings[2]!.pairs).toEqual(pairs);
  });

  test('run one at a time in a shared home, and the next follows for pairs that came meanwhile', async () => {
    const app = await trainingByItself();
    const other = await TestApp.start(app.home);
    const trainings = () => [...app.compute.trainings, ...other.compute.trainings];
    const pairs = madeUpPairs(7, 2);
    let isHeld = true;
    app.compute.midTraining = other.compute.midTraining = () => until(() => expect(isHeld).toBe(false));
    await correct(app, pairs.slice(0, 3));
    const named = await Promise.all([correct(app, pairs.slice(3, 5)), correct(other, pairs.slice(5))]);
    expect(new Set(named.flat()).size).toBe(1);
    await sleep(300);
    isHeld = false;
    await untilLive(app, 3);
    expect(
      trainings()
        .slice(1)
        .map((job) => job.pairs.length)
        .toSorted((a, b) => a - b),
    ).toEqual([3, 4]);
  });

  test('go on from the checkpoint after a stop', async () => {
    const app = await trainingByItself();
    app.compute.midTraining = untilAborted;
    const [, , round] = await correct(app, madeUpPairs(3, 2));
    await until(() => expect(app.compute.trainings).toHaveLength(2));
    await app.stop();
    const next = await TestApp.start(app.home);
    expect(await correct(next, madeUpPairs(1, 3))).toEqual([round]);
    expect(await joinRound(next)).toMatchObject({ version: 2, training: { resumedAtStep: 5, newPairs: 3 } });
  });

  test('are taken up by the same import again', async () => {
    const app = await trainingByItself();
    const pairs = madeUpPairs(10, 2);
    app.compute.midTraining = untilAborted;
    const { directions } = await app.import({ pairs });
    await until(() => expect(app.compute.trainings).toHaveLength(2));
    await app.stop();
    const next = await TestApp.start(app.home);
    expect(await next.import({ pairs })).toMatchObject({ kept: 0, round: directions[0]!.round });
    await untilLive(next, 2);
  });

  test('are taken up, with their recipe, by a plain request to train', async () => {
    const app = await trainingByItself();
    app.compute.midTraining = untilAborted;
    await correct(app, madeUpPairs(3, 2));
    await until(() => expect(app.compute.trainings).toHaveLength(2));
    await app.stop();
    const next = await TestApp.start(app.home);
    expect((await next.train()).training).toMatchObject({ resumedAtStep: 5, recipe: { rank: 4 } });
  });

  test('try again after a failure only once as many more pairs have come', async () => {
    const app = await trainingByItself();
    app.compute.midTraining = () => Promise.reject(new Error('Out of memory.'));
    await correct(app, madeUpPairs(3, 2));
    await expect(joinRound(app)).rejects.toThrow(/Out of memory/);
    app.compute.midTraining = async () => undefined;
    expect(await correct(app, madeUpPairs(3, 3))).toEqual([null, null, expect.any(String)]);
    expect(await joinRound(app)).toMatchObject({ version: 2, training: { newPairs: 6 } });
  });

  test('leave an import that is made for training to the request that follows it', async () => {
    const app = await trainingByItself();
    await app.import({ pairs: madeUpPairs(30, 2) }, { forTraining: true });
    expect((await app.api.get<DomainView>('/v1/domains/pumps')).directions[0]!.round).toBeNull();
    expect(await app.train()).toMatchObject({ version: 2, reused: false });
    expect(await joinRound(app)).toBeNull();
  });
});

describe('the weekly benchmark', () => {
  const plan = { from: 'en', to: 'de', firstSize: 30, corrections: 4, testSize: 20, freshSize: 10 };

  async function run(skills: number[]) {
    const app = await TestApp.start();
    const learn = (week: number) => (app.compute.skill = { domain: skills[week]!, general: 6 });
    learn(0);
    return runWeeks(app.api, madeUpPairs(80, 1), { ...plan, weeks: skills.length - 1 }, (_, week) =>
      learn(week + 1),
    );
  }

  test('follows the live version past one that was turned down, on one test set', async () => {
    const { rounds, holds, freshGain } = await run([5, 6, 5, 7]);
    expect(rounds.map(({ liveVersion }) => liveVersion)).toEqual([1, 2, 2, 4]);
    expect(rounds.slice(1).map(({ training }) => training.newPairs)).toEqual([4, 4, 8]);
    expect(new Set(rounds.map(({ testSegments }) => testSegments))).toEqual(new Set([20]));
    expect(freshGain.low).toBeGreaterThan(0);
    expect(holds).toBe(true);
  });

  test('does not hold where the weeks bring nothing', async () => {
    expect((await run([6, 6])).holds).toBe(false);
  });
});

import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { InputError } from '../foundation/errors.js';
import { installedPath } from '../foundation/installation.js';
import type { Progress } from '../foundation/progress.js';
import { resolveModel, resolveSentenceModel } from '../models/hub/resolve.js';
import { recipeSchema } from '../training/recipe.js';
import { deal } from './dealing.js';
import type { TrainingJob } from './jobs.js';
import { ComputePool, type PoolOptions } from './pool.js';

const base = { model: await resolveModel('google-t5/t5-small'), from: 'en', to: 'fr' };
const small = { ...base, texts: ['The train is late.'] };
const pairs = (await readFile(installedPath('examples/en-fr/medical.tsv'), 'utf8'))
  .trimEnd()
  .split('\n')
  .map((row) => row.split('\t'))
  .map(([source, target]) => ({ source: source!, target: target! }));
const sources = pairs.map(({ source }) => source);
/** A blank text needs no model, so it brings a progress report as soon as the others are queued. */
const withBlank = (texts: string[]): string[] => ['', ...texts];

function openPool(options: PoolOptions = {}): ComputePool {
  const pool = new ComputePool({ cores: 2, ...options });
  onTestFinished(() => pool.close());
  return pool;
}

/** The running workers of a process, or those with the given ids. */
async function workers(of: number | number[] = process.pid): Promise<number[]> {
  const { stdout } = await promisify(execFile)('ps', ['-Aww', '-o', 'pid=,ppid=,args=']);
  return stdout
    .split('\n')
    .filter((line) => line.includes('compute/worker.js'))
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter(([pid, parent]) => (Array.isArray(of) ? of.includes(pid!) : parent === of))
    .map(([pid]) => pid!);
}

async function trainingJob(epochs: number): Promise<TrainingJob> {
  const directory = await mkdtemp(join(tmpdir(), 'attune-'));
  onTestFinished(() => rm(directory, { recursive: true }));
  return {
    ...base,
    pairs: pairs.slice(0, 16),
    earlierPairs: [],
    validation: pairs.slice(16, 20),
    general: [],
    recipe: recipeSchema.parse({ epochs }),
    checkpointPath: join(directory, 'checkpoint'),
    outputPath: join(directory, 'adapter'),
  };
}

test('dealing gives each text to one share, and keeps copies together and lengths even', () => {
  fc.assert(
    fc.property(
      fc.array(fc.string({ maxLength: 9 }), { minLength: 1 }),
      fc.integer({ min: 1, max: 5 }),
      (texts, count) => {
        const shares = deal(texts, count);
        expect(shares.flat().sort((a, b) => a - b)).toEqual([...texts.keys()]);
        const distinct = shares.map((share) => [...new Set(share.map((index) => texts[index]!))]);
        expect(distinct.flat()).toHaveLength(new Set(texts).size);
        const lengths = distinct.map((share) => share.join('').length);
        expect(Math.max(...lengths) - Math.min(...lengths)).toBeLessThanOrEqual(9);
      },
    ),
    { seed: 1 },
  );
});

describe('translating', () => {
  test('gives the same text from one worker and from many', async () => {
    const pool = openPool();
    const texts = sources.filter(({ length }) => length > 90 && length < 150).slice(0, 48);
    const alone = await Promise.all(
      texts.slice(0, 6).map((text) => pool.translate({ ...base, texts: [text] })),
    );
    expect(await workers()).toHaveLength(1);

    const reports: Progress[] = [];
    const dealt = await pool.translate(
      { ...base, texts },
      { onProgress: (progress) => reports.push(progress) },
    );
    await expect.poll(() => workers()).toHaveLength(2);
    expect(dealt.slice(0, 6).map(({ text }) => text)).toEqual(alone.flat().map(({ text }) => text));
    expect(reports.at(-1)).toMatchObject({ done: 48, total: 48, unit: 'segments' });

    await pool.close();
    expect(await workers()).toEqual([]);
    await expect(pool.translate(small)).rejects.toThrow('closed');
  });

  test('goes on after bad input, an abort, Ctrl-C and a killed worker', async () => {
    const pool = openPool();
    const refusal = pool.translate({ ...small, to: 'hr' });
    await expect(refusal).rejects.toThrow(InputError);
    await expect(refusal).rejects.toThrow('cannot translate en to hr');

    const controller = new AbortController();
    const supervision = { signal: controller.signal, onProgress: () => controller.abort('enough') };
    await expect(pool.translate({ ...base, texts: withBlank(sources) }, supervision)).rejects.toBe('enough');

    await expect.poll(() => workers()).toHaveLength(2);
    const pids = await workers();
    for (const pid of pids) process.kill(pid, 'SIGINT');
    expect((await pool.translate(small))[0]!.text).toBe('Le train est en retard.');
    expect(await workers()).toEqual(pids);

    const doomed = pool.translate({ ...base, texts: sources });
    process.kill(pids[0]!, 'SIGKILL');
    await expect(doomed).rejects.toThrow(`(pid ${pids[0]}) was ended by SIGKILL`);
    expect((await pool.translate(small))[0]!.text).toBe('Le train est en retard.');
  });

  test('an idle worker ends', async () => {
    await openPool({ idleMilliseconds: 100 }).translate(small);
    await expect.poll(() => workers(), { timeout: 30_000 }).toEqual([]);
  });
});

describe('training', () => {
  test('takes the child that was started early, and ends it', async () => {
    const [pool, job] = [openPool(), await trainingJob(1)];
    pool.warmUp();
    expect((await pool.train(job)).steps).toBeGreaterThan(0);
    expect(existsSync(job.outputPath)).toBe(true);
    expect(await workers()).toEqual([]);
  });

  test('lets translation run, makes a second training wait, and saves its checkpoint when aborted', async () => {
    const [pool, job] = [openPool(), await trainingJob(100)];
    const [first, second] = [new AbortController(), new AbortController()];
    let steps = 0;
    const onProgress = ({ unit, done }: Progress) => (steps = unit === 'steps' ? done : steps);
    const training = pool.train(job, { signal: first.signal, onProgress });
    const waiting = pool.train(job, { signal: second.signal });
    await expect.poll(() => steps, { timeout: 100_000 }).toBeGreaterThan(0);
    expect(await workers()).toHaveLength(1);
    second.abort('not now');
    await expect(waiting).rejects.toBe('not now');

    expect((await pool.translate(small))[0]!.text).toBe('Le train est en retard.');
    first.abort('enough');
    await expect(training).rejects.toBe('enough');
    expect([existsSync(job.checkpointPath), existsSync(job.outputPath)]).toEqual([true, false]);
  });
});

test('embedding gives the same rows from one worker and from many', async () => {
  const pool = openPool();
  const model = await resolveSentenceModel(installedPath('test/fixtures/bert/model'));
  const embed = (texts: string[]) => pool.embed({ ...base, encoder: { kind: 'bert', model }, texts });
  const dealt = await embed(sources.slice(0, 100));
  expect(await workers()).toHaveLength(2);
  const { width, data } = await embed(sources.slice(90, 100));
  expect(width).toBe(16);
  expect(dealt.data.slice(90 * width)).toEqual(data);
});

test('a lane keeps its worker between trainings, and replaces one that was killed', async () => {
  const [lane, other] = openPool().openLanes();
  await other!.close();
  await expect(other!.translate(small)).rejects.toThrow('closed');
  const [pids, job] = [await workers(), await trainingJob(1)];
  await lane!.train({ ...job, pairs: job.pairs.slice(0, 2), validation: job.validation.slice(0, 1) });
  expect([existsSync(job.outputPath), await workers()]).toEqual([true, pids]);

  const doomed = lane!.translate(small);
  process.kill(pids[0]!, 'SIGKILL');
  await expect(doomed).rejects.toThrow('SIGKILL');
  expect((await lane!.translate({ ...small, adapterPath: job.outputPath }))[0]!.text).toContain('train');
});

describe('the parent', () => {
  function startParent(script: string) {
    const parent = spawn(process.execPath, ['--input-type=module'], { stdio: ['pipe', 'pipe', 'inherit'] });
    onTestFinished(() => void parent.kill());
    parent.stdin.end(`
      import { ComputePool } from '${pathToFileURL(installedPath('dist/libs/compute/pool.js')).href}';
      const pool = new ComputePool({ cores: 2 });
      ${script}`);
    return parent;
  }

  test('loads no native module, and is not kept alive by an idle worker', async () => {
    const parent = startParent(`
      await pool.translate(${JSON.stringify(small)});
      console.log(process.report.getReport().sharedObjects.filter((path) => path.endsWith('.node')).length + '');`);
    const [[output], [code]] = await Promise.all([once(parent.stdout, 'data'), once(parent, 'exit')]);
    expect([String(output), code]).toEqual(['0\n', 0]);
  });

  test('takes its busy workers with it when killed', async () => {
    const texts = Array.from({ length: 20 }, (_, copy) => sources.map((text) => `${copy}: ${text}`)).flat();
    const parent = startParent(
      `await pool.translate(${JSON.stringify({ ...base, texts: withBlank(texts) })}, { onProgress: () => console.log('busy') });`,
    );
    await once(parent.stdout, 'data');
    const pids = await workers(parent.pid);
    expect(pids).toHaveLength(2);
    parent.kill('SIGKILL');
    await expect.poll(() => workers(pids), { timeout: 20_000 }).toEqual([]);
  });
});

import { spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import {
  cp,
  mkdir,
  mkdtemp,
  readdir,
  readFile,
  readlink,
  rm,
  stat,
  utimes,
  writeFile,
} from 'node:fs/promises';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { COMMIT, MockHub, MODEL, modelFiles } from '../../../test/mock-hub.js';
import { InputError } from '../../foundation/errors.js';
import { installedPath } from '../../foundation/installation.js';
import type { Progress } from '../../foundation/progress.js';
import { assetsDirectory, hubCacheDirectory } from './cache.js';
import { listCachedModels, reopenModel, resolveModel } from './resolve.js';

const weights = modelFiles()['model.safetensors']!;
const weightsChecksum = createHash('sha256').update(weights).digest('hex');
let home: string;
let repository: string;
let hub: MockHub;

beforeEach(async () => {
  home = await mkdtemp(join(tmpdir(), 'attune-hub-'));
  repository = join(home, 'hub', 'models--acme--t5-tiny');
  hub = await MockHub.start();
  for (const name of Object.keys(process.env)) {
    if (/^(HF_|HUGGINGFACE_|https?_proxy$)/i.test(name)) vi.stubEnv(name, undefined);
  }
  vi.stubEnv('HF_HOME', home);
  vi.stubEnv('HF_ENDPOINT', hub.endpoint);
});

afterEach(async () => {
  vi.unstubAllEnvs();
  await hub.close();
  await rm(home, { recursive: true });
});

async function expectWhole(directory: string): Promise<void> {
  for (const [name, content] of Object.entries(hub.files)) {
    expect(content.equals(await readFile(join(directory, name)))).toBe(true);
  }
  expect(await readdir(join(repository, 'blobs'))).toHaveLength(3);
}

describe('a model on the hub', () => {
  it('lands in the standard layout, with progress', async () => {
    const progress: Progress[] = [];
    const files = await resolveModel(MODEL, { onProgress: (step) => progress.push(step) });
    expect(files).toEqual({ id: MODEL, revision: COMMIT, directory: join(repository, 'snapshots', COMMIT) });
    await expectWhole(files.directory);
    expect(await readFile(join(repository, 'refs', 'main'), 'utf8')).toBe(COMMIT);
    expect(await readlink(join(files.directory, 'model.safetensors'))).toBe(`../../blobs/${weightsChecksum}`);
    const done = progress
      .filter(({ stage }) => stage === 'Downloading model.safetensors')
      .map((step) => step.done);
    expect(done.length).toBeGreaterThan(2);
    expect([done[0], done.at(-1)]).toEqual([0, weights.length]);
  });

  it('needs no request once cached, by branch or by commit', async () => {
    const files = await resolveModel(MODEL);
    hub.requests.length = 0;
    expect(await resolveModel(MODEL)).toEqual(files);
    expect(await resolveModel(`${MODEL}@${COMMIT}`)).toEqual(files);
    expect(await reopenModel(files)).toEqual(files);
    const bytes = Object.values(hub.files).reduce((total, content) => total + content.length, 0);
    expect(await listCachedModels()).toEqual([{ ...files, bytes }]);
    expect(hub.requests).toEqual([]);
  });

  it('is fetched again at its pinned commit, and never at another', async () => {
    await expectWhole((await reopenModel({ id: MODEL, revision: COMMIT })).directory);
    await expect(resolveModel(`${MODEL}@v9`)).rejects.toThrow(/has no revision v9/);
    hub.revisions.push('b'.repeat(40));
    await expect(resolveModel(`${MODEL}@${'b'.repeat(40)}`)).rejects.toThrow(/not at bbb/);
  });

  it('mends a snapshot whose blob was deleted', async () => {
    await resolveModel(MODEL);
    await rm(join(repository, 'blobs', weightsChecksum));
    expect(await listCachedModels()).toEqual([]);
    await expectWhole((await resolveModel(MODEL)).directory);
  });

  it('stays off the network under HF_HUB_OFFLINE', async () => {
    vi.stubEnv('HF_HUB_OFFLINE', '1');
    await expect(resolveModel(MODEL)).rejects.toThrow(/not in the cache.*HF_HUB_OFFLINE/);
    expect(hub.requests).toEqual([]);
  });

  it('sends the token to the hub, and not to where it redirects', async () => {
    hub.token = 'hf_example';
    await expect(resolveModel(MODEL)).rejects.toThrow(/refuses access.*HF_TOKEN/);
    vi.stubEnv('HF_TOKEN', hub.token);
    await expectWhole((await resolveModel(MODEL)).directory);
    expect(hub.weightRequests.map(({ authorization }) => authorization)).toEqual([undefined]);
  });

  it.each([
    [{ model_type: 'marian' }, /type "marian"/],
    [{ model_type: 't5', architectures: ['T5EncoderModel'] }, /type "T5EncoderModel"/],
  ])('is refused before its weights when configured as %o', async (config, message) => {
    hub.files['config.json'] = Buffer.from(JSON.stringify(config));
    await expect(resolveModel(MODEL)).rejects.toThrow(message);
    expect(hub.weightRequests).toEqual([]);
    expect(await listCachedModels()).toEqual([]);
  });

  it('is refused before its weights when it lacks a file', async () => {
    delete hub.files['tokenizer.json'];
    await expect(resolveModel(MODEL)).rejects.toThrow(/has no tokenizer\.json/);
    expect(hub.weightRequests).toEqual([]);
  });

  it('says when it is unknown, and stores nothing', async () => {
    await expect(resolveModel('acme/other')).rejects.toThrow(/no model acme\/other/);
    await expect(resolveModel('acme/other')).rejects.toThrow(InputError);
    expect(await readdir(home)).toEqual([]);
  });

  it.each(['', 't5-small', './missing', 'a/b/c', 'a--b/c', `${MODEL}@`, `${MODEL}@../x`])(
    'is not asked for as "%s"',
    async (reference) => {
      await expect(resolveModel(reference)).rejects.toThrow(InputError);
      expect(hub.requests).toEqual([]);
    },
  );

  it('says when the hub is out of reach', async () => {
    await hub.close();
    await expect(resolveModel(MODEL)).rejects.toThrow(
      /Cannot reach http:\/\/127\.0\.0\.1.*ECONNREFUSED.*folder/,
    );
  });

  it('refuses a checksum that is none', async () => {
    hub.weightHeaders = { 'x-linked-etag': '"../elsewhere"' };
    await expect(resolveModel(MODEL)).rejects.toThrow(/does not answer as a model hub/);
  });

  it('says when the disk cannot hold it', async () => {
    hub.weightHeaders = { 'x-linked-size': String(2 ** 52) };
    await expect(resolveModel(MODEL)).rejects.toThrow(/disk is too full.*HF_HOME/);
    expect(hub.weightRequests).toEqual([]);
  });
});

describe('a troubled download', () => {
  it('goes on from any cuts', async () => {
    const cuts = fc.array(fc.integer({ min: 1, max: 200_000 }), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(cuts, fc.boolean(), async (lengths, ranges) => {
      await rm(repository, { recursive: true, force: true });
      hub.ranges = ranges;
      hub.faults = lengths.slice(0, ranges ? undefined : 2).map((after) => ({ after, how: 'cut' }));
      await expectWhole((await resolveModel(MODEL)).directory);
      expect(hub.faults).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 8 });
  });

  it('keeps what it has when it gives up, for the next run', async () => {
    hub.faults = [300_000, 0, 0, 0].map((after) => ({ after, how: 'cut' }));
    await expect(resolveModel(MODEL)).rejects.toThrow(/cut off at 0\.3 of 1\.0 MB.*again/);
    expect(await listCachedModels()).toEqual([]);
    await expectWhole((await resolveModel(MODEL)).directory);
    expect(hub.weightRequests.at(-1)!.range).toBe('bytes=300000-');
  });

  it('leaves a connection that has stalled', async () => {
    vi.stubEnv('HF_HUB_DOWNLOAD_TIMEOUT', '1');
    hub.faults = [{ after: 1000, how: 'stall' }];
    await expectWhole((await resolveModel(MODEL)).directory);
    expect(hub.weightRequests.map(({ range }) => range)).toEqual([undefined, 'bytes=1000-']);
  });

  it('stops with the reason of an abort, and goes on later', async () => {
    hub.faults = [{ after: 600_000, how: 'stall' }];
    const controller = new AbortController();
    const reason = new Error('Stopped');
    const onProgress = ({ done }: Progress) => done > 100_000 && controller.abort(reason);
    await expect(resolveModel(MODEL, { signal: controller.signal, onProgress })).rejects.toBe(reason);
    await expectWhole((await resolveModel(MODEL)).directory);
    expect(hub.weightRequests.at(-1)!.range).toMatch(/^bytes=\d{6}-$/);
  });

  it.each(['model.safetensors', 'tokenizer.json'])('throws away a damaged %s', async (name) => {
    hub.damaged = name;
    await expect(resolveModel(MODEL)).rejects.toThrow(new RegExp(`${name}.*checksum`));
    hub.damaged = undefined;
    await expectWhole((await resolveModel(MODEL)).directory);
  });
});

describe('several processes', () => {
  function download() {
    const resolver = pathToFileURL(installedPath('dist/libs/models/hub/resolve.js')).href;
    const script = `await (await import(${JSON.stringify(resolver)})).resolveModel('${MODEL}')`;
    const child = spawn(process.execPath, ['--input-type=module', '-e', script], { stdio: 'inherit' });
    return { child, exited: once(child, 'exit') };
  }

  it('all get the model when they start together', async () => {
    const exits = await Promise.all([download(), download(), download()].map(({ exited }) => exited));
    expect(exits.map(([code]) => code)).toEqual([0, 0, 0]);
    await expectWhole(join(repository, 'snapshots', COMMIT));
  });

  it('wait for the one that is downloading, and go on from its bytes when it is killed', async () => {
    hub.faults = [{ after: 600_000, how: 'stall' }];
    const { child, exited } = download();
    await vi.waitUntil(() => hub.weightRequests.length > 0, { timeout: 60_000 });
    const onProgress = ({ done }: Progress) => done > 200_000 && child.kill('SIGKILL');
    await expectWhole((await resolveModel(MODEL, { onProgress })).directory);
    expect(await exited).toEqual([null, 'SIGKILL']);
    expect(hub.weightRequests.map(({ range }) => range)).toEqual([
      undefined,
      expect.stringMatching(/^bytes=\d{6}-$/),
    ]);
  });
});

describe('a model in a folder', () => {
  let folder: string;

  beforeEach(async () => {
    folder = join(home, 'my model@2');
    await mkdir(folder);
    for (const [name, content] of Object.entries(modelFiles())) await writeFile(join(folder, name), content);
  });

  it('has a revision that follows its contents, not its place', async () => {
    const files = await resolveModel(folder);
    await cp(folder, `${folder}-copy`, { recursive: true });
    expect((await resolveModel(`${folder}-copy`)).revision).toBe(files.revision);
    expect(await reopenModel(files)).toEqual({ id: folder, revision: files.revision, directory: folder });

    const path = join(folder, 'model.safetensors');
    const { atime, mtime } = await stat(path);
    await writeFile(path, Buffer.from(weights).reverse());
    await utimes(path, atime, mtime);
    await expect(reopenModel(files)).rejects.toThrow(/have changed/);
    await rm(folder, { recursive: true });
    await expect(reopenModel(files)).rejects.toThrow(/is gone/);
  });

  it('is read once', async () => {
    // Reading is the only step that looks at the signal.
    const signal = AbortSignal.abort(new Error('Read'));
    await expect(resolveModel(folder, { signal })).rejects.toThrow('Read');
    const files = await resolveModel(folder);
    expect(await resolveModel(folder, { signal })).toEqual(files);
  });

  it('names what is missing or broken', async () => {
    await rm(join(folder, 'tokenizer.json'));
    await writeFile(join(folder, 'model.safetensors'), '');
    await expect(resolveModel(folder)).rejects.toThrow(
      /missing or empty: tokenizer\.json, model\.safetensors\./,
    );
    await writeFile(join(folder, 'config.json'), '{');
    await expect(resolveModel(folder)).rejects.toThrow(/Cannot read .*config\.json/);
  });
});

it('finds the cache where huggingface_hub does', () => {
  vi.stubEnv('HF_HOME', undefined);
  vi.stubEnv('XDG_CACHE_HOME', '/xdg');
  expect(hubCacheDirectory()).toBe('/xdg/huggingface/hub');
  vi.stubEnv('HF_HOME', '~/hf');
  expect(hubCacheDirectory()).toBe(join(homedir(), 'hf/hub'));
  vi.stubEnv('HF_HUB_CACHE', '/models');
  expect(hubCacheDirectory()).toBe('/models');
  expect(assetsDirectory()).toBe(join(homedir(), 'hf/assets/attune'));
});

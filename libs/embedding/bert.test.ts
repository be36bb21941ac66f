import { cp, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { scratchFolder } from '../../test/support/scratch.js';
import { InputError } from '../foundation/errors.js';
import { installedPath } from '../foundation/installation.js';
import { resolveSentenceModel } from '../models/hub/resolve.js';
import { OnnxBackend } from '../tensor/onnx/onnx-backend.js';
import type { Precision } from '../tensor/operations.js';
import { BertEncoder } from './bert.js';

type Files = Record<string, unknown>;

const fixture = (...path: string[]) => installedPath('test/fixtures/bert', ...path);
const { texts, cases } = JSON.parse(await readFile(fixture('vectors.json'), 'utf8')) as {
  texts: string[];
  cases: { name: string; files: Files; vectors: number[][] }[];
};
const config = JSON.parse(await readFile(fixture('model/config.json'), 'utf8')) as object;

/** The tiny model, with `files` in place of its own. */
async function open(precision: Precision, files: Files = {}): Promise<BertEncoder> {
  const folder = scratchFolder();
  await cp(fixture('model'), folder, { recursive: true });
  for (const [name, json] of Object.entries(files)) await writeFile(join(folder, name), JSON.stringify(json));
  const backend = new OnnxBackend({ threads: 1, precision });
  const encoder = await BertEncoder.open(backend, await resolveSentenceModel(folder));
  onTestFinished(() => encoder.close());
  return encoder;
}

async function rowsOf(encoder: BertEncoder, some: string[]): Promise<number[][]> {
  const { width, data } = await encoder.embed(some);
  return some.map((_, row) => [...data.subarray(row * width, (row + 1) * width)]);
}

test.each(cases)('gives the vectors of sentence-transformers: $name', async ({ files, vectors }) => {
  for (const [precision, tolerance] of [
    ['float', 0.001],
    ['int8', 0.05],
  ] as const) {
    const rows = await rowsOf(await open(precision, files), texts);
    for (const [row, expected] of vectors.entries()) {
      expect(rows[row]).toHaveLength(expected.length);
      const gap = Math.hypot(...expected.map((value, at) => value - rows[row]![at]!));
      expect(gap / Math.hypot(...expected)).toBeLessThan(tolerance);
    }
  }
});

test("a text's vector does not depend on its batch", async () => {
  const encoder = await open('int8');
  const text = fc.string({ unit: fc.constantFrom('a', 'b', 'ض', ' ', '.'), maxLength: 40, size: 'max' });
  await fc.assert(
    fc.asyncProperty(fc.array(text, { maxLength: 200, size: 'max' }), async (some) => {
      const alone = await Promise.all(some.map((one) => rowsOf(encoder, [one])));
      expect(await rowsOf(encoder, some)).toEqual(alone.flat());
    }),
    { seed: 1, numRuns: 5 },
  );
});

test('a blank text has a row of zeros, and half a character does no harm', async () => {
  const rows = await rowsOf(await open('int8'), ['', ' \n', 'a\ud83d']);
  expect(rows.map((row) => Math.hypot(...row) > 0)).toEqual([false, false, true]);
});

test('stops when aborted', async () => {
  const controller = new AbortController();
  const supervision = { signal: controller.signal, onProgress: () => controller.abort('enough') };
  await expect((await open('int8')).embed(texts, supervision)).rejects.toBe('enough');
});

const modules = (...names: string[]) =>
  names.map((name) => ({ type: `sentence_transformers.models.${name}` }));

test.each<[Files, string]>([
  [{ 'config.json': { model_type: 'mpnet' } }, 'of type "mpnet"'],
  [{ 'config.json': { ...config, position_embedding_type: 'relative_key' } }, '"position_embedding_type"'],
  [{ 'config.json': { ...config, hidden_act: 'relu' } }, '"hidden_act"'],
  [{ 'config.json': { ...config, num_hidden_layers: 3 } }, 'lacks the tensor encoder.layer.2'],
  [{ 'modules.json': modules('Transformer', 'Pooling', 'Dense') }, 'lists Transformer, Pooling, Dense'],
  [{ '1_Pooling/config.json': { pooling_mode_lasttoken: true } }, '"pooling_mode"'],
  [{ 'tokenizer.json': {} }, 'tokenizer.json'],
])('refuses a model that it would run wrongly (%#)', async (files, message) => {
  const opening = open('int8', files);
  await expect(opening).rejects.toThrow(InputError);
  await expect(opening).rejects.toThrow(message);
});

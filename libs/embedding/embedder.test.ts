import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { serialize } from 'node:v8';
import { afterAll, describe, expect, it } from 'vitest';
import { scratchFolder } from '../../test/support/scratch.js';
import { memoryFile } from '../formats/input-file.js';
import { demoExample } from '../foundation/examples.js';
import { resolveModel } from '../models/hub/resolve.js';
import { rowsOf } from '../sampling/geometry.js';
import { Embedder } from './embedder.js';
import type { EncoderSpec } from './encoder.js';
import { sifWeights } from './sif.js';
import { buildWordTable } from './word-table-builder.js';

const fixture = (name: string) => readFileSync(new URL(`../../test/fixtures/sif/${name}`, import.meta.url));
const expected = JSON.parse(String(fixture('expected.json')));
const { corpus, texts } = expected as { corpus: string[]; texts: string[] };

const model = await resolveModel(demoExample.model);
const embedder = new Embedder(() => Promise.reject(new Error('No test here opens a sentence encoder.')));
afterAll(() => embedder.close());

async function embed(encoder: EncoderSpec, given = texts): Promise<number[][]> {
  const vectors = await embedder.embed({ encoder, model, from: 'en', to: 'de', texts: given });
  return rowsOf(vectors).map((row) => [...row]);
}

function tableOf(vectors: Buffer, { counts, given = texts }: { counts?: Buffer; given?: string[] } = {}) {
  return buildWordTable({
    vectors: memoryFile('vectors.txt', vectors),
    counts: counts && memoryFile('counts.txt', counts),
    corpus,
    async *texts() {
      yield given;
    },
  });
}

async function wordsSpec(counts?: Buffer): Promise<EncoderSpec> {
  const tablePath = join(scratchFolder(), 'table');
  writeFileSync(tablePath, serialize(await tableOf(fixture('word2vec.bin'), { counts })));
  return { kind: 'words', corpus, tablePath };
}

function near(rows: number[][], digits: number) {
  return rows.map((row) => row.map((value) => expect.closeTo(value, digits)));
}

describe('SIF matches NumPy', () => {
  it('over word vectors and a count file, Arabic spellings included', async () => {
    expect(await embed(await wordsSpec(fixture('counts.txt')))).toEqual(near(expected.withCounts, 7));
  });

  it('over word vectors, counting the corpus', async () => {
    expect(await embed(await wordsSpec())).toEqual(near(expected.withoutCounts, 7));
  });

  it("over the base model's embeddings", async () => {
    const rows = await embed({ kind: 'model', corpus });
    const sampled = rows.map((row) => row.filter((_, at) => at % expected.everyModelColumn === 0));
    expect(sampled).toEqual(near(expected.model, 5));
  });
});

it('gives a text the same vector in any company, and with or without tags', async () => {
  const spec = await wordsSpec();
  const [first] = await embed(spec);
  expect(await embed(spec, ['The <1>pump</1> moves cold water to the valve.'])).toEqual([first]);
});

it.each([
  ['200 in a large corpus', 1e9, { kept: 200, cut: 199 }],
  ['less in a small one', 1e7, { kept: 21, cut: 19 }],
])('cuts counts at %s', (_, size, counts) => {
  const weights = sifWeights(Object.entries(counts), [size, counts.kept, counts.cut]);
  expect([...weights]).toEqual([['kept', 0.001 / (0.001 + counts.kept / (size + counts.kept))]]);
});

describe('files that do not fit the text', () => {
  const given = Array.from({ length: 300 }, (_, index) => `word${index}`);

  it('refuses vectors that share no words with it, or almost none', async () => {
    await expect(tableOf(Buffer.from('talo 1 2\n'))).rejects.toThrow('vectors.txt shares no words');
    await expect(tableOf(Buffer.from('the 1 2\nword7 1 2\n'), { given })).rejects.toThrow(
      'a vector for 1 of its 300 words',
    );
  });

  it('refuses counts that share no words with it', async () => {
    const counts = Buffer.from('talo 300\n');
    await expect(tableOf(fixture('glove.txt'), { counts })).rejects.toThrow('counts.txt shares no words');
  });

  it('does not judge a file by one odd sentence', async () => {
    const { vectors } = await tableOf(fixture('glove.txt'), { given: ['zzyzx'] });
    expect(vectors.has('cat')).toBe(true);
  });
});

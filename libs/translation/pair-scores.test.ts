import { readFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { afterAll, expect, test } from 'vitest';
import { findMisaligned } from '../cleaning/misalignment.js';
import { demoExample } from '../foundation/examples.js';
import type { Pair } from '../foundation/pairs.js';
import { resolveModel } from '../models/hub/resolve.js';
import { Engine } from './engine.js';

const direction = { model: await resolveModel(demoExample.model), from: 'en', to: 'fr' };
const engine = new Engine({ threads: 1 });
afterAll(() => engine.close());

const score = (pairs: Pair[]) => engine.scorePairs({ ...direction, pairs });
const medical = readFileSync(demoExample.pairsPath, 'utf8')
  .split('\n')
  .slice(0, 30)
  .map((line, position) => ({ position, source: line.split('\t')[0]!, target: line.split('\t')[1]! }));

test('a pair scores the same to the last bit alone and beside longer ones', async () => {
  const pair = { source: 'Press <b>Start</b> twice.', target: 'Appuyez deux fois sur <b>Démarrer</b>.' };
  expect((await score([...medical.slice(0, 4), pair])).at(-1)).toEqual((await score([pair]))[0]);
});

test('a pair whose placeholders differ is scored, and one that the model cannot read is not', async () => {
  const scores = await score([
    { source: 'Open %s now.', target: 'Le chien de {name} dort.' },
    { source: 'Open the window.', target: 'افتح النافذة الآن يا Tom' },
    { source: '4.7', target: '4,7' },
  ]);
  expect(scores.map((one) => one && one.mean < -2)).toEqual([true, null, null]);
});

test('t5-small tells shifted medical pairs from good ones', async () => {
  const isShifted = (position: number) => position >= 10 && position < 16;
  const pairs = medical.map((pair, at) =>
    isShifted(at) ? { ...pair, target: medical[at + 1]!.target } : pair,
  );
  const found: number[] = [];
  await findMisaligned({
    ...direction,
    compute: engine,
    pages: Readable.from([pairs]),
    total: pairs.length,
    onFound: async (batch) => void found.push(...batch.map(({ position }) => position)),
  });
  expect(found).toEqual([10, 11, 12, 13, 14, 15]);
});

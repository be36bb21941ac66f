import { PassThrough, Readable } from 'node:stream';
import { expect, it } from 'vitest';
import { lineBatches } from './line-batches.js';

it('batches lines that are ready, and reads little ahead', async () => {
  let read = 0;
  async function* endless() {
    for (;;) yield { text: `${read++}` };
  }
  const taken: string[] = [];
  for await (const batch of lineBatches(endless())) {
    expect(batch.length).toBeLessThanOrEqual(512);
    if (taken.push(...batch.map(({ text }) => text)) > 2000) break;
  }
  expect(taken).toEqual(taken.map((_, index) => `${index}`));
  expect(read).toBe(taken.length + 1);
});

it('does not hold a line back for the next one', async () => {
  const lines = new PassThrough({ objectMode: true });
  const batches = lineBatches(lines)[Symbol.asyncIterator]();
  for (const line of ['one', '', 'three']) {
    lines.write({ text: line });
    expect((await batches.next()).value).toEqual([{ text: line }]);
  }
  lines.end();
  expect((await batches.next()).done).toBe(true);
});

it('gives the lines before an error, and then the error', async () => {
  async function* broken(): AsyncIterable<{ text: string }> {
    yield* Readable.from([{ text: 'a' }, { text: 'b' }]);
    throw new Error('bad bytes');
  }
  const taken: string[] = [];
  await expect(async () => {
    for await (const batch of lineBatches(broken())) taken.push(...batch.map(({ text }) => text));
  }).rejects.toThrow('bad bytes');
  expect(taken).toEqual(['a', 'b']);
});

import { expect, it } from 'vitest';
import { memoryFile } from '../formats/input-file.js';
import type { InputFile } from '../formats/units.js';
import { readDocumentUnits } from './pool.js';

async function firstBatch(file: InputFile, format: string) {
  for await (const units of readDocumentUnits(file, { shape: 'source', format })) return units;
  return [];
}

it('gives each segment with its line and the code behind its markers', async () => {
  expect(await firstBatch(memoryFile('a', '# Title\n\nSee [it](u) now'), 'markdown')).toEqual([
    { line: 1, variants: [{ text: 'Title' }] },
    { line: 3, variants: [{ text: 'See <1>it</1> now', codes: { '<1>': '[', '</1>': '](u)' } }] },
  ]);
});

it('streams plain text', async () => {
  async function* endless() {
    for (;;) yield Buffer.from('One\n\n');
  }
  const units = await firstBatch({ name: 'a', read: endless }, 'text');
  expect(units.slice(0, 2)).toEqual([1, 3].map((line) => ({ line, variants: [{ text: 'One' }] })));
});

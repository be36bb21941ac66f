import { readFileSync } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { rowsIn, written, zipped, type Files } from '../../test/support/rows.js';
import { InputError } from '../foundation/errors.js';
import { Random } from '../foundation/random.js';
import { memoryFile } from './input-file.js';
import type { ReadOptions, Row } from './units.js';
import { readZip } from './zip.js';

const RUNS = 60;

const codes = { '<1>': '<b>', '</1>': '</b>', '<2/>': '<br/>' };
const ROWS: Row[] = [
  {
    source: 'Tap <1>Send</1><2/>',
    target: '<1>Senden</1> tippen<2/>',
    sourceCodes: codes,
    targetCodes: codes,
    id: 'a',
  },
  {
    source: 'Say "hi", %s',
    target: 'Sag „hallo“,\n%s',
    note: 'a & b',
    changedAt: '2020-02-03T04:05:06.000Z',
  },
  { source: 'tap', target: 'Kran', status: 'forbidden' },
];

const SPLINTERS = [
  '<',
  '>',
  '&',
  '"',
  '\\',
  '\n',
  '\r',
  '\t',
  ',',
  '\0',
  '\uFEFF',
  '</',
  '<![CDATA[',
  '<!--',
  '&#xD800;',
  '{',
  '[',
  '`',
  '*',
  '99999999999',
  '__proto__',
];

const WORD = 'http://schemas.openxmlformats.org/wordprocessingml/2006/main';
const DOCUMENTS: Files = {
  'a.md': '# Tea\n\n- *Hot* [tea](https://example.org)\n\n| a | b |\n|---|---|\n| `c` | d |\n',
  'a.html': '<!doctype html><title>Tea</title><p>Hot <b>tea</b> &amp; <img alt="milk"></p>',
  'a.txt': 'Tea is hot.\n\nMilk is white.\n',
  'a.docx': await zipped({
    '_rels/.rels':
      '<Relationships><Relationship Id="a" Type="x/officeDocument" Target="word/document.xml"/></Relationships>',
    'word/document.xml': `<w:document xmlns:w="${WORD}"><w:body><w:p><w:r><w:rPr><w:b/></w:rPr><w:t>Hot</w:t></w:r><w:r><w:tab/><w:t>tea</w:t></w:r></w:p></w:body></w:document>`,
  }),
};

const SAMPLES: Files = {
  ...DOCUMENTS,
  'b.xlsx': readFileSync(new URL('../../test/fixtures/tables/workbook.xlsx', import.meta.url)),
};
for (const name of [
  'a.tmx',
  'a.xlf',
  'a.po',
  'a.tbx',
  'a.csv',
  'a.tsv',
  'a.xlsx',
  'a.jsonl',
  'a.tmx.gz',
  'a.csv.zip',
])
  SAMPLES[name] = await written(name, ROWS);
SAMPLES['b.xlf'] = await written('b.xlf', ROWS, { format: 'xliff2' });

function mutated(bytes: Buffer, random: Random): Buffer {
  const start = random.below(bytes.length + 1);
  const end = start + random.below(40);
  const from = random.below(bytes.length + 1);
  const middle = [
    Buffer.alloc(0),
    Buffer.from(SPLINTERS[random.below(SPLINTERS.length)]!),
    Buffer.from([random.below(256)]),
    bytes.subarray(from, from + random.below(200)),
  ][random.below(4)]!;
  return Buffer.concat([bytes.subarray(0, start), middle, bytes.subarray(random.below(2) ? start : end)]);
}

/** A checksum would stop every change to a packed part, so the part is changed before it is packed. */
async function withMutatedPart(bytes: Buffer, random: Random): Promise<Buffer> {
  const entries = await readZip(memoryFile('sample', bytes));
  const chosen = entries[random.below(entries.length)]!;
  const parts: Files = {};
  for (const entry of entries) {
    const content = await buffer(entry.read());
    parts[entry.path] = entry === chosen ? mutated(content, random) : content;
  }
  return zipped(parts);
}

test.each(Object.keys(SAMPLES))('a damaged %s gives rows or a clear refusal', async (name) => {
  const random = new Random(1);
  const sample = Buffer.from(SAMPLES[name]!);
  const shapes: ReadOptions['shape'][] =
    name in DOCUMENTS ? ['source'] : ['pairs', 'source', 'target', 'terms', 'names'];
  const options = { from: 'en', to: ['de'] };
  expect((await rowsIn({ [name]: sample }, { ...options, shape: shapes[0] })).some((row) => !row.skip)).toBe(
    true,
  );
  const faults: unknown[] = [];
  for (let run = 0; run < RUNS; run++) {
    const isPacked = /\.(?:xlsx|docx)$/.test(name) && run % 2 === 0;
    const content = isPacked
      ? await withMutatedPart(sample, random)
      : mutated(mutated(sample, random), random);
    await rowsIn({ [name]: content }, { ...options, shape: shapes[run % shapes.length] }).catch(
      (error: unknown) => {
        if (!(error instanceof InputError && error.message.includes(name))) faults.push({ run, error });
      },
    );
  }
  expect(faults).toEqual([]);
});

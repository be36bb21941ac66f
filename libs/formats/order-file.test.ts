import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { orderRowId } from '../contracts/orders.js';
import { orderWriterFor } from './order-file.js';
import { readRows } from './read.js';
import { wordingOf } from '../text/wording.js';

const PIECES = [
  'pump',
  'Tür',
  ' ',
  '\t',
  '\n',
  '\r\n',
  '"',
  "'",
  '=',
  '-',
  ',',
  ';',
  '&amp;',
  '<',
  '\\',
  '<b>',
  '</b>',
  '<1>',
  '</1>',
  '<2/>',
  '\u00A0',
  '\u0007',
  '_x000D_',
  '水',
];
const CODES = { '<1>': '<i>', '</1>': '</i>', '<2/>': '<br>' };
const pieces = fc.array(fc.constantFrom(...PIECES), { maxLength: 5 }).map((some) => some.join(''));
const text = fc.tuple(pieces, pieces).map((ends) => ends.join('lid'));

// Otherwise a source would pass for changed, or an untouched draft for edited.
it.each(['xlf', 'tmx', 'po', 'csv', 'tsv', 'xlsx'])(
  'finds the same wording in an order read back from .%s',
  async (ending) => {
    const name = `order.${ending}`;
    const property = fc.asyncProperty(
      fc.array(fc.record({ source: text, target: text }), { minLength: 1 }),
      async (pairs) => {
        const lines = pairs.map((pair, index) => ({
          ...pair,
          id: orderRowId('0123456789abcdef', index + 1),
          sourceCodes: CODES,
          targetCodes: CODES,
          isDraft: true,
          document: 'manual.html',
          before: pair.target,
          after: '',
          reason: 'Drawn at random.',
        }));
        const bytes = await buffer(
          orderWriterFor(name, { hasDrafts: true })(lines, { from: 'en', to: 'de' }),
        );
        const read = (range?: { start: number; end: number }) =>
          Readable.from([bytes.subarray(range?.start, range?.end)]);
        const rows = [];
        for await (const page of readRows([{ name, size: bytes.length, read }], { shape: 'pairs' }))
          rows.push(...page);
        const wordings = (all: { id?: string; source: string; target: string }[]) =>
          all.map(({ id, source, target }) => [id, wordingOf(source), wordingOf(target)]);
        expect(wordings(rows)).toEqual(wordings(lines));
      },
    );
    await fc.assert(property, { seed: 5, numRuns: 30 });
  },
);

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { type Codes, withoutMarkers } from '../libs/formats/markers.js';
import { readPo } from '../libs/formats/po/read.js';
import { writePo } from '../libs/formats/po/write.js';
import { readTbx } from '../libs/formats/tbx/read.js';
import { writeTbx } from '../libs/formats/tbx/write.js';
import { readTmx } from '../libs/formats/tmx/read.js';
import { writeTmx } from '../libs/formats/tmx/write.js';
import type { Row, Unit, Writer } from '../libs/formats/units.js';
import { readXliff } from '../libs/formats/xliff/read.js';
import { writeXliff, writeXliff2 } from '../libs/formats/xliff/write.js';
import { InputError } from '../libs/foundation/errors.js';
import { bytesOf, outcomes, unitsIn } from './support/exchange.js';

const AWKWARD = [
  ...'a|č|ق|😀| |  |\t|\n|\n  |\r|\r\n|\0|\x1F|\x7F|\x85|\u2028|\uFEFF|\uFFFF|&|&amp;|<b>|]]>|"|\'|\\|#|_x0001_'.split(
    '|',
  ),
  '<90>',
  'attune-1',
  '|',
  'attune: {',
];

function rowsOf(parts: readonly string[]): fc.Arbitrary<Row[]> {
  const text = fc.string({ unit: fc.constantFrom(...parts), maxLength: 4 });
  const optional = <T>(value: fc.Arbitrary<T>) => fc.option(value, { nil: undefined, freq: 2 });
  /** `_` is a place for text. Sources number their codes from 1, as every reader does. */
  const side = (...patterns: string[]) =>
    fc
      .tuple(fc.constantFrom(...patterns), fc.array(text, { minLength: 12, maxLength: 12 }))
      .map(([pattern, fillings]) => {
        const markers = pattern.match(/<[^>]+>/g) ?? [];
        const codes: Codes = Object.fromEntries(markers.map((marker) => [marker, fillings.pop()!]));
        return {
          text: pattern.replaceAll('_', () => fillings.pop()!),
          codes: markers.length ? codes : undefined,
        };
      });
  const sides = fc.oneof(
    fc.tuple(side('_', 'Same'), side('_', '', '_<1/>')),
    fc.tuple(side('_<1>_<2/></1>_<3>_</3>'), side('', '_', '<3>_<1>_</1></3>_<2/>', '<2/>_<4/>')),
  );
  const row = fc.record({
    sides,
    id: optional(fc.oneof(text, fc.constantFrom('7', 'menu.open'))),
    note: optional(text.filter((note) => note !== '')),
    changedAt: optional(fc.nat(2 ** 31).map((seconds) => new Date(seconds * 1000).toISOString())),
    status: optional(fc.constantFrom('preferred', 'admitted', 'forbidden', 'keep')),
  });
  return fc.array(
    row.map(({ sides: [source, target], ...rest }) => ({
      ...rest,
      source: source.text,
      target: target.text,
      sourceCodes: source.codes,
      targetCodes: target.codes,
    })),
    { maxLength: 6 },
  );
}

function write(writer: Writer, rows: readonly Row[]): Promise<Buffer> {
  async function* batches() {
    for (const row of rows) yield [row];
  }
  return bytesOf(writer(batches(), { from: 'en', to: 'pt-BR', shape: 'pairs' }));
}

function rowOf({ id, note, changedAt, variants: [source, target] }: Unit): Row {
  const codes = { sourceCodes: source!.codes, targetCodes: target!.codes };
  return {
    id,
    note,
    changedAt,
    source: source!.text,
    target: target!.text,
    status: target!.status,
    ...codes,
  };
}

function withoutCodes({ sourceCodes, targetCodes, ...row }: Row): Row {
  return {
    ...row,
    source: withoutMarkers(row.source, sourceCodes),
    target: withoutMarkers(row.target, targetCodes),
  };
}

describe.each([
  ['TMX', writeTmx, readTmx],
  ['XLIFF 1.2', writeXliff, readXliff],
  ['XLIFF 2.1', writeXliff2, readXliff],
  ['PO', writePo, readPo],
  ['TBX', writeTbx, readTbx],
] as const)('%s', (format, writer, reader) => {
  // UTF-8 has no lone surrogates, and PO no escape for one.
  const anyRows = rowsOf(format === 'PO' ? AWKWARD : [...AWKWARD, '\uD800', '\uDC00']);

  it('gives back the rows that it was given', async () => {
    await fc.assert(
      fc.asyncProperty(anyRows, async (rows) => {
        const units = await unitsIn(reader, await write(writer, rows), {}, 97);
        expect(units.map(rowOf)).toEqual(format === 'TBX' ? rows.map(withoutCodes) : rows);
      }),
      { seed: 4, numRuns: 80 },
    );
  });

  it('writes a sound file from markers that are unpaired or repeated', async () => {
    const sourceCodes = { '<1>': '', '</1>': '', '<2>': '[', '</2>': ']', '<3/>': '' };
    const source = '</1>a<1>b<2>c</1>d</2><3/><3/>';
    const [unit] = await unitsIn(reader, await write(writer, [{ source, sourceCodes, target: 'x' }]));
    expect(withoutMarkers(unit!.variants[0]!.text, unit!.variants[0]!.codes)).toBe('abcd');
  });

  it('reads or refuses a damaged file, and never crashes', async () => {
    const damage = fc.tuple(
      fc.nat(),
      fc.nat(12),
      fc.constantFrom('', '<', '>', '&', '"', '\\', '\n', '</seg>', '<!--', '\0'),
    );
    await fc.assert(
      fc.asyncProperty(anyRows, fc.array(damage, { minLength: 1, maxLength: 4 }), async (rows, damages) => {
        let text = String(await write(writer, rows));
        for (const [place, length, insert] of damages) {
          const at = place % text.length;
          text = text.slice(0, at) + insert + text.slice(at + length);
        }
        const outcome = await unitsIn(reader, text).catch((error: unknown) => error);
        expect(Array.isArray(outcome) || outcome instanceof InputError || outcome).toBe(true);
      }),
      { seed: 4, numRuns: 60 },
    );
  });
});

it('tells equal sources apart in PO, and equal ids in XLIFF', async () => {
  const rows = [
    { source: 'Open', target: 'Abrir' },
    { source: 'Open', target: 'Aberto' },
    { id: '7', source: 'Shut', target: 'Fechar' },
    { id: '7', source: 'Shut', target: 'Fechado' },
  ];
  expect(String(await write(writePo, rows)).match(/^msgctxt .*/gm)).toEqual([
    'msgctxt "attune-2"',
    'msgctxt "7"',
    'msgctxt "7|attune-4"',
  ]);
  const ids = String(await write(writeXliff, rows)).match(/(?<=<trans-unit id=")[^"]*/g);
  expect(ids).toEqual(['attune-1', 'attune-2', '7', 'attune-4']);
});

it('takes a translation that someone has typed into an order', async () => {
  const order = [{ source: 'Go<1/>', sourceCodes: { '<1/>': '<br>' }, target: '' }];
  const po = String(await write(writePo, order)).replace(/""\n$/, '"Vai<1/>"\n');
  const xliff = String(await write(writeXliff, order)).replace(
    '</source>',
    '$&<target>Vai<ph id="1">&lt;br></ph></target>',
  );
  for (const units of [await unitsIn(readPo, po), await unitsIn(readXliff, xliff)]) {
    expect(outcomes(units)).toEqual([['Go<1/>', 'Vai<1/>']]);
    expect(units[0]!.variants[1]!.codes).toEqual({ '<1/>': '<br>' });
  }
});

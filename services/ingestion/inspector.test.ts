import { text } from 'node:stream/consumers';
import { describe, expect, it } from 'vitest';
import { madeUpPairs } from '../../test/support/fake-compute.js';
import { filesIn } from '../../test/support/scratch.js';
import { TestApp } from '../../test/support/test-app.js';
import { tmx } from '../../test/support/tmx.js';

const NOISY = [
  'Open the lid.\tÖffnen Sie den Deckel.',
  'Open the  lid.\tÖffnen Sie den Deckel.',
  'Basket\tBasket',
  '4.7\t4,7',
  'Close the door.\tSchlieÃŸen Sie die TÃ¼r.',
  '=Stop\tHalten Sie die Pumpe an, bevor Sie den Deckel öffnen, und warten Sie dann bitte zehn Minuten.',
  'a row with one column',
].join('\n');

describe('cleaning', () => {
  it('counts each row once, and keeps each dropped one with its place and reason', async () => {
    const app = await TestApp.start();
    const result = await app.import({ pairs: NOISY });
    const dropped = { duplicate: 1, untranslated: 1, noWords: 1, garbled: 1, lengthRatio: 1, malformed: 1 };
    expect(result).toMatchObject({
      read: 7,
      kept: 1,
      dropped,
      files: [{ notes: [expect.stringMatching(/garbled/)] }],
    });
    expect(result.malformed).toMatchObject([{ file: 'pairs.tsv', line: 7 }]);
    const rows = await app.exportRows('dropped');
    expect(rows.map(({ line, reason }) => [line, reason])).toEqual(
      Object.keys(dropped).map((reason, at) => [at + 2, reason]),
    );
    expect(rows[0]).toMatchObject({
      source: 'Open the  lid.',
      file: 'pairs.tsv',
      detail: 'The same as line 1.',
    });

    await app.import({ general: 'Off\tAus\nOn\tOn\n' });
    const { body } = await app.api.download(`/v1/imports/${result.id}/dropped`, { name: 'dropped.csv' });
    const lines = (await text(body)).trimEnd().split('\r\n');
    expect(lines).toHaveLength(7);
    expect(lines[5]).toMatch(/^'=Stop,"Halten Sie.*Minuten\.",lengthRatio,.*,pairs\.tsv,6,,en,de$/);
  });

  it('lets rules be switched off, and then lists only what is still out', async () => {
    const app = await TestApp.start();
    await app.import({ pairs: NOISY });
    expect(
      await app.import({ pairs: NOISY }, { keep: ['untranslated', 'noWords', 'lengthRatio'] }),
    ).toMatchObject({ kept: 3 });
    expect((await app.exportRows('dropped')).map(({ reason }) => reason)).toEqual([
      'duplicate',
      'garbled',
      'malformed',
    ]);
  });

  it('takes only damaged rows from a test set, and shows it to no model', async () => {
    const app = await TestApp.start();
    expect((await app.import({ test: NOISY })).dropped).toEqual({ duplicate: 1, garbled: 1, malformed: 1 });
    expect(app.compute.scorings).toEqual([]);
  });

  it('drops misaligned pairs, while others can write, and asks about none of the file twice', async () => {
    const app = await TestApp.start();
    const pairs = madeUpPairs(100, 1);
    const strangers = madeUpPairs(3, 2);
    for (const [index, { target }] of strangers.entries()) pairs[10 + index]!.target = target;
    const scorePairs = app.compute.scorePairs.bind(app.compute);
    app.compute.scorePairs = async (job) => {
      await app.import({ glossary: 'lid\tDeckel\n' }, { domain: 'meanwhile' });
      return scorePairs(job);
    };
    const first = await app.import({ pairs });
    expect(first).toMatchObject({ kept: 97, dropped: { misaligned: 3 } });
    app.compute.scorings.length = 0;
    expect(await app.import({ pairs })).toMatchObject({
      dropped: { alreadyImported: 97, misaligned: 3 },
      totals: first.totals,
    });
    expect(app.compute.scorings).toEqual([]);
    expect((await app.exportRows('dropped')).map(({ line }) => line)).toEqual([11, 12, 13]);
    expect(await app.import({ pairs }, { keep: ['misaligned'] })).toMatchObject({ kept: 3 });
  });
});

describe('a refusal leaves nothing behind', () => {
  const english = 'Please close the door before you leave the house, and take the keys with you';
  const german =
    'Bitte schließen Sie die Tür, bevor Sie das Haus verlassen, und nehmen Sie die Schlüssel mit';
  const termbase = '<martif><text><body></body></text></martif>';
  it.each([
    [
      'same.tsv',
      'Basket\tBasket\nTill\tTill\n',
      /read 2, dropped 2 untranslated\.\nsame\.tsv, line 1: .*\n.*--keep untranslated/,
    ],
    ['swapped.tsv', `${german}\t${english}\n`.repeat(5), /swapped\.tsv was not imported.*swapped/],
    ['terms.tbx', termbase, /terms\.tbx as pairs.*--as glossary/],
    ['guide.md', '# Pumps\n', /guide\.md.*pool/],
    [
      'cut.tmx',
      tmx(madeUpPairs(6000, 1).map(({ source, target }) => ({ en: source, de: target }))).slice(0, -60),
      /cut\.tmx/,
    ],
  ])('%s', async (name, content, message) => {
    const app = await TestApp.start();
    const good = { name: 'good.tsv', role: 'general', content: 'Off\tAus\n' } as const;
    await expect(app.importFiles([good, { name, role: 'pairs', content }])).rejects.toThrow(message);
    await expect(app.export('dropped')).rejects.toThrow(/no domain named pumps/);
    expect(filesIn(app.home)).toEqual([]);
  });
});

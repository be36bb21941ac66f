import { expect, it } from 'vitest';
import type { DirectionImport, FileImport } from '../../libs/contracts/corpora.js';
import { formatImportReport } from './import-report.js';

it('sums the files of a large archive, shows what needs attention, and keeps names from the terminal', () => {
  const files = Array.from({ length: 50 }, (_, index): FileImport => {
    const notes = index === 40 ? ['1 row is garbled.'] : [];
    return { name: `all.zip/${index}\x1b.po`, role: 'pairs', read: 3, kept: 2, dropped: { empty: 1 }, notes };
  });
  const counts = { domain: 'pumps', read: 150, kept: 100, dropped: { empty: 50 }, files, orders: [] };
  const totals = { pairs: 60, validation: 10, test: 30 } as DirectionImport['totals'];
  const direction = {
    ...counts,
    from: 'en',
    to: 'de',
    model: 'm',
    withheld: 0,
    retired: 0,
    totals,
    round: null,
  };
  const malformed = [{ file: 'a.tmx', line: 9, reason: 'malformed', detail: 'two\nlines' } as const];
  expect(
    formatImportReport({ ...counts, id: '', directions: [direction], malformed })
      .split('\n')
      .slice(20),
  ).toEqual([
    'all.zip/40\\u001b.po (pairs): read 3, kept 2; dropped 1 empty.',
    '  1 row is garbled.',
    '29 more files (pairs): read 87, kept 58; dropped 29 empty.',
    'pumps (en to de) has 60 pairs to train on, 10 to validate on, 30 to test on.',
    'Malformed: a.tmx, line 9: two\\u000alines',
    'To see the dropped rows: attune export --domain pumps --from en --to de --as dropped -o dropped.csv',
  ]);
});

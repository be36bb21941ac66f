import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { printable, printableLines } from './printable.js';
import { ProgressDisplay } from './progress.js';
import { formatTable } from './table.js';

describe('printable text', () => {
  it('spells out what a terminal would obey, and nothing else', () => {
    expect(printable('a\x1b[2J\x9b\r\n\u202eb')).toBe(String.raw`a\u001b[2J\u009b\u000d\u000a\u202eb`);
    expect(printable('Größe 👩🏽‍🍳 باب')).toBe('Größe 👩🏽‍🍳 باب');
  });

  it('leaves the value of JSON as it is', () => {
    const text = fc.string({
      unit: fc.oneof(fc.constantFrom('\\', '\x7f', '\x9b', '\u2028', '\n'), fc.string({ unit: 'binary' })),
    });
    const property = fc.property(text, (value) => {
      expect(JSON.parse(printableLines(JSON.stringify([value], null, 2)))).toEqual([value]);
    });
    fc.assert(property, { seed: 1 });
  });

  it('keeps a table in line', () => {
    const table = formatTable([{ title: 'Name' }, { title: 'N', align: 'right' }], [['a\nb', '10']]);
    expect(table.split('\n')).toEqual(['Name       N', String.raw`a\u000ab  10`]);
  });
});

describe('progress', () => {
  function watch(
    stream: { isTTY: boolean; columns?: number },
    steps: [seconds: number, done: number][],
  ): string[] {
    const written: string[] = [];
    let now = 0;
    const display = new ProgressDisplay({ ...stream, write: (text) => written.push(text) }, () => now);
    for (const [seconds, done] of steps) {
      now = seconds * 1000;
      display.update({ stage: 'Training', done, total: 100, unit: 'steps' });
    }
    display.clear();
    return written;
  }

  it('writes a plain line now and then, with the time left at the rate since it resumed', () => {
    const lines = watch({ isTTY: false }, [
      [0, 40],
      [3, 41],
      [9, 44],
      [10, 45],
      [11, 46],
    ]);
    expect(lines).toEqual(['Training: 40/100 steps\n', 'Training: 45/100 steps, 1m 50s left\n']);
  });

  it('redraws one line on a terminal, within its width, and then removes it', () => {
    const [, bar, last] = watch({ isTTY: true, columns: 80 }, [
      [0, 0],
      [5, 50],
    ]);
    expect(bar).toBe(`\rTraining ${'█'.repeat(10)}${'░'.repeat(10)} 50/100 steps, 5s left\x1b[K`);
    expect(last).toBe('\r\x1b[K');
    expect(watch({ isTTY: true, columns: 30 }, [[0, 0]])[0]).toHaveLength(29 + '\r\x1b[K'.length);
  });
});

import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command } from 'commander';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { InputError } from '../../libs/foundation/errors.js';
import { demoExample } from '../../libs/foundation/examples.js';
import { registerScore } from './score.js';

const directory = mkdtempSync(join(tmpdir(), 'attune-score-'));
afterAll(() => rmSync(directory, { recursive: true }));

function file(name: string, content: string): string {
  writeFileSync(join(directory, name), content);
  return join(directory, name);
}

async function score(...words: string[]): Promise<string> {
  const program = new Command().exitOverride();
  registerScore(program);
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  try {
    await program.parseAsync(['score', ...words], { from: 'user' });
    return write.mock.calls.map(([text]) => text).join('');
  } finally {
    write.mockRestore();
  }
}

const rows = readFileSync(demoExample.testPath, 'utf8').split('\n').slice(0, 50);
const targets = rows.map((row) => row.split('\t')[1]!);
const reference = file('reference', `${targets.join('\n')}\n`);
const copied = file('copied', `${rows.map((row) => row.split('\t')[0]).join('\n')}\n`);
const clipped = file('clipped', `${targets.map((text) => text.split(' ').slice(2).join(' ')).join('\n')}\n`);

describe('attune score', () => {
  it("gives the scores of sacreBLEU 2.6.0's command line, and tests against the first file", async () => {
    const [first, second, third] = JSON.parse(
      await score(copied, clipped, copied, '--ref', reference, '--json'),
    );
    const near = (value: number) => expect.closeTo(value, 3);
    expect(first).toMatchObject({
      file: copied,
      bleu: near(1.3298),
      chrf: near(27.5772),
      ter: near(96.5714),
    });
    expect(second).toMatchObject({
      file: clipped,
      bleu: near(92.8842),
      chrf: near(94.8806),
      ter: near(7.3571),
    });
    expect(first.againstFirst).toBeUndefined();
    expect(second.againstFirst.ter.p).toBeLessThan(0.01);
    expect(third.againstFirst.chrf).toMatchObject({ difference: 0, p: 1 });
  });

  it('prints a table with the signatures of its settings', async () => {
    const settings = ['--beta', '3', '--word-order', '2', '--tokenizer', 'intl', '--ter-asian'];
    const output = await score(copied, clipped, '--ref', reference, '--ref', clipped, ...settings);
    expect(output).toMatch(/File +BLEU +chrF3\+\+ +TER\n/);
    expect(output).toMatch(/clipped +100\.00 ± 0\.00 +100\.00 ± 0\.00 +0\.00 ± 0\.00\n/);
    expect(output).toMatch(/BLEU\|nrefs:2\|.*tok:intl.*\n.*nw:2.*\n.*norm:yes.*asian:yes/);
  });

  it('reads a file as Windows or an editor leaves it', async () => {
    const saved = file('saved', `\ufeff${targets.join(' \r\n')}\r\n\r\n`);
    const [scores] = JSON.parse(await score(saved, '--ref', reference, '--json'));
    expect(scores).toMatchObject({ bleu: 100, chrf: 100, ter: 0, segments: 50 });
  });

  it.each([
    [file('short', 'one\n'), /reference has 50 lines, but .*short has 1/],
    [file('empty', ''), /empty is empty/],
    [join(directory, 'missing'), /Cannot read .*missing/],
    [directory, /Cannot read/],
  ])('refuses a file that cannot be scored (%#)', async (path, message) => {
    await expect(score(path, '--ref', reference)).rejects.toThrow(message);
    await expect(score(path, '--ref', reference)).rejects.toThrow(InputError);
  });
});

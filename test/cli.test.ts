import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, describe, expect, it } from 'vitest';
import { demoExample, shippedGeneralTest } from '../libs/foundation/examples.js';
import { installedPath } from '../libs/foundation/installation.js';
import { standardMetrics } from '../libs/scoring/index.js';
import { filesIn } from './support/scratch.js';

// The built command, the real t5-small, and as little text as will train.

const folder = mkdtempSync(join(tmpdir(), 'attune-test-'));
const home = join(folder, 'home');
afterAll(() => rmSync(folder, { recursive: true, force: true }));

interface Run {
  child: ChildProcessWithoutNullStreams;
  output: { stdout: string; stderr: string };
  ended: Promise<{ code: number | null; stdout: string; stderr: string }>;
}

/** In a process group of its own, as a shell starts it. */
function start(command: string): Run {
  const child = spawn(process.execPath, [installedPath('dist/cli/main.js'), ...command.split(' ')], {
    cwd: folder,
    env: { ...process.env, ATTUNE_HOME: home },
    detached: true,
  });
  const output = { stdout: '', stderr: '' };
  child.stdout.setEncoding('utf8').on('data', (text: string) => (output.stdout += text));
  child.stderr.setEncoding('utf8').on('data', (text: string) => (output.stderr += text));
  return { child, output, ended: once(child, 'close').then(([code]) => ({ code, ...output })) };
}

function attune(command: string, input = '') {
  const { child, ended } = start(command);
  child.stdin.end(input);
  return ended;
}

async function attuneJson(command: string, input?: string) {
  const { code, stdout, stderr } = await attune(`${command} --json`, input);
  if (code !== 0) throw new Error(stderr);
  return JSON.parse(stdout);
}

function shortRows(path: string, count: number): string[] {
  const rows = readFileSync(path, 'utf8').split('\n').filter(Boolean);
  return rows.toSorted((first, second) => first.length - second.length).slice(0, count);
}

function save(name: string, lines: string[]): void {
  writeFileSync(join(folder, name), lines.map((line) => `${line}\n`).join(''));
}

const column = (rows: string[], index: number) => rows.map((row) => row.split('\t')[index]!);
const testRows = shortRows(demoExample.testPath, 20);
save('pairs.tsv', shortRows(demoExample.pairsPath, 40));
save('test.tsv', testRows);
save('general.tsv', shortRows(shippedGeneralTest(demoExample)!, 5));
save('recipe.json', ['{"epochs": 2, "batchTokens": 64}']);
const adapt =
  'adapt pairs.tsv --domain health --from en --to fr --test test.tsv --general-test general.tsv --recipe recipe.json';

describe('bad input', () => {
  save('few.tsv', shortRows(demoExample.pairsPath, 5));
  save('one-column.tsv', ['Hello']);
  save('typo.json', ['{"epoch": 2}']);

  it.each([
    ['adapt missing\x1b[2J.tsv --domain d', /Cannot read missing\\u001b\[2J\.tsv: there is no such file/],
    ['import pairs.tsv --domain d --as pairs --dropped out.tmx', /out\.tmx could not hold the reasons/],
    ['import pairs.tsv --domain d --as pairs --keep typo', /no rule typo.*lengthRatio/],
    ['adapt pairs.tsv', /required option '--domain/],
    ['adapt pairs.tsv --domain d --recipe typo.json', /typo\.json is no valid recipe.*"epoch".*epochs/],
    ['adapt one-column.tsv --domain d --from en --to fr', /one-column\.tsv.*one column/],
    ['adapt few.tsv --domain d --from en --to fr', /Too few pairs to train/],
    ['translate --model google-t5/t5-small --from fr --to en', /cannot translate fr to en/],
  ])('ends %j with code 2 and a message', async (command, message) => {
    const { code, stdout, stderr } = await attune(command);
    expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
  });

  it('has left nothing behind', async () => {
    expect(await attuneJson('versions')).toEqual([]);
    expect(filesIn(home)).toEqual([]);
  });
});

describe('a multilingual table', () => {
  save('table.csv', ['Key;English;Croatian;Arabic', '1;Open;Otvori;افتح', '2;Close;Close;أغلق']);

  it('goes into directions that have no model, and comes out again', async () => {
    const own = `--domain table --home ${join(folder, 'table-home')}`;
    const { stdout } = await attune(
      `import table.csv ${own} --from en --to all --as pairs --dropped out.jsonl`,
    );
    expect(stdout).toMatch(/read 2, kept 1; dropped 1 untranslated\.\nNot checked.*\ntable \(en to hr\)/);
    expect(JSON.parse(readFileSync(join(folder, 'out.jsonl'), 'utf8'))).toMatchObject({ line: 3, to: 'hr' });
    expect((await attune(`corpora ${own}`)).stdout).toMatch(/^\w{16} +en to ar +pairs +2 +0 .* table\.csv$/m);
    expect(await attuneJson(`export ${own} --to ar --as memory -o out.tmx`)).toMatchObject({ written: 2 });
    expect(readFileSync(join(folder, 'out.tmx'), 'utf8')).toContain('<seg>أغلق</seg>');
    expect((await attune(`export ${own} --to ar --as memory -o -`)).stdout).toContain('\tأغلق\n');
  });
});

describe('translating with a base model', () => {
  it('answers each line before the next is typed', async () => {
    const { child, ended } = start('translate --model google-t5/t5-small --from en --to de');
    const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
    for (const [line, answer] of [
      ['The house is small.', 'Das Haus ist klein.'],
      ['', ''],
      ['4.7\r', '4.7'],
    ]) {
      child.stdin.write(`${line}\n`);
      expect((await answers.next()).value).toBe(answer);
    }
    child.stdin.end();
    expect((await ended).code).toBe(0);
  });
});

describe('one domain, from its first pairs to a rollback', () => {
  let adapted: { chrf: number };

  it('resumes training after Ctrl-C and after kill -9', { timeout: 240_000 }, async () => {
    const trainingTask = async () =>
      (await attuneJson('tasks')).find(({ kind }: { kind: string }) => kind === 'train');
    const untilTraining = (run: Run) =>
      expect.poll(() => run.output.stderr, { timeout: 100_000 }).toMatch(/Training: /);

    const stopped = start(adapt);
    await untilTraining(stopped);
    process.kill(-stopped.child.pid!, 'SIGINT');
    expect(await stopped.ended).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(/again to go on/),
    });

    const killed = start(adapt);
    await untilTraining(killed);
    killed.child.kill('SIGKILL');
    // The model's process shares standard error, so this also waits for that to end.
    await killed.ended;
    expect(await trainingTask()).toMatchObject({ state: 'interrupted', attempts: 2 });

    const result = await attuneJson(adapt);
    const scores = { bleu: expect.any(Number), chrf: expect.any(Number), ter: expect.any(Number) };
    expect(result).toMatchObject({
      version: 1,
      promoted: expect.any(Boolean),
      pairs: (await attuneJson('export --domain health --as pairs -o trained.tsv')).written,
      base: scores,
      adapted: scores,
      general: { base: scores, adapted: scores },
      import: { kept: 0 },
    });
    expect(result.trainSeconds).toBeGreaterThan(0);
    expect(result.training.resumedAtStep).toBeGreaterThan(0);
    expect(result.adapted.chrf).not.toBe(result.base.chrf);
    adapted = result.adapted;
  });

  it('shows the same version again, as a table', async () => {
    const { code, stdout } = await attune(adapt);
    expect(code).toBe(0);
    expect(stdout).toMatch(/Nothing new.*\nVersion 1 of health/);
    expect(stdout).toMatch(new RegExp(`version 1 +[\\d.]+ +${adapted.chrf.toFixed(1)} `));
    expect(stdout).toMatch(/before .*\n +after /);
  });

  it('serves the very version that was scored', async () => {
    await attuneJson('promote --domain health --version 1 --force');
    expect((await attune('versions')).stdout).toMatch(/^1 \(live\)/m);
    save('source.txt', column(testRows, 0));
    expect(await attuneJson('translate source.txt --domain health -o out.txt')).toMatchObject({
      version: 1,
      lines: 20,
    });
    const lines = readFileSync(join(folder, 'out.txt'), 'utf8').split('\n').slice(0, -1);
    const { chrf } = standardMetrics();
    expect(chrf.score(chrf.statistics(lines, [column(testRows, 1)]))).toBeCloseTo(adapted.chrf, 6);
  });

  it('serves the base model after a rollback', async () => {
    expect(await attuneJson('rollback --domain health')).toMatchObject({ version: 0, previous: 1 });
    expect(await attuneJson('translate --domain health', 'Thank you.\n')).toMatchObject({
      domain: 'health',
      version: 0,
      model: 'google-t5/t5-small',
      translations: [{ text: expect.stringMatching(/merci/i) }],
    });
  });

  it('names a command that tries a version which is not live', async () => {
    const [, command] = /^ +attune (translate .*)$/m.exec((await attune(adapt)).stdout)!;
    expect(await attuneJson(command!, 'Thank you.\n')).toMatchObject({ domain: 'health', version: 1 });
  });

  it('writes no output file for input that it refuses', async () => {
    writeFileSync(join(folder, 'latin1.txt'), Buffer.from('Good.\nCaf\xe9\n', 'latin1'));
    expect((await attune('translate latin1.txt --domain health -o never.txt')).code).toBe(2);
    expect(existsSync(join(folder, 'never.txt'))).toBe(false);
  });
});

import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { installedPath } from '../libs/foundation/installation.js';
import { madeUpPairs } from './support/fake-compute.js';
import { filesIn, scratchFolder } from './support/scratch.js';
import { TestApp } from './support/test-app.js';

describe('POST /v1/documents', () => {
  const post = (app: TestApp, query: string, payload: string, headers = {}) =>
    app.embedded.inject({
      method: 'POST',
      url: `/v1/documents?${query}`,
      headers: { 'content-type': 'application/octet-stream', ...headers },
      payload,
    });

  it('answers with the file, names what translated it, and keeps no copy', async () => {
    const app = await TestApp.start();
    const response = await post(app, 'name=a.html&from=en&to=fr&beam=2', '<html lang="en"><p>One <b>two</b>');
    expect(response.body).toBe('<html lang="fr"><p>ONE <b>TWO</b>');
    expect(response.headers).toMatchObject({
      'content-type': 'text/html; charset=utf-8',
      'content-disposition': 'attachment',
      'attune-version': '0',
      'attune-model': 'google-t5/t5-small',
    });
    expect(app.compute.translations.at(-1)).toMatchObject({ beam: 2, to: 'fr' });
    expect(filesIn(app.home)).toEqual([]);
  });

  it('gives warnings by line, also for a text that it translated only once', async () => {
    const app = await TestApp.start();
    app.compute.translate = async ({ texts }) =>
      texts.map((text) => ({ text: 'x', confidence: 0, warnings: text === 'odd' ? ['Kept.'] : [] }));
    const response = await post(app, 'format=md&from=en&to=de', '# odd\n\nfine\n\n- odd\n', {
      accept: 'application/json',
    });
    expect(response.json()).toMatchObject({
      format: 'markdown',
      segments: 3,
      warnings: [1, 5].map((line) => ({ line, message: 'Kept.' })),
      content: btoa('# x\n\nx\n\n- x\n'),
    });
  });

  it("keeps to one version through a rollback, and uses the domain's memory unless told not to", async () => {
    const app = await TestApp.start();
    const known = { source: 'Close the main valve.', target: 'Hauptventil schließen.' };
    await app.import({ pairs: [...madeUpPairs(200, 1), known] });
    await app.train();
    const translate = (lines: string[], request = {}) =>
      app.api.translateDocument(
        { name: 'a.txt', domain: 'pumps', ...request },
        Readable.from([Buffer.from(lines.join('\n'))]),
      );

    await translate([known.source]);
    expect(app.compute.translations.at(-1)!.guides?.[0]?.matches).toMatchObject([known]);
    await translate([known.source], { memory: false });
    expect(app.compute.translations.at(-1)!.guides?.[0]?.matches ?? []).toEqual([]);

    let rollback: Promise<unknown> | undefined;
    app.compute.midTranslating = async ({ texts }) =>
      texts.length > 0 && (rollback ??= app.api.post('/v1/rollbacks', { domain: 'pumps' }));
    const { version, content } = await translate(
      Array.from({ length: 1200 }, (_, at) => `pump ${at} a b c d e`),
    );
    expect(version).toBe(1);
    expect(atob(content).match(/ D e$/gm)).toHaveLength(1200);
    expect((await app.translate({ domain: 'pumps' })).version).toBe(0);
  });

  it.each([
    ['from=en&to=de', {}, /give the name of the file, or its format/],
    ['name=a.xlsx&from=en&to=de', {}, /a\.xlsx: cannot translate XLSX/],
    ['name=a.md&from=en&to=de&beam=99', {}, /Invalid beam/],
    ['name=a.md&domain=nowhere', {}, /no domain named nowhere/],
    ['name=a.docx&from=en&to=de', {}, /a\.docx is not the zip archive/],
    ['name=a.md&from=en&to=de', { 'content-type': 'text/plain' }, /application\/octet-stream/],
    ['name=a.md&from=en&to=de', { 'content-length': `${2 ** 30}` }, /larger than 128 MB/],
  ])('refuses %s %j', async (query, headers, message) => {
    const response = await post(await TestApp.start(), query, 'text', headers);
    expect([response.statusCode, response.json().error.message]).toEqual([
      400,
      expect.stringMatching(message),
    ]);
  });
});

describe('attune translate, with the real t5-small', () => {
  function attune(folder: string, command: string, input = '') {
    const main = installedPath('dist/cli/main.js');
    const args = `translate --from en --to de --home home ${command}`.split(' ');
    return spawnSync(process.execPath, [main, ...args], { cwd: folder, input, encoding: 'utf8' });
  }

  it.each([
    ['a.md', '# The house is small.\r\n\r\n    code\r\n', 'utf8'],
    ['a.txt', '\uFEFF  The house is small.\r\n\r\t4.7 ', 'utf16le'],
  ] as const)('changes only the text of %s', (name, content, encoding) => {
    const folder = scratchFolder();
    writeFileSync(join(folder, name), content, encoding);
    const { stdout } = attune(folder, `${name} -o de-${name} --json`);
    expect(JSON.parse(stdout)).toMatchObject({ version: 0, file: `de-${name}` });
    expect(readFileSync(join(folder, `de-${name}`), encoding)).toBe(
      content.replace('The house is small', 'Das Haus ist klein'),
    );
  });

  it('answers each line of HTML on standard input with one line', () => {
    const { stdout } = attune(
      scratchFolder(),
      '--format html',
      '<p>The house is <b>small</b>.</p>\n\n<code>house</code>',
    );
    expect(stdout).toMatch(/^<p>Das Haus ist <b>kleine?<\/b>\.<\/p>\n\n<code>house<\/code>\n$/);
  });

  it('takes a line that is longer than one text of a request may be', () => {
    const line = `${'12 + 7.5 = 19.5! '.repeat(7000)}The house is small.\n`;
    expect(attune(scratchFolder(), '--beam 1', line).stdout).toBe(
      line.replace('The house is small', 'Das Haus ist klein'),
    );
  });

  it.each([
    ['a.html -o link.html', /would replace the source text/],
    ['a.html -o a.docx', /a\.docx promises another format/],
    ['a.html --format tmx', /cannot translate TMX/],
  ])('refuses %s before any work', (command, message) => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'a.html'), 'Text');
    symlinkSync('a.html', join(folder, 'link.html'));
    expect(attune(folder, command)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
    expect(readdirSync(folder)).toEqual(['a.html', 'link.html']);
  });
});

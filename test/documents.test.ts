import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { startEmbedded } from '../app/embedded.js';
import { ProgressDisplay } from '../cli/output/progress.js';
import { translateLines } from '../cli/translating-lines.js';
import { translate } from '../cli/translating.js';
import { installedPath } from '../libs/foundation/installation.js';
import { Settings } from '../libs/platform/settings.js';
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
    const translateFile = (lines: string[], request = {}) =>
      app.api.translateDocument(
        { name: 'a.txt', domain: 'pumps', ...request },
        Readable.from([Buffer.from(lines.join('\n'))]),
      );

    await translateFile([known.source]);
    expect(app.compute.translations.at(-1)!.guides?.[0]?.matches).toMatchObject([known]);
    await translateFile([known.source], { memory: false });
    expect(app.compute.translations.at(-1)!.guides?.[0]?.matches ?? []).toEqual([]);

    let rollback: Promise<unknown> | undefined;
    app.compute.midTranslating = async ({ texts }) =>
      texts.length > 0 && (rollback ??= app.api.post('/v1/rollbacks', { domain: 'pumps' }));
    const { version, content } = await translateFile(
      Array.from({ length: 1200 }, (_, at) => `pump ${at} a b c d e`),
    );
    expect(version).toBe(1);
    expect(atob(content).match(/ D e$/gm)).toHaveLength(1200);
    expect((await app.translate({ domain: 'pumps' })).version).toBe(0);
  });

  it('names a skipped unit and the encoding in which it answers', async () => {
    const app = await TestApp.start();
    app.compute.translate = async ({ texts }) =>
      texts.map(() => ({ text: 'č', confidence: 1, warnings: [] }));
    const catalogue = await post(
      app,
      'format=po&from=en&to=de',
      'msgid "a\nmsgstr ""\n\nmsgid "b"\nmsgstr ""\n',
    );
    expect(catalogue.headers).toMatchObject({ 'attune-skipped': '1', 'attune-warnings': '1' });
    const text = await post(app, 'format=text&encoding=windows-1252&from=en&to=de', 'a');
    expect([text.headers['content-type'], text.body]).toEqual(['text/plain; charset=utf-8', 'č']);
  });

  it('refuses a bad request, and says why', async () => {
    const app = await TestApp.start();
    for (const [query, headers, message] of [
      ['from=en&to=de', {}, /give the name of the file, or its format/],
      ['name=a.xlsx&from=en&to=de', {}, /a\.xlsx: cannot translate XLSX/],
      ['name=a.md&from=en&to=de&beam=99', {}, /Invalid beam/],
      ['name=a.md&domain=nowhere', {}, /no domain named nowhere/],
      ['name=a.docx&from=en&to=de', {}, /a\.docx is not the zip archive/],
      ['name=a.md&from=en&to=de', { 'content-type': 'text/plain' }, /application\/octet-stream/],
      ['name=a.md&from=en&to=de', { 'content-length': `${2 ** 30}` }, /larger than 128 MB/],
    ] as const) {
      const response = await post(app, query, 'text', headers);
      expect([response.statusCode, response.json().error.message]).toEqual([
        400,
        expect.stringMatching(message),
      ]);
    }
  });
});

describe('attune translate', () => {
  /** What it writes for a stream of lines. */
  async function linesOut(app: TestApp, content: Buffer, format: 'text' | 'html', encoding?: string) {
    const output = join(scratchFolder(), 'out');
    await translateLines({
      session: { api: app.api, progress: new ProgressDisplay(), signal: new AbortController().signal },
      options: { output, encoding },
      choice: { from: 'en', to: 'de' },
      origin: { domain: null, version: 0, model: 'google-t5/t5-small' },
      format,
      name: 'a',
      input: Readable.from([content]),
      isStandardInput: format === 'html',
    });
    return readFileSync(output);
  }

  it('fills an XLIFF file in place with t5-small, round a malformed unit, and without the glossary if told', async () => {
    const folder = scratchFolder();
    const gateway = await startEmbedded({
      settings: new Settings(join(folder, 'home'), {}),
      services: ['gateway'],
    });
    const payload = {
      domain: 'homes',
      from: 'en',
      to: 'de',
      terms: [{ source: 'house', target: 'Gebäude' }],
    };
    await gateway.inject({ method: 'POST', url: '/v1/glossary', payload });
    await gateway.close();
    const xliff = (target: string) =>
      '<xliff><file target-language="de">\n<trans-unit id="1"><source>R&D</source></trans-unit>\n' +
      `<trans-unit id="2"><source>The house is small.</source>${target}</trans-unit></file></xliff>`;
    writeFileSync(join(folder, 'a.xlf'), xliff(''));

    const args = 'translate a.xlf -o a.xlf --home home --domain homes --no-glossary --json'.split(' ');
    const { stdout, stderr } = spawnSync(process.execPath, [installedPath('dist/cli/main.js'), ...args], {
      cwd: folder,
      encoding: 'utf8',
    });
    expect(JSON.parse(stdout)).toMatchObject({ domain: 'homes', file: 'a.xlf', segments: 1, skipped: 1 });
    expect(stderr).toMatch(/Line 2: This unit was skipped: an "&"/);
    expect(readFileSync(join(folder, 'a.xlf'), 'utf8').replace(/<target [^>]*>/, '<target>')).toBe(
      xliff('<target>Das Haus ist klein.</target>'),
    );
  });

  it('changes only the text, even on a line longer than one text of a request may be', async () => {
    const app = await TestApp.start();
    const content = `\uFEFF  ${`${'word'.repeat(15_000)}. `.repeat(2)}\r\n\r\t4.7 `;
    const written = await linesOut(app, Buffer.from(content, 'utf16le'), 'text');
    expect(written.toString('utf16le')).toBe(content.toUpperCase());
  });

  it('answers each line of HTML with one line, and spells what a legacy encoding lacks as its format can', async () => {
    const app = await TestApp.start();
    // The capital of µ is Greek.
    const content = Buffer.from('<p>é <b>µ</b></p>\n\n<code>a</code>', 'latin1');
    expect((await linesOut(app, content, 'html', 'latin1')).toString('latin1')).toBe(
      '<p>É <b>&#924;</b></p>\n\n<code>a</code>\n',
    );
    expect(String(await linesOut(app, Buffer.from('é\nµ', 'latin1'), 'text', 'latin1'))).toBe('É\nΜ');
  });

  it.each([
    [{ output: 'link.html' }, /would replace the source text/],
    [{ output: 'a.docx' }, /a\.docx promises another format/],
    [{ output: 'b.html', format: 'tmx' }, /cannot translate TMX/],
  ])('refuses %j before any work', async ({ output, ...options }, message) => {
    const folder = scratchFolder();
    const path = (name: string) => join(folder, name);
    writeFileSync(path('a.html'), 'Text');
    symlinkSync('a.html', path('link.html'));
    await expect(
      translate(
        { ...options, from: 'en', to: 'de', home: path('home'), output: path(output) },
        path('a.html'),
      ),
    ).rejects.toThrow(message);
    expect(readdirSync(folder)).toEqual(['a.html', 'link.html']);
  });
});

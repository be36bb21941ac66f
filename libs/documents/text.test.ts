import { PassThrough, Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { open, rewrite, textsOf } from '../../test/support/documents.js';
import { memoryFile } from '../formats/input-file.js';
import { Transcoder } from './encoding.js';
import { readParagraphs, writeParagraph } from './text-paragraphs.js';

const anyText = fc
  .array(fc.constantFrom('\n', '\r', '\r\n', ' ', '\t', 'é', 'word', '😀'))
  .map((parts) => parts.join(''));

it('keeps line ends, outer whitespace and a missing last newline', async () => {
  const written = await rewrite(
    'a.txt',
    '  First name\r\nPostcode\r\n\n\tCountry\rTown ',
    (text) => `x${text.trim()}\ny`,
  );
  expect(String(written)).toBe('  xFirst name y\r\nxPostcode y\r\n\n\txCountry y\rxTown y ');
});

it('changes only letters, in any encoding, with or without a byte-order mark', async () => {
  const encodings: ((text: string) => Buffer)[] = [
    (text) => Buffer.from(text),
    (text) => Buffer.from(`\uFEFF${text}`),
    (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  ];
  await fc.assert(
    fc.asyncProperty(anyText, fc.constantFrom(...encodings), fc.boolean(), async (text, encode, unwrap) => {
      expect(await rewrite('a.txt', encode(text), (same) => same, { unwrap })).toEqual(encode(text));
      expect(await rewrite('a.txt', encode(text))).toEqual(encode(text.toUpperCase()));
    }),
    { seed: 1, numRuns: 50 },
  );
});

it('finds the same lines however the text is cut into chunks', async () => {
  await fc.assert(
    fc.asyncProperty(anyText, async (text) => {
      const lines = [];
      for await (const line of readParagraphs(Readable.from(Array.from(text)), 'a.txt'))
        lines.push(writeParagraph(line, line.text));
      expect(lines).toEqual(text.match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? []);
    }),
    { seed: 1, numRuns: 50 },
  );
});

it('writes a legacy encoding back, or UTF-8 if it lacks a character', async () => {
  const [bytes, options] = [Buffer.from('caf\xE9 \x80\n', 'latin1'), { encoding: 'windows-1252' }];
  expect((await rewrite('a.txt', bytes, undefined, options)).toString('latin1')).toBe('CAF\xC9 \x80\n');
  expect(String(await rewrite('a.txt', bytes, (text) => `${text} č`, options))).toBe('café € č\n');
  await expect(open('a.txt', bytes)).rejects.toThrow(/a\.txt, line 1: .*--encoding/);
});

it('streams Unicode at once, and never mixes two encodings', async () => {
  const written = async (encoding: string, chunks: string[]) => {
    const transcoder = new Transcoder(memoryFile('a.txt', ''), encoding);
    const parts: Uint8Array[] = await Readable.from(transcoder.writePlain(chunks)).toArray();
    return [
      Buffer.concat(parts).toString(transcoder.isOutgrown ? 'utf8' : 'latin1'),
      transcoder.writtenEncoding,
    ];
  };
  expect(await written('latin1', ['é', 'ü'])).toEqual(['éü', 'windows-1252']);
  expect(await written('latin1', ['é', 'č', 'ü'])).toEqual(['éčü', 'utf-8']);

  const endless = new PassThrough({ encoding: 'utf8' });
  endless.write('é');
  const bytes = Readable.from(new Transcoder(memoryFile('a.txt', '')).writePlain(endless));
  expect(String(await bytes.find(({ length }: Uint8Array) => length > 0))).toBe('é');
});

it('unwraps paragraphs, and wraps their translations over the same lines', async () => {
  const text = 'Title\n\n  Turn the pump\r\n  off before you\r\n  open it.\r\n';
  const options = { unwrap: true };
  expect((await open('a.txt', text, options)).segments).toEqual([
    { text: 'Title', line: 1 },
    { text: 'Turn the pump off before you open it.', line: 3 },
  ]);
  const written = (translation: string) =>
    rewrite('a.txt', text, (source) => (source === 'Title' ? 'Titel' : translation), options);
  expect(String(await written('Schalten Sie die Pumpe aus, bevor Sie sie öffnen.'))).toBe(
    'Titel\n\n  Schalten Sie die\r\n  Pumpe aus, bevor Sie\r\n  sie öffnen.\r\n',
  );
  expect(String(await written('先关泵。'))).toBe('Titel\n\n  先关泵。\r\n');
});

it('refuses a line past the limit, and a format by its name', async () => {
  await expect(textsOf('a.txt', `one\n${'x'.repeat(1_100_000)}`)).rejects.toThrow(
    /line 2: .*limit of 1,000,000/,
  );
  await expect(textsOf('a.PDF', 'x')).rejects.toThrow(/cannot translate PDF files.*Save it as \.docx/);
  expect(await textsOf('corpus.en', 'x')).toEqual(['x']);
});

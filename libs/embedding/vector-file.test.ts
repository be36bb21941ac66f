import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { streamedFile } from '../formats/input-file.js';
import { InputError } from '../foundation/errors.js';
import { readWeights } from './count-file.js';
import { readWordVectors } from './vector-file.js';

const fixture = (name: string) => readFileSync(new URL(`../../test/fixtures/sif/${name}`, import.meta.url));
const expected: Record<string, number[]> = JSON.parse(String(fixture('expected.json'))).vectors;
const text = String(fixture('word2vec.txt'));

function fileOf(content: string | Buffer, chunkSize = 2 ** 16) {
  const bytes = Buffer.from(content);
  return streamedFile('v.vec', bytes.length, async function* () {
    for (let at = 0; at < bytes.length; at += chunkSize) yield bytes.subarray(at, at + chunkSize);
  });
}

async function read(content: string | Buffer, needed = Object.keys(expected), chunkSize?: number) {
  const { vectors } = await readWordVectors(fileOf(content, chunkSize), new Set(needed));
  return Object.fromEntries([...vectors].map(([word, vector]) => [word, [...vector]]));
}

describe('word vectors', () => {
  it.each(['word2vec.txt', 'word2vec.bin', 'word2vec.bin.gz', 'glove.txt'])(
    "keeps the needed words of gensim's %s, wherever its chunks end",
    async (name) => {
      for (const size of [7, 2 ** 16]) expect(await read(fixture(name), undefined, size)).toEqual(expected);
    },
  );

  it.each([
    ["fastText's space at each line's end", text.replaceAll('\n', ' \n')],
    ['a byte order mark and CRLF', `\uFEFF${text.replaceAll('\n', '\r\n')}`],
    ['tabs and blank lines', `\n${text.replaceAll(' ', '\t').replaceAll('\n', '\n\n')}`],
    ['no last line feed', text.trimEnd()],
    ['gzip', gzipSync(text)],
    [
      'entries of several words',
      `water lily 1 2 3 4 5 6\nwater\u00A0ice 1 2 3 4 5 6\n${String(fixture('glove.txt'))}`,
    ],
  ])('reads text with %s', async (_, content) => {
    expect(await read(content)).toEqual(expected);
  });

  it('normalises the words of the file as it does those of the text', async () => {
    expect(await read('مَدْرَسَة 1 2\nBerlin 3 4\n', ['مدرسه', 'berlin'])).toEqual({
      مدرسه: [1, 2],
      berlin: [3, 4],
    });
  });

  it('reads any binary numbers, with or without line feeds between rows', async () => {
    const numbers = fc.array(fc.float({ noNaN: true, noDefaultInfinity: true }), {
      minLength: 8,
      maxLength: 8,
    });
    const property = fc.asyncProperty(
      fc.array(numbers, { minLength: 1 }),
      fc.boolean(),
      async (rows, hasFeeds) => {
        const entries = rows.map((row, index) => [`w${index}`, row] as const);
        const parts = entries.flatMap(([word, row]) => [
          Buffer.from(`${word} `),
          Buffer.from(Float32Array.from(row).buffer),
          Buffer.from(hasFeeds ? '\n' : ''),
        ]);
        const content = Buffer.concat([Buffer.from(`${rows.length} 8\n`), ...parts]);
        expect(
          await read(
            content,
            entries.map(([word]) => word),
          ),
        ).toEqual(Object.fromEntries(entries));
      },
    );
    await fc.assert(property, { seed: 5 });
  });

  it.each(['word2vec.txt', 'word2vec.bin', 'word2vec.bin.gz'])(
    'refuses %s wherever it is cut',
    async (name) => {
      const bytes = fixture(name);
      for (let length = 0; length < bytes.length - 12; length += 23) {
        await expect(read(bytes.subarray(0, length))).rejects.toThrow(InputError);
      }
    },
  );

  it.each([
    ['a 1 2 3\nb 1 2 3\nc 1', 'v.vec is cut off in the middle of row 3'],
    ['3 2\na 1 2\nb 1 2\n', 'announces 3 words, and it holds 2'],
    ['2 3\na 1 2 3\nwater 1 2\n', 'line 3: found 2 numbers after the word; expected 3'],
    ['a 1 2\nwater nan 2\n', 'line 2: a value is not a finite number'],
    ['1 2\nwater 0,5 0,25\n', 'line 2: a value is not a finite number'],
    ['The pump is cold.\n', 'does not start as word vectors do'],
    ['', 'is empty'],
    ['2 2\ra 1 2\rb 1 2\r', 'ends its lines with CR alone'],
    [`a 1 2\n${'x'.repeat(2 ** 21)}`, 'row 2 has no end'],
    [fixture('gensim.kv'), "save_word2vec_format('vectors.bin', binary=True)"],
    [gzipSync(fixture('gensim.kv')), 'is a Python pickle'],
    ['PK\x03\x04', 'is a zip archive'],
  ])('refuses bad file %#', async (content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });
});

describe('word counts', () => {
  const weigh = (content: string | Buffer) => readWeights(fileOf(content), new Set(['water']));

  it.each([
    'the 900\nwater 100\n',
    'word,count\r\nthe,900\r\n"Water","100"\r\n',
    'the\t900\n\nwater\t60\nWater\t40',
    'the 400\n1,000 250\n$2,500,000 250\nwater 100\n',
    gzipSync('the 900\nwater 100\n'),
  ])('reads form %#', async (content) => {
    expect([...(await weigh(content))]).toEqual([['water', 0.001 / 0.101]]);
  });

  it.each(['the 900\nwater\n', 'the 900\nwater 1,200\n', 'the,900\nwater,1 200\n', 'the 900\n100 water\n'])(
    'refuses %j',
    async (content) => {
      await expect(weigh(content)).rejects.toThrow('v.vec, line 2: expected a word and then its count');
    },
  );
});

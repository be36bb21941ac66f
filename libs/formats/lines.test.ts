import { Readable } from 'node:stream';
import { describe, expect, test } from 'vitest';
import { readLines } from './lines.js';

async function linesOf(content: string | Buffer, encoding?: string, size = 1): Promise<string[]> {
  const bytes = Buffer.from(content);
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, at) =>
    bytes.subarray(at * size, (at + 1) * size),
  );
  const lines: string[] = [];
  for await (const line of readLines(Readable.from(chunks), 'text', encoding)) lines.push(line);
  return lines;
}

describe('readLines', () => {
  test.each([
    ['', []],
    ['\uFEFF', []],
    ['\n', ['']],
    ['\uFEFFone\r\n\r\n two \u2028 \r \nčaj', ['one', '', ' two \u2028 \r ', 'čaj']],
  ])('%j', async (content, lines) => {
    expect(await linesOf(content)).toEqual(lines);
  });

  const utf16 = () => Buffer.from('\uFEFFČaša √2 🍵\r\n', 'utf16le');
  test.each([utf16(), utf16().swap16()])(
    'trusts a byte-order mark over the named encoding',
    async (bytes) => {
      expect(await linesOf(bytes, 'windows-1252')).toEqual(['Čaša √2 🍵']);
    },
  );

  test('reads the characters that windows-1252 has and Latin-1 lacks', async () => {
    expect(await linesOf(Buffer.from([0x80, 0x93, 0x9c, 0xe9]), 'windows-1252', 4)).toEqual(['€“œé']);
  });

  test.each([1, 4, 100])('names the line of bytes that it cannot decode, in chunks of %i', async (size) => {
    const bytes = Buffer.concat([Buffer.from('čaj\nčaj\n'), Buffer.from('café au lait\n', 'latin1')]);
    await expect(linesOf(bytes, undefined, size)).rejects.toThrow(
      /text, line 3: these bytes are not UTF-8.*--encoding/,
    );
  });

  test.each([
    [Buffer.from('Tea\n', 'utf16le'), undefined, 'line 1: found a NUL byte'],
    [Buffer.from('č').subarray(0, 1), undefined, 'line 1: these bytes are not UTF-8'],
    [Buffer.from('Tea'), 'klingon', '"klingon" is no encoding'],
  ])('refuses %j', async (bytes, encoding, message) => {
    await expect(linesOf(bytes, encoding)).rejects.toThrow(message);
  });

  test('refuses an endless line without reading on', async () => {
    const endless = Readable.from(
      (function* () {
        yield Buffer.from('short\n');
        for (;;) yield Buffer.alloc(65_536, 'a');
      })(),
    );
    await expect(Readable.from(readLines(endless, 'text')).toArray()).rejects.toThrow(
      'text, line 2: the line is longer than 1 MB',
    );
  });
});

import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { choppedFile } from '../../../test/support/exchange.js';
import { InputError } from '../../foundation/errors.js';
import { streamedFile } from '../input-file.js';
import type { InputFile } from '../units.js';
import { textOf } from './elements.js';
import { escapeAttribute, escapeSpelt, readSpelt, spellUnwritable } from './escape.js';
import type { XmlElement } from './parser.js';
import { parseElements, readElements } from './read.js';

async function elementsIn(file: InputFile, isLenient = true): Promise<XmlElement[]> {
  const elements: XmlElement[] = [];
  for await (const batch of readElements(file, { names: ['u'], isLenient })) elements.push(...batch);
  return elements;
}

const read = (content: string | Uint8Array, size?: number) => elementsIn(choppedFile('a.xml', content, size));
const texts = async (content: string | Uint8Array, size?: number) => (await read(content, size)).map(textOf);

describe('encodings', () => {
  const xml = (encoding: string) => `<?xml version="1.0" encoding="${encoding}"?><r><u>Čaša √2</u></r>`;
  const little = (text: string) => Buffer.from(text, 'utf16le');

  it.each([
    ['UTF-8', Buffer.from(xml('UTF-8'))],
    ['UTF-8 with a mark', Buffer.from(`\uFEFF${xml('UTF-8')}`)],
    ['UTF-16LE with a mark', little(`\uFEFF${xml('UTF-16')}`)],
    ['UTF-16BE with a mark', little(`\uFEFF${xml('UTF-16')}`).swap16()],
    ['UTF-16LE with none', little(xml('UTF-16LE'))],
    ['UTF-16BE with none', little(xml('UTF-16')).swap16()],
    ['UTF-8 that calls itself UTF-16', Buffer.from(xml('utf-16'))],
    ['a blank line before the declaration', Buffer.from(`\r\n${xml('UTF-8')}`)],
  ])('reads %s', async (_, bytes) => {
    expect(await texts(bytes, 3)).toEqual(['Čaša √2']);
  });

  it('follows the declaration', async () => {
    const bytes = Buffer.from(
      '<?xml version="1.0" encoding="windows-1254"?><r><u>\xF0\xFD\x80</u></r>',
      'latin1',
    );
    expect(await texts(bytes)).toEqual(['ğı€']);
  });
});

describe('faults', () => {
  it.each([
    ['<u>a&#x1F;</u>', 'a reference to a character'],
    ['<u>a\x0B</u>', 'a character that XML does not allow'],
    ['<u>R&D</u>', 'an "&" that starts no reference'],
    ['<u k="R&D">a</u>', 'an "&" that starts no reference'],
    ['<u k=7>a</u>', 'unquoted attribute value'],
    ['<s>a</s></u>', 'an end tag </u> with no start tag'],
    ['<u>&nbsp;</u>', 'an entity that the file does not define'],
    ['<u>1 < 2</u>', 'a "<" that starts no tag'],
    ['<u>a<br></u>', 'the <br> has no end tag'],
    ['<u>a</b></u>', 'an end tag </b> with no start tag'],
    ['<u><s>a</t></u>', 'an end tag </t> with no start tag'],
  ])('marks only the element that holds %j', async (bad, cause) => {
    for (const size of [1, 7, 1000]) {
      const elements = await read(`<r>\r\n<u>one</u>\r\n${bad}\r\n<u>x &amp; y;</u></r>`, size);
      expect(elements.map(({ line }) => line)).toEqual([2, 3, 4]);
      expect(elements.map(({ fault }) => fault)).toEqual([
        undefined,
        expect.stringContaining(cause),
        undefined,
      ]);
      expect(elements[1]!.fault).toContain('line 3');
      expect(textOf(elements[2]!)).toBe('x & y;');
    }
  });

  it('ends an element with no end tag where the next begins', async () => {
    const elements = await read('<r><u>a<u>b</u><u>c</u></r>');
    expect(elements.map((element) => element.fault !== undefined || textOf(element))).toEqual([
      true,
      'b',
      'c',
    ]);
  });

  it('finds no fault in an "&" of a CDATA section or comment', async () => {
    const [element] = await read('<r><u><!-- & --><![CDATA[R&D <b>]]>!</u></r>');
    expect([element!.fault, element!.children]).toEqual([undefined, ['R&D <b>!']]);
  });

  it('refuses any fault unless it is lenient', async () => {
    await expect(elementsIn(choppedFile('a.xml', '<r>\n<u>R&D</u></r>'), false)).rejects.toThrow(
      /a.xml, line 2.*"&"/,
    );
  });

  it.each([
    ['<r>\n<u>a</u>\n<u>b', /line 3: the file ends inside the <u> of line 3/],
    ['', /not well-formed XML/],
    ['source,target\n', /text outside the root element/],
    ['<r/>\n<r/>', /line 2.*second root/],
    ['<r><u><!oops here</u></r>', /starts no comment/],
  ])('refuses %j', async (content, message) => {
    await expect(read(content)).rejects.toThrow(message);
  });
});

describe('limits', () => {
  it('leaves an external entity undefined', async () => {
    const [element] = await read(
      '<!DOCTYPE r SYSTEM "r.dtd" [<!ENTITY e SYSTEM "LICENSE">]><r><u>&e;</u></r>',
    );
    expect([textOf(element!), element!.fault]).toEqual(['&e;', expect.stringContaining('does not define')]);
  });

  it('replaces a plain entity', async () => {
    expect(await texts('<!DOCTYPE r [<!ENTITY p "Pump&#xA0;7">]><r><u>&p;</u></r>')).toEqual(['Pump\u00A07']);
  });

  it('refuses entities that multiply', async () => {
    await expect(read('<!DOCTYPE r [<!ENTITY a "x"><!ENTITY b "&a;&a;">]><r/>')).rejects.toThrow(
      /other entities/,
    );
    const wide = `<!DOCTYPE r [<!ENTITY a "${'x'.repeat(10_000)}">]><r>${'&a;'.repeat(10_000)}</r>`;
    await expect(read(wide)).rejects.toThrow(/entities stand for more than/);
  });

  it.each([
    ['<a>', /nested deeper than the limit of 256/],
    ['</a>', /end tags with no start tag throughout/],
    ['<a/>', /one <u> is larger than the limit/],
    ['text', /longer than the limit/],
  ])('stops in an endless run of %s', async (part, message) => {
    const endless = streamedFile('a.xml', undefined, async function* () {
      yield Buffer.from('<r><u>');
      for (const chunk = Buffer.from(part.repeat(16_000)); ;) yield chunk;
    });
    await expect(elementsIn(endless)).rejects.toThrow(message);
  });
});

it('gives offsets into the source, also after a stray end tag', () => {
  const xml =
    '<?xml version="1.0"?>\r\n<r></x>😀\r\n<!-- c --><?p?><u  k="&lt;" >a\r\n<b/><![CDATA[]]></u ><u/></r>';
  const [first, second] = parseElements('a.xml', xml, { names: ['u'], isLenient: true }) as [
    XmlElement,
    XmlElement,
  ];
  expect([
    xml.slice(first.start, first.contentStart),
    xml.slice(first.contentStart, first.contentEnd),
    xml.slice(first.contentEnd, first.end),
    xml.slice(second.start, second.end),
  ]).toEqual(['<u  k="&lt;" >', 'a\r\n<b/><![CDATA[]]>', '</u >', '<u/>']);
});

it('gives back any text that it has escaped', () => {
  const part = fc.constantFrom(
    '_x0001_',
    '_x005F',
    '_',
    '\x01',
    '\uD800',
    '\uDC00',
    '\r',
    '\n',
    '\t',
    ']]>',
    '&"\'<',
    '\uFFFF',
  );
  fc.assert(
    fc.property(fc.string({ unit: part }), (text) => {
      const xml = `<u k="${escapeAttribute(spellUnwritable(text))}">${escapeSpelt(text)}</u>`;
      const [element] = parseElements('a.xml', xml, { names: ['u'] });
      expect([readSpelt(textOf(element!)), readSpelt(element!.attributes.k!)]).toEqual([text, text]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('reads any soup of markup the same in chunks of any size', async () => {
  const part = fc.constantFrom(
    ...'<u>|</u>|<b>|</b>|<b k="|"|>|<|&|&amp;|;|\r|\n|😀|<![CDATA[|]]>|<!--|-->|a'.split('|'),
  );
  const outcome = (xml: string, size: number) =>
    read(xml, size).then(
      (elements) =>
        elements.map((element) => [element.line, element.start, element.fault ?? textOf(element)]),
      (error) => (error instanceof InputError ? error.message : Promise.reject(error)),
    );
  await fc.assert(
    fc.asyncProperty(fc.string({ unit: part }), fc.integer({ min: 1, max: 9 }), async (soup, size) => {
      const xml = `<r><u>${soup}</u></r>`;
      expect(await outcome(xml, size)).toEqual(await outcome(xml, 1000));
    }),
    { seed: 1, numRuns: 300 },
  );
});

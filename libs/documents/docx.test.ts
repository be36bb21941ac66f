import { buffer, text as readText } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { open, rewrite, scramble, textsOf } from '../../test/support/documents.js';
import { memoryFile } from '../formats/input-file.js';
import { descendantsNamed, textOf } from '../formats/xml/elements.js';
import { parseElements } from '../formats/xml/read.js';
import { readZip, writeZip } from '../formats/zip.js';
import { Random } from '../foundation/random.js';

const TYPE = 'application/vnd.openxmlformats-officedocument.wordprocessingml';
const part = (xml: string) =>
  `<w:root xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">${xml}</w:root>`;
const p = (...content: string[]) => `<w:p><w:pPr><w:jc w:val="left"/></w:pPr>${content.join('')}</w:p>`;
const run = (content: string, format = '') => `<w:r>${format && `<w:rPr>${format}</w:rPr>`}${content}</w:r>`;
const t = (text: string, format = '') => run(`<w:t xml:space="preserve">${text}</w:t>`, format);
const mark = (type: string) => run(`<w:fldChar w:fldCharType="${type}"/>`);
const field = (instruction: string, result: string) =>
  mark('begin') + run(`<w:instrText>${instruction}</w:instrText>`) + mark('separate') + result + mark('end');
const [BOLD, LINK] = ['<w:b/>', '<w:rStyle w:val="Hyperlink"/>'];
const DELETED = `<w:del w:id="1">${run('<w:delText>old</w:delText>')}</w:del>`;

function docx(body: string, others: Record<string, string> = {}): Promise<Buffer> {
  const parts = Object.entries({ ...others, 'document.main': body });
  const types = parts.map(
    ([type]) => `<Override PartName="/word/${type}.xml" ContentType="${TYPE}.${type}+xml"/>`,
  );
  return buffer(
    writeZip([
      { path: '[Content_Types].xml', content: [`<Types>${types.join('')}</Types>`] },
      ...parts.map(([type, xml]) => ({ path: `word/${type}.xml`, content: [part(xml)] })),
    ]),
  );
}

async function partsOf(bytes: Buffer): Promise<string[]> {
  return Promise.all((await readZip(memoryFile('a.docx', bytes))).map((entry) => readText(entry.read())));
}

async function bodyAfter(body: string, translate?: (text: string) => string): Promise<string> {
  return (await partsOf(await rewrite('a.docx', await docx(body), translate))).at(-1)!;
}

it.each([
  [
    'runs that look alike',
    p(
      t('Cl'),
      '<w:proofErr w:type="spellStart"/>',
      t('ose ', '<w:lang w:val="en"/>'),
      t('it.', '<w:noProof/>'),
    ),
    ['Close it.'],
  ],
  [
    'the commonest format',
    p(t('Press the ', BOLD), t('red'), t(' '), t('button now', BOLD)),
    ['Press the <1>red</1> button now'],
  ],
  ['a plain space in bold', p(t('Now do '), t('a', BOLD), t(' '), t('b', BOLD)), ['Now do <1>a b</1>']],
  [
    'a link',
    p(t('See '), `<w:hyperlink>${t('the long page', LINK)}</w:hyperlink>`),
    ['See <1>the long page</1>'],
  ],
  [
    'fields',
    p(t('Page '), field('PAGE', t('iv')), t(' of '), field('HYPERLINK "x"', t('the book', LINK))),
    ['Page <1/> of <2>the book</2>'],
  ],
  [
    'tabs and breaks',
    p(run('<w:t>Name</w:t><w:tab/><w:t>Town</w:t><w:br/><w:t>Street</w:t>')),
    ['Name', 'Town', 'Street'],
  ],
  [
    'tracked changes',
    p(t('Use the '), DELETED, `<w:ins w:id="2">${t('new')}</w:ins>`, t(' one')),
    ['Use the <1>new</1> one'],
  ],
  [
    'a text box',
    p(t('Outside'), run(`<w:drawing><w:txbxContent>${p(t('Inside'))}</w:txbxContent></w:drawing>`)),
    ['Outside', 'Inside'],
  ],
])('reads %s', async (_, body, texts) => {
  expect(await textsOf('a.docx', await docx(body))).toEqual(texts);
  expect((await bodyAfter(body)).match(/(?<=<w:t[^>]*>)[^<]*[a-z]/g)).toEqual(
    body.includes('PAGE') ? ['iv'] : null,
  );
});

it('moves formats and links with their words', async () => {
  const link = (text: string) => `<w:hyperlink r:id="7">${t(text, LINK)}</w:hyperlink>`;
  const body = p(t('Now press '), t('red', BOLD), t(' in '), link('menu'), DELETED);
  expect(await bodyAfter(body, () => 'Im <2>Menü</2> <1>R&D</1> <drücken>')).toBe(
    part(p(t('Im '), link('Menü'), t(' '), t('R&amp;D', BOLD), t(' &lt;drücken&gt;'), DELETED)),
  );
});

it('translates each part that holds text, and copies the others', async () => {
  const names = ['comments', 'endnotes', 'footnotes', 'footer', 'header', 'settings'];
  const others = Object.fromEntries(names.map((name) => [name, p(t(name))]));
  const bytes = await docx(`<w:tbl><w:tr><w:tc>${p()}${p(t('cell'))}</w:tc></w:tr></w:tbl>`, others);
  expect((await open('a.docx', bytes)).segments.map(({ text, line }) => `${line} ${text}`)).toEqual([
    '2 cell',
    '3 header',
    '4 footer',
    '5 footnotes',
    '6 endnotes',
    '7 comments',
  ]);
  const expected = (await partsOf(bytes)).map((xml) =>
    xml.replace(/(?<=preserve">)(?!settings)\w+/, (text) => text.toUpperCase()),
  );
  expect(await partsOf(await rewrite('a.docx', bytes))).toEqual(expected);
});

it.each([
  ['de', 'w:val="de-DE" w:eastAsia="en-US"', 'de-DE'],
  ['pt-PT', 'w:val="pt-PT" w:eastAsia="en-US"', 'pt-PT'],
  ['ja', 'w:val="fi-FI" w:eastAsia="ja-JP"', 'en-GB'],
  ['ar', 'w:val="fi-FI" w:eastAsia="en-US" w:bidi="ar-EG"', 'en-GB'],
])('sets the proofing language to %s, but for text in a third language', async (to, defaults, ofRun) => {
  const styles = (attributes: string) => `<w:docDefaults><w:lang ${attributes}/></w:docDefaults>`;
  const body = (word: string, language: string) =>
    p(t(word, `<w:lang w:val="${language}"/>`)) + p(t(word, '<w:lang w:val="la-Latn"/>'));
  const bytes = await docx(body('a', 'en-GB'), { styles: styles('w:val="fi-FI" w:eastAsia="en-US"') });
  expect((await partsOf(await rewrite('a.docx', bytes, undefined, { to }))).slice(1)).toEqual(
    [styles(defaults), body('A', ofRun)].map(part),
  );
});

it('stays well formed, with every code and with fields in order, however markers move', async () => {
  const loose = [
    '<w:bookmarkStart w:id="1"/>',
    '<w:bookmarkEnd w:id="1"/>',
    '<w:commentRangeStart w:id="2"/>',
    '<w:commentRangeEnd w:id="2"/>',
  ];
  const piece = fc.constantFrom(
    t('word '),
    t('word', BOLD),
    t(' '),
    run('<w:tab/>'),
    run('<w:footnoteReference w:id="3"/>'),
    DELETED,
    field('PAGE', t('1')),
    field('REF a', t('word')),
    ...loose,
  );
  const pieces = fc.array(piece, { maxLength: 4 }).map((found) => found.join(''));
  const wrapped = fc
    .tuple(fc.constantFrom('hyperlink', 'ins'), pieces)
    .map(([name, inside]) => `<w:${name}>${inside}</w:${name}>`);
  const codes = (xml: string) => xml.match(/<w:(?!r>|rPr|t |b\/)[^>]*>/g)!.sort();
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.oneof(pieces, wrapped), { maxLength: 5 }),
      fc.nat(),
      async (content, seed) => {
        const [body, random] = [p(...content), new Random(seed)];
        expect(await bodyAfter(body, (same) => same)).toBe(part(body));
        const xml = await bodyAfter(body, (text) => scramble(text, random, () => '<&>'));
        const [paragraph] = parseElements('a.docx', xml, { names: ['p'] });
        expect(codes(xml)).toEqual(codes(part(body)));
        expect(textOf(paragraph!)).not.toContain('word');
        const types = descendantsNamed(paragraph!, 'fldChar').map(
          ({ attributes }) => attributes['w:fldCharType'],
        );
        expect(types.join('').replaceAll('beginseparateend', '')).toBe('');
      },
    ),
    { seed: 1, numRuns: 15 },
  );
});

it('refuses what is no Word document', async () => {
  await expect(open('a.docx', 'plain text')).rejects.toThrow(/a\.docx is not the zip archive/);
  const zip = await buffer(writeZip([{ path: 'a.txt', content: ['a'] }]));
  await expect(open('a.docx', zip)).rejects.toThrow(/no Word document/);
  await expect(open('a.docx', await docx('<w:p>'))).rejects.toThrow(
    /a\.docx\/word\/document\.main\.xml, line 1/,
  );
});

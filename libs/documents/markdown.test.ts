import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { parseFragment, type DefaultTreeAdapterTypes } from 'parse5';
import { expect, it } from 'vitest';
import { open, rewrite, scramble, textsOf } from '../../test/support/documents.js';
import { Random } from '../foundation/random.js';

it.each([
  ['# Title #\n\nText\n===\n\n- [x] Done\n1. One', ['Title', 'Text', 'Done', 'One']],
  [
    '> Turn the **pump**\r\n> off, *then\r\n> wait*.  \r\n> Next',
    ['Turn the <1>pump</1> off, <2>then wait</2>.', 'Next'],
  ],
  [
    '---\ntitle: no\n---\n\n```\nno\n```\n\n    no\n\nRun `no` at <https://no.org> or https://no.org/a_b_c?d=e.',
    ['Run <1/> at <2/> or <3/>.'],
  ],
  ['| Name | A \\| B |\n|--|--|\n| **Cat** | 4 |', ['Name', 'A | B', 'Cat']],
  ['See [the `a` page](no "Tip") ![A *cat*](no) now', ['See <1>the <2/> page</1> <3/> now', 'Tip', 'A cat']],
  ['[guide] and [sic], [see a[0]](no)\n\n[Guide]: no "no"', ['<1>guide</1> and [sic], <2>see a[0]</2>']],
  [
    '<div title="Tip">\nRaw &amp; *text*\n</div>\n\nPress <kbd>no</kbd> <b>now</b>',
    ['Tip', 'Raw & *text*', 'Press <1/> <2>now</2>'],
  ],
  ['<div translate="no">\n\nno\n\n</div>\n\nType <name> and <code>no\n\nyes', ['Type <1/> and <2/>', 'yes']],
  [
    '> [!NOTE]\n> Costs $5 or $6, $x_1$.[^a]\n\n[^a]: One note\n[^b]: Two',
    ['Costs $5 or $6, <1/>.', 'One note', 'Two'],
  ],
  ['## Setup {#setup}\n\n:::tip\nBe calm\n:::', ['Setup', 'Be calm']],
  ['[f(a[, b[, c]][, d])](no) runs', ['<1>f(a[, b[, c]][, d])</1> runs']],
  ['--- \rtitle: no\r---\rText\r| A | B | \r|--|--| \r| C | D | ', ['Text', 'A', 'B', 'C', 'D']],
  ['[Home](a) | [Help](b)', ['Home', 'Help']],
])('reads %j', async (markdown, texts) => {
  expect(await textsOf('a.md', markdown)).toEqual(texts);
});

it.each([
  ['> - One\r\n>   *two*\r\n', 'Eins <1>zwei</1>', '> - Eins *zwei*\r\n'],
  [
    'See [guide] or [guide][].\n\n[guide]: x',
    '<1>A</1> oder <2>B</2>.',
    '[A][guide] oder [B][guide].\n\n[guide]: x',
  ],
  ['![logo]\n\n[logo]: x', 'Bild [1]', '![Bild \\[1\\]][logo]\n\n[logo]: x'],
  ['Text', 'a * b, snake_case [sic] AT&T', 'a * b, snake_case [sic] AT&T'],
  ['Text', '1. *a* <b>', '1\\. \\*a\\* \\<b>'],
  ['Pay \\$5 &copy;', '$5 ©', '\\$5 &copy;'],
  ['a **b** c', 'x<1> y </1>z', 'x **y** z'],
  ['a _b_ c', 'Haupt<1>teil</1>', 'Haupt<em>teil</em>'],
  ['| a |\n|-|', 'x|y', '| x\\|y |\n|-|'],
  ['# a', 'C #', '# C \\#'],
  ['See https://a.org now', '<1/>-Seite', '<https://a.org>-Seite'],
])('writes %j with %j', async (markdown, translation, expected) => {
  expect(String(await rewrite('a.md', markdown, () => translation))).toBe(expected);
});

it.each([
  ':::note @ @\n@\n:::',
  '!!! warning "@ @"\r\n    @ "@"\r\n',
  '???+ tip "@"',
  '> !!! tip "@"\n>     @',
  '{{< note >}}\n@\n{{< /note >}}',
  '{% if a %}\n@\n{% endif %}\n@',
  '@\n: @\n: @',
  "import Tabs from '~/tabs';\n\n@",
])('keeps the lines of %j apart', async (markdown) => {
  expect(String(await rewrite('a.md', markdown.replaceAll('@', 'word')))).toBe(
    markdown.replaceAll('@', 'WORD'),
  );
});

const reference = new MarkdownIt({ html: true });

/** What another parser makes of it: each element with its address, and the text. */
function rendered(markdown: string): { elements: string[]; text: string } {
  const seen = { elements: [] as string[], text: '' };
  const visit = (node: DefaultTreeAdapterTypes.Node, path: string) => {
    const name = node.nodeName.replace(/^del$/, 's');
    if ('value' in node) seen.text += node.value.replaceAll(/\s/g, '');
    const attrs =
      'attrs' in node ? node.attrs.filter(({ name: key }) => key === 'href' || key === 'src') : [];
    if ('attrs' in node)
      seen.elements.push(`${name === 'img' || name === 'code' ? '' : path}/${name} ${attrs[0]?.value}`);
    if ('childNodes' in node) for (const child of node.childNodes) visit(child, `${path}/${name}`);
  };
  visit(parseFragment(reference.render(markdown)), '');
  return { ...seen, elements: seen.elements.sort() };
}

const phrase = fc
  .array(
    fc.constantFrom(
      ...'word|word, word|*word*|**word _word_**|~~word~~|`0`|[word](u)|[word *word*](u "word")|[ref]|![word](u)|<b>word</b>'.split(
        '|',
      ),
    ),
    { minLength: 1, maxLength: 5 },
  )
  .map((parts) => parts.join(' '));
const SHAPES = [
  '@',
  '# @',
  '@\n---',
  '- @\n  @\n- @',
  '> @\n> @',
  '1. > @',
  '@  \n@',
  '| @ | @ |\n|-|-|\n| @ | @ |',
  '@\\\n@',
];
const anyMarkdown = fc
  .tuple(
    fc.array(fc.constantFrom(...SHAPES), { minLength: 1, maxLength: 3 }),
    fc.infiniteStream(phrase),
    fc.boolean(),
  )
  .map(([shapes, phrases, isCrlf]) => {
    const text = `${shapes.join('\n\n').replaceAll('@', () => phrases.next().value)}\n\n[ref]: r\n`;
    return isCrlf ? text.replaceAll('\n', '\r\n') : text;
  });
const HOSTILE = [
  ...'x x x * ** _ ` ``` ~~ [ ] ]( ) [ref] ! < > <b> &amp; \\ | # - + 1. = === --- : " [x]:'.split(' '),
  ' ',
  ' ',
  '    ',
];

it('lets no translation become markup or break the structure', async () => {
  await fc.assert(
    fc.asyncProperty(anyMarkdown, fc.nat(), async (markdown, seed) => {
      expect(String(await rewrite('a.md', markdown, (same) => same))).toBe(markdown);
      const random = new Random(seed);
      const pick = () => HOSTILE[random.below(HOSTILE.length)]!;
      const words = () => pick() + (pick().trim() || 'x') + pick();
      const { segments } = await open('a.md', markdown);
      const translations = segments.map(({ text }) => scramble(text, random, words));
      const translate = (queue: string[]) => rewrite('a.md', markdown, () => queue.shift()!);
      const after = rendered(String(await translate([...translations])));
      expect(after.elements).toEqual(rendered(markdown).elements);
      // The same translations in digits, which mean nothing to Markdown, show what the text must be.
      const inDigits = (text: string) =>
        text.replaceAll(
          /(<\/?\d+\/?>)|\S/g,
          (found, marker?: string) => marker ?? `x${found.charCodeAt(0)}x`,
        );
      const harmless = rendered(String(await translate(translations.map(inDigits))));
      expect(after.text).toBe(
        harmless.text.replaceAll(/x(\d+)x/g, (_, code: string) => String.fromCharCode(Number(code))),
      );
    }),
    { seed: 1, numRuns: 35 },
  );
});

it('takes a thousand links in a paragraph, and refuses what is past the limits', async () => {
  const links = 'a [b](c) *d* '.repeat(1000);
  expect(String(await rewrite('a.md', links))).toBe('A [B](c) *D* '.repeat(1000));
  await expect(open('a.md', `a\r\n\r\n${'> '.repeat(100_000)}b`)).rejects.toThrow(
    /a\.md, line 3: .*nested deeper than the limit/,
  );
  await expect(open('a.md', `${'*a **a '.repeat(3000)}b${' a** a*'.repeat(3000)}`)).rejects.toThrow(
    /nested deeper/,
  );
  await expect(open('a.md', `a\n\n${'word '.repeat(50_000)}`)).rejects.toThrow(/line 3: .*limit of 200,000/);
});

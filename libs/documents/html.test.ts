import fc from 'fast-check';
import { parse, type DefaultTreeAdapterTypes } from 'parse5';
import { expect, it } from 'vitest';
import { open, rewrite, scramble, textsOf } from '../../test/support/documents.js';
import { Random } from '../foundation/random.js';
import { translateHtml } from './html-fragments.js';

it.each([
  ['<p>Turn the pump\n   off before you\n   open it.</p>', ['Turn the pump off before you open it.']],
  [
    '<p>\n <b>Wear gloves.</b>\n<p>Press <a href=x><i>Start</i></a> twice',
    ['Wear gloves.', 'Press <1>Start</1> twice'],
  ],
  ['Fish &amp; chips &lt;b&gt; &copy 2020 &#x41;', ['Fish & chips <b> © 2020 A']],
  [
    'Run <code>ls <b>now</b></code> here<pre>no</pre><script>a<b>no</script><style>no</style>',
    ['Run <1/> here'],
  ],
  ['<p translate=no>no<p>yes <span class="a notranslate">no</span>', ['yes <1/>']],
  ['<ul translate=no><li>no<li translate=yes>yes<li>no</ul><td translate=no>no<td>too', ['yes', 'too']],
  ['<a href=/>Home</a> | <a href=/a>About us</a>', ['Home', 'About us']],
  ['Main Street<br>Springfield', ['Main Street', 'Springfield']],
  [
    '<title>A <b> tag</title><meta name=description content="About"><meta name=viewport content=no>',
    ['A <b> tag', 'About'],
  ],
  [
    'See <img alt="A cat" src=a title=Pet> here<input placeholder="Name" aria-label="Box" value=no>',
    ['See <1/> here', 'A cat', 'Pet', 'Name', 'Box'],
  ],
  ['<svg><title>no</title><style/><text>no</text></svg> Save', ['Save']],
  ['Hi {{ a > b }}, {{name}}', ['Hi <1/>, {{name}}']],
  ['<td>Cut off <a href="x', ['Cut off']],
])('reads %j', async (html, texts) => {
  expect(await textsOf('a.html', html)).toEqual(texts);
});

it('changes the text, its attributes and the language, and nothing else', async () => {
  const page = (lang: string, title: string, body: string) =>
    `<!DOCTYPE html>\r\n<HTML lang=${lang}><title>${title}</title>\r\n<!-- note --><P class = 'x' >\r\n ${body}\r\n<p lang=fr>4.7`;
  const source = page("'en-US'", 'Cats', "A <img alt=cat src=c.png> &amp;\r\n <a title='dog'>a dog</a>.");
  const written = await rewrite('a.html', source, (text) =>
    text.length > 4 ? text.toUpperCase() : `"${text}'s" <&>`,
  );
  expect(String(written)).toBe(
    page(
      "'de'",
      `"Cats's" &lt;&amp;&gt;`,
      `A <img alt="&quot;cat's&quot; &lt;&amp;&gt;" src=c.png> &amp; <a title='"dog&#39;s" &lt;&amp;&gt;'>A DOG</a>.`,
    ),
  );
  expect((await open('a.html', source)).segments.map(({ line }) => line)).toEqual([2, 4, 4, 5]);
});

it('leaves server code alone, and translates the text round it', async () => {
  const page = (one: string, two: string) =>
    `<a title="<?php echo "a"; ?>" href="<%= b > c %>">${one} <?php echo $a->b; ?>, <%= c.d %> ${two}</a>` +
    `<% if (a < b) { %>${one}<% } else { %>${two}<% } %><pre lang="en">a</pre>`;
  expect(await textsOf('a.html', page('x', 'y'))).toEqual(['x <1/>, <2/> y', 'x', 'y']);
  expect(String(await rewrite('a.html', page('x', 'y')))).toBe(page('X', 'Y'));
  expect(await textsOf('a.html', `${'<% <?php '.repeat(20_000)}><p>Text`)).toContain('Text');
});

it('keeps a declared charset, and spells what it lacks', async () => {
  const head =
    '<!-- <meta charset=utf-8> --><meta http-equiv=Content-Type content="text/html; charset=ISO-8859-1">';
  const written = await rewrite('a.html', Buffer.from(`${head}caf\xE9`, 'latin1'), (text) => `${text} č`);
  expect(written.toString('latin1')).toBe(`${head}caf\xE9 &#269;`);
});

/** Each element with the names of those round it, and all the text, as a browser would have them. */
function browse(html: string): { elements: string[]; text: string } {
  const seen = { elements: [] as string[], text: '' };
  const visit = (node: DefaultTreeAdapterTypes.Node, path: string) => {
    if ('value' in node) seen.text += node.value;
    else
      seen.elements.push(
        `${path}/${node.nodeName} ${'attrs' in node ? node.attrs.map(({ name }) => name).join() : ''}`,
      );
    if ('childNodes' in node) for (const child of node.childNodes) visit(child, `${path}/${node.nodeName}`);
  };
  visit(parse(html), '');
  return seen;
}

it('leaves the tree of any tag soup as a browser builds it', async () => {
  const soup = fc.array(
    fc.constantFrom(
      ...'<p>|</p>|<b>|</b>|<i title=word>|</i>|<a href="x">|</a>|<br>|<li>|<table>|<td>|</table>|<code>|</code>'.split(
        '|',
      ),
      ..."<img alt='word'>|<!-- c -->|<?c?>|</>|<script>|</script>|<title>|</title>|<svg><title>word</title><g/></svg>|<svg><p>|<x-y>|<!😀>".split(
        '|',
      ),
      ...'word|word| |\r\n|&amp;|&lt;| < |>|😀'.split('|'),
    ),
    { maxLength: 30, size: 'max' },
  );
  await fc.assert(
    fc.asyncProperty(soup, async (parts) => {
      const html = parts.join('');
      expect(String(await rewrite('a.html', html, (same) => same))).toBe(html);
      const [before, after] = [
        browse(html),
        browse(String(await rewrite('a.html', html, (text) => text.replaceAll('word', 'WORD')))),
      ];
      expect(after.elements).toEqual(before.elements);
      expect(after.text.toLowerCase().replaceAll(/\s/g, '')).toBe(
        before.text.replaceAll(/\s/g, '').toLowerCase(),
      );
    }),
    { seed: 1, numRuns: 120 },
  );
});

it('lets no translation add, lose or re-nest an element', async () => {
  const { content } = fc.letrec<{ content: string; element: string }>((tie) => ({
    content: fc
      .array(
        fc.oneof({ depthSize: 'small', maxDepth: 3 }, fc.constantFrom('word ', 'word'), tie('element')),
        { maxLength: 4 },
      )
      .map((parts) => parts.join('')),
    element: fc
      .tuple(fc.constantFrom('em', 'span', 'u'), tie('content'))
      .map(([name, inside]) => `<${name} title=word>${inside}word</${name}>`),
  }));
  const hostile = ['<script>', '</p>', '&amp;', '" onload="', "'", '<!--'];
  await fc.assert(
    fc.asyncProperty(content, fc.nat(), async (inside, seed) => {
      const [html, random] = [`<p>${inside}</p>`, new Random(seed)];
      const written = await rewrite('a.html', html, (text) =>
        scramble(text, random, () => hostile[random.below(hostile.length)]!),
      );
      expect(browse(String(written)).elements.sort()).toEqual(browse(html).elements.sort());
      expect(browse(String(written)).text).not.toContain('word');
    }),
    { seed: 1, numRuns: 60 },
  );
});

it('takes thousands of tags in a paragraph, and deep nesting', async () => {
  for (const html of ['a <b>b</b> '.repeat(2000), `${'<span>a '.repeat(2000)}b${'</span>'.repeat(2000)}`])
    expect(String(await rewrite('a.html', html, (text) => text.replaceAll('a ', 'x ')))).toBe(
      html.replaceAll('a ', 'x '),
    );
});

it('refuses more tags than the limit', async () => {
  await expect(open('a.html', '<p>a'.repeat(1_000_001))).rejects.toThrow(
    /a\.html has more than 1,000,000 tags/,
  );
});

it('translates fragments in one call, and joins what is known of their segments', async () => {
  const calls: string[][] = [];
  const translations = await translateHtml(['<li>One<li>Two', '', 'a &lt; b'], async (texts) => {
    calls.push(texts);
    return texts.map((text, at) => ({
      text: text.toUpperCase(),
      confidence: at === 0 ? 0.25 : 1,
      warnings: at < 2 ? ['odd'] : [],
      match: 1 - at / 10,
    }));
  });
  expect(calls).toEqual([['One', 'Two', 'a < b']]);
  expect(translations).toEqual([
    { text: '<li>ONE<li>TWO', confidence: expect.closeTo(0.5), warnings: ['odd'], match: 0.9 },
    { text: '', confidence: 1, warnings: [] },
    { text: 'A &lt; B', confidence: 1, warnings: [], match: 0.8 },
  ]);
});

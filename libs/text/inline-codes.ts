import type { Span } from './passage.js';

/** Plain text, or a span. */
export type Piece = string | Span;

// Every repeat is bounded, or can start only at the head of its run, so that a search takes linear time.
const PATTERNS = {
  literal: /``[^`\n]{1,400}``/,
  quoted: /(?:(?::[a-z][\w+-]{0,20}){1,3}:)?`[^`\s][^`\n]{0,400}`_{0,2}/,
  tag: /<\/?[A-Za-z][\w:.-]{0,60}(?:\s{1,40}[\w:.-]{1,60}=[^<>]{1,2000}|(?: [a-z-]{1,30}){0,3} ?\/?)>|<\/?\d{1,6}\/?>/,
  comment: /<!--[^<>]{0,2000}-->|&(?:[A-Za-z]{2,10}\d{0,2}|#\d{1,7}|#x[\dA-Fa-f]{1,6});/,
  link: /\b(?:[a-z][a-z+]{1,12}:\/\/|www\.|mailto:)(?:[^\s<>"`()«»“”]|\([^\s<>"`()]{0,200}\)){0,2000}(?:[^\s<>"`()«»“”.,;:!?'’\]*]|\([^\s<>"`()]{0,200}\))/,
  mail: /(?<![\w.+%-])[\w.+%-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8}/,
  template: /\{\{\{?[^{}\n]{1,200}\}\}\}?|[$#%]?\{[^{}\n]{0,200}\}/,
  printf:
    /(?<!\d)%(?:\d{1,2}\$|\(\w{1,60}\))?[-+#0']{0,3}(?:\d{1,3}|\*)?(?:\.(?:\d{1,3}|\*))?(?:hh|ll|[hlLzjt])?[diouxXeEfFgGcsp@r]/,
  variable: /%[A-Z_][A-Z\d_]{1,60}%|(?<![\d%])%\d{1,2}(?!\d)|%%|\$[A-Z_][A-Z\d_]{1,60}\b/,
  name: /#[A-Z][A-Z\d_]{0,60}#/,
  path: /(?<![\w~])(?:~\/|[A-Za-z]:\\|\\\\)(?:[\w./\\-]{0,400}[\w/\\])?|\\[nrt]/,
  filler: /\.{4,}|_{3,}/,
  blob: /(?<![\w+/=-])(?=[\w+/=-]{0,40}\d)[\w+/=-]{40,}/,
};
const KINDS = Object.keys(PATTERNS) as (keyof typeof PATTERNS)[];
const INLINE_CODE = new RegExp(KINDS.map((kind) => `(?<${kind}>${PATTERNS[kind].source})`).join('|'), 'g');
const TAG = new RegExp(PATTERNS.tag, 'g');

const ENTITIES = new Map(Object.entries({ '&amp;': '&', '&gt;': '>', '&quot;': '"', '&nbsp;': ' ' }));
const BLOCK_TAG = /^<\/?(?:br|hr|p|div|li|[uod]l|d[td]|t[rdh]|table|h[1-6]|blockquote)[\s/>]/i;
const VOID_TAG = /^<(?:img|input|wbr)[\s>]|\/>$/i;
/** In reStructuredText, a link's title and the text of a few roles are prose. */
const TITLED_LINK = /^([^`]*`)([^`<]*[^`<\s])(\s<[^<>]+>`_*)$/;
const PROSE_ROLE = /^(:(?:dfn|emphasis|strong|guilabel):`)([^`]+)(`)$/;

/** Parts text into plain stretches and placeholders, tags, links and code. */
export function findInlineCodes(text: string): Piece[] {
  const pieces: Piece[] = [];
  let plainFrom = 0;
  for (const match of text.matchAll(INLINE_CODE)) {
    const kind = KINDS.find((name) => match.groups![name] !== undefined)!;
    pieces.push(text.slice(plainFrom, match.index), ...piecesOf(kind, match[0]));
    plainFrom = match.index + match[0].length;
  }
  pieces.push(text.slice(plainFrom));
  return pieces;
}

/** Words on either side of a tag that ends a line stay apart. */
export function withoutTags(text: string, gap = ''): string {
  return text.includes('<') ? text.replaceAll(TAG, (tag) => (BLOCK_TAG.test(tag) ? ' ' : gap)) : text;
}

/** What code or an entity says without its markup; undefined for any other span. */
export function plainText(code: string): string | undefined {
  return ENTITIES.get(code) ?? /^[^`]*``?~?([^`]+)`/.exec(code)?.[1];
}

function piecesOf(kind: keyof typeof PATTERNS, text: string): Piece[] {
  if (kind === 'tag') return [{ text, role: tagRole(text) }];
  const [, open, prose, close] =
    (kind === 'quoted' && (TITLED_LINK.exec(text) ?? PROSE_ROLE.exec(text))) || [];
  if (open && prose && close) {
    return [{ text: open, role: 'open' }, ...findInlineCodes(prose), { text: close, role: 'close' }];
  }
  return [{ text, role: text.startsWith('....') ? 'aside' : 'atom' }];
}

function tagRole(tag: string): Span['role'] {
  if (BLOCK_TAG.test(tag)) return 'break';
  if (VOID_TAG.test(tag)) return 'atom';
  return tag.startsWith('</') ? 'close' : 'open';
}

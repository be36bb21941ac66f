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
  script: /<%[^<>%\n]{1,200}%>|\[\[[\w.]{1,60}\]\]/,
  template: /\{\{\{?[^{}\n]{1,200}\}\}\}?|[$#%]?\{[^{}\n]{0,200}\}/,
  printf:
    /(?<!\d)%(?:\d{1,2}\$|\(\w{1,60}\))?[-+#0']{0,3}(?:\d{1,3}|\*)?(?:\.(?:\d{1,3}|\*))?(?:hh|ll|[hlLzjt])?[diouxXeEfFgGcsp@r]/,
  variable:
    /%[A-Z_][A-Z\d_]{1,60}%|(?<![\d%])%\d{1,2}(?!\d)|%%|\$[A-Za-z_]\w{1,60}\b|(?<!\S):[a-z_]{3,30}\b(?![:`])/,
  name: /#[A-Z][A-Z\d_]{0,60}#/,
  path: /(?<![\w~])(?:~\/|[A-Za-z]:\\|\\\\)(?:[\w./\\-]{0,400}[\w/\\])?|\\[nrt]/,
  filler: /\.{4,}|_{3,}/,
  blob: /(?<![\w+/=-])(?=[\w+/=-]{0,40}\d)[\w+/=-]{40,}/,
};
const KINDS = Object.keys(PATTERNS) as (keyof typeof PATTERNS)[];
const INLINE_CODE = new RegExp(KINDS.map((kind) => `(?<${kind}>${PATTERNS[kind].source})`).join('|'), 'g');

/** An ICU message's head, as `{count, plural, one {`. The text of its cases is translated. */
const CHOICE = /\{ ?\w{1,60}, ?(?:plural|select|selectordinal),\s{0,40}(?:offset:\d{1,3} )?=?\w{1,60} ?\{/;
const CODE_OR_CHOICE = new RegExp(
  `(?<choice>${CHOICE.source}|\\}\\s{0,40}=?\\w{1,60} ?\\{|\\}(?:\\s{0,40}\\})?)|${INLINE_CODE.source}|(?<count>#)`,
  'g',
);
const TAG = new RegExp(PATTERNS.tag, 'g');

const ENTITIES = new Map(Object.entries({ '&amp;': '&', '&gt;': '>', '&quot;': '"', '&nbsp;': ' ' }));
const BLOCK_TAG = /^<\/?(?:br|hr|p|div|li|[uod]l|d[td]|t[rdh]|table|h[1-6]|blockquote)[\s/>]/i;
const VOID_TAG = /^<(?:img|input|wbr)[\s>]|\/>$/i;
/** One of these is a tag even without its partner. Another lone `<word>` stands for a value. */
const INLINE_TAG = /^<(?:[abiusgq]|em|strong|span|su[bp]|code|font|small|\d+)>$/i;
/** Filled from a list of values, or run as a program, in the order in which they stand. */
const ORDERED = /^%(?![\d]+\$|\(|%|\d+$|[A-Z_\d]+%$)|^\{(?::[^}]*)?\}$|^\{%|^\{\{ ?(?:[#/]|else\b)|^<%(?!=)/;
/** In reStructuredText, a link's title and the text of a few roles are prose. */
const TITLED_LINK = /^([^`]*`)([^`<]*[^`<\s])(\s<[^<>]+>`_*)$/;
const PROSE_ROLE = /^(:(?:dfn|emphasis|strong|guilabel):`)([^`]+)(`)$/;

/** Parts text into plain stretches and placeholders, tags, links and code. */
export function findInlineCodes(text: string): Piece[] {
  const pieces: Piece[] = [];
  const roleOf = tagRoles(text);
  let plainFrom = 0;
  for (const { 0: code, index, groups } of text.matchAll(CHOICE.test(text) ? CODE_OR_CHOICE : INLINE_CODE)) {
    pieces.push(text.slice(plainFrom, index));
    if (groups!.choice) pieces.push({ text: code, role: 'break', isOrdered: true });
    else if (groups!.tag) pieces.push({ text: code, role: roleOf(code) });
    else pieces.push(...piecesOf(code, groups!.quoted !== undefined));
    plainFrom = index + code.length;
  }
  pieces.push(text.slice(plainFrom));
  return pieces;
}

/**
 * Puts `gap` in the place of each tag that encloses text, and `alone` in that of one that stands by itself.
 * A placeholder such as `<file>` stays.
 */
export function withoutTags(text: string, gap = '', alone = ' '): string {
  if (!text.includes('<')) return text;
  const roleOf = tagRoles(text);
  return text.replaceAll(TAG, (tag) => {
    const role = roleOf(tag);
    if (role === 'open' || role === 'close') return gap;
    return isMarkup({ text: tag, role }) ? alone : tag;
  });
}

export function isMarkup({ text, role }: Span): boolean {
  return text.startsWith('<') && (role !== 'atom' || VOID_TAG.test(text));
}

/** What code or an entity says without its markup; undefined for any other span. */
export function plainText(code: string): string | undefined {
  return ENTITIES.get(code) ?? /^[^`]*``?~?([^`]+)`/.exec(code)?.[1];
}

function piecesOf(text: string, isQuoted: boolean): Piece[] {
  const [, open, prose, close] = (isQuoted && (TITLED_LINK.exec(text) ?? PROSE_ROLE.exec(text))) || [];
  if (open && prose && close) {
    return [{ text: open, role: 'open' }, ...findInlineCodes(prose), { text: close, role: 'close' }];
  }
  if (ORDERED.test(text)) return [{ text, role: 'atom', isOrdered: true }];
  return [{ text, role: text.startsWith('....') ? 'aside' : 'atom' }];
}

function tagRoles(text: string): (tag: string) => Span['role'] {
  let closing: Set<string> | undefined;
  return (tag) => {
    if (BLOCK_TAG.test(tag)) return 'break';
    if (VOID_TAG.test(tag)) return 'atom';
    if (tag.startsWith('</')) return 'close';
    closing ??= new Set(text.match(/(?<=<\/)[\w:.-]{1,61}/g));
    const isTag = closing.has(/[\w:.-]+/.exec(tag)![0]) || tag.includes('=') || INLINE_TAG.test(tag);
    return isTag ? 'open' : 'atom';
  };
}

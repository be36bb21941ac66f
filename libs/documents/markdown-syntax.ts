import {
  parser,
  Strikethrough,
  Table,
  TaskList,
  type InlineContext,
  type MarkdownConfig,
} from '@lezer/markdown';
import { MAX_NESTING } from '../formats/limits.js';
import { countBefore, type Range } from './source-editor.js';
import { TEMPLATE_CODE } from './source-inlines.js';

/** The parser's search for a link's start takes longer the more a paragraph holds. */
const MAX_MARKDOWN_PARAGRAPH = 200_000;

export interface MarkdownNode extends Range {
  /** As @lezer/markdown names it; or `Verbatim`, `Label` or `LineLabel`, for the patterns below. */
  name: string;
  children: MarkdownNode[];
}

export class MarkdownLimitError extends Error {
  constructor(
    message: string,
    public offset: number,
  ) {
    super(message);
  }
}

const sticky = (...patterns: RegExp[]) => new RegExp(patterns.map(({ source }) => source).join('|'), 'uy');

/** Not CommonMark, but common: bare links, formulas, templates, wiki links, heading ids and emoji names. */
const VERBATIM = sticky(
  /(?<![\w/])(?:https?:\/\/|www\.)(?:[^\s<()[\]]|\([^\s<()]{0,200}\)|\[\w{0,40}\]){0,2000}(?:[^\s<()[\]?!.,:;*_~"'”’»]|\([^\s<()]{0,200}\))/u,
  /\$\$[^$]{1,20000}\$\$|(?<![\w$])\$[^\s$`](?:[^$`\n]{0,400}[^\s$`\\])?\$(?!\d)/u,
  TEMPLATE_CODE,
  /\[\[[^[\]\n]{1,200}\]\](?![([])|(?<!\w):[a-z\d+]{1,30}(?:_[a-z\d]{1,30}){1,5}:/u,
);
const LABEL = sticky(/^\[![A-Za-z]{1,20}\]|\[\^[^\s[\]]{1,100}\](?!\()|\{:? ?[#.][^{}\n]{1,200}\}/u);
/** What has a meaning only at the edge of its line, so that no text may join it there. */
const LINE_LABEL = sticky(
  // A footnote's text, a definition, and the start of a container such as `:::note` or `!!! note "Title"`.
  /(?<=^|\n {0,20})(?:\[\^[^\s[\]]{1,100}\]\uE000|:(?= )|:{3,20} ?[\w-]{0,40}|[!?]{3}\+? [\w-]{1,40}(?: ")?)/u,
  // The end of that container's title.
  /(?="?\n|"$)(?<=(?:^|\n) {0,20}(?::{3}|[!?]{3}\+? )[^\n]{0,400})"?\n?/u,
  // A shortcode or a template's statement on a line of its own.
  /(?<=^|\n {0,20})(?:\{\{[<%][^\n]{1,400}[>%]\}\}|\{%[^\n]{1,400}%\})(?= {0,20}(?:\n|$))/u,
);
/** The parser is shown U+E000 for this colon, or it would take a note of one word for a reference definition. */
const FOOTNOTE_COLON = /(^[ >]{0,20}\[\^[^\s[\]]{1,100}\]):/gm;
const DELIMITER_ROW = /^[-:|> \t]+$/gm;
const SPACES = / +/y;
const MAX_LABEL = 1000;
const BRACKETS = /\\.|`[^`]*`|[[\]]/g;
const FIRST_CHARACTERS = new Set(Array.from('hw${[:!?"\n', (character) => character.charCodeAt(0)));

export function labelKey(label: string): string {
  return label.trim().replaceAll(/\s+/g, ' ').toLowerCase().toUpperCase();
}

/** Parses CommonMark and GFM. `isDefined` tells the labels that have a reference definition. */
export function markdownParser(isDefined: (label: string) => boolean): (source: string) => MarkdownNode {
  const configured = parser.configure([Table, TaskList, Strikethrough, additions(isDefined)]);
  return (source) => {
    const removed = Array.from(source.matchAll(/\r\n/g), ({ index }, count) => index - count);
    const inSource = (offset: number) => offset + countBefore(removed, (at) => at < offset);
    const unclosed: MarkdownNode[] = [{ name: 'Root', start: 0, end: source.length, children: [] }];
    try {
      configured.parse(forParser(source)).iterate({
        enter({ name, from, to }) {
          if (unclosed.length > MAX_NESTING) throw tooDeep(from);
          const node = { name, start: inSource(from), end: inSource(to), children: [] };
          unclosed.at(-1)!.children.push(node);
          unclosed.push(node);
        },
        leave: () => void unclosed.pop(),
      });
    } catch (error) {
      // Emphasis nested thousands deep overflows the parser's stack.
      const fault = error instanceof RangeError ? tooDeep(0) : error;
      if (fault instanceof MarkdownLimitError) fault.offset = inSource(fault.offset);
      throw fault;
    }
    return unclosed[0]!.children[0]!;
  };
}

/** The parser knows only LF. Nothing else here changes an offset. */
function forParser(source: string): string {
  return source
    .replaceAll(/\r\n?/g, '\n')
    .replaceAll(FOOTNOTE_COLON, '$1\uE000')
    .replaceAll(DELIMITER_ROW, (row) => {
      // It takes no row of dashes that has spaces after its last pipe.
      const trimmed = row.trimEnd();
      return trimmed.endsWith('|') && row.includes('-')
        ? `${trimmed.slice(0, -1).padEnd(row.length - 1)}|`
        : row;
    });
}

function tooDeep(offset: number): MarkdownLimitError {
  return new MarkdownLimitError(
    `its markup is nested deeper than the limit of ${MAX_NESTING}. Flatten it.`,
    offset,
  );
}

function additions(isDefined: (label: string) => boolean): MarkdownConfig {
  const plainCloses = new WeakMap<InlineContext, Set<number>>();
  const matchAt = (pattern: RegExp, context: InlineContext, position: number) => {
    pattern.lastIndex = position - context.offset;
    return pattern.exec(context.text);
  };
  return {
    defineNodes: ['Verbatim', 'Label', 'LineLabel'],
    parseBlock: [
      {
        name: 'Limits',
        before: 'LinkReference',
        parse(context) {
          if (context.depth > MAX_NESTING) throw tooDeep(context.lineStart);
          return false;
        },
      },
    ],
    parseInline: [
      {
        name: 'Additions',
        before: 'Escape',
        parse(context, next, position) {
          if (context.text.length > MAX_MARKDOWN_PARAGRAPH) {
            const limit = MAX_MARKDOWN_PARAGRAPH.toLocaleString('en');
            throw new MarkdownLimitError(
              `a paragraph is longer than the limit of ${limit} characters. Split it.`,
              position,
            );
          }
          if (next === 0x5d) return plainCloses.get(context)?.has(position) ? position + 1 : -1;
          // The parser would look for a hard break from each space of a run.
          if (next === 0x20 && context.char(position + 1) === 0x20) {
            const end = position + matchAt(SPACES, context, position)![0].length;
            return context.char(end) === 0x0a ? -1 : end;
          }
          if (!FIRST_CHARACTERS.has(next)) return -1;
          for (const [name, pattern] of Object.entries({
            LineLabel: LINE_LABEL,
            Label: LABEL,
            Verbatim: VERBATIM,
          })) {
            const found = matchAt(pattern, context, position)?.[0];
            if (found) return context.addElement(context.elt(name, position, position + found.length));
          }
          // The parser takes any `[x]` for a link, and so would miss the one in `[see a[0]](url)`.
          const close = next === 0x5b ? plainBracketEnd(context, position, isDefined) : undefined;
          if (close === undefined) return -1;
          plainCloses.set(context, (plainCloses.get(context) ?? new Set<number>()).add(close));
          return position + 1;
        },
      },
    ],
  };
}

/** Where the bracket that opens at `position` closes, if the two are text and not a link. */
function plainBracketEnd(
  context: InlineContext,
  position: number,
  isDefined: (label: string) => boolean,
): number | undefined {
  const ahead = context.slice(position, position + MAX_LABEL);
  let depth = 0;
  for (const { 0: found, index } of ahead.matchAll(BRACKETS)) {
    depth += Number(found === '[') - Number(found === ']');
    if (depth > 0) continue;
    const [, isInline, label] = /^(?:(\()|\[((?:[^[\]\\]|\\.)*)\])?/.exec(ahead.slice(index + 1))!;
    // Outside a link, an unknown label may be defined in another file.
    const isLink = isInline || isDefined(label || ahead.slice(1, index)) || (label && !context.hasOpenLink);
    return isLink ? undefined : position + index;
  }
  return undefined;
}

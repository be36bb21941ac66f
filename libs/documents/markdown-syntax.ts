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
/** At the start of a line: a footnote's text, or the fence of a container such as `:::note`. */
const LINE_LABEL = sticky(/(?<=^|\n {0,20})(?:\[\^[^\s[\]]{1,100}\]:|:{3,20} ?[\w-]{0,40}|!!! [\w-]{1,40})/u);
const BRACKETED = /\[([^[\]`<\\]{0,999})\](?![([])/y;
const FIRST_CHARACTERS = new Set(Array.from('hw${[:!', (character) => character.charCodeAt(0)));

export function labelKey(label: string): string {
  return label.trim().replaceAll(/\s+/g, ' ').toLowerCase().toUpperCase();
}

/** Parses CommonMark and GFM. `isDefined` tells the labels that have a reference definition. */
export function markdownParser(isDefined: (label: string) => boolean): (source: string) => MarkdownNode {
  const configured = parser.configure([Table, TaskList, Strikethrough, additions(isDefined)]);
  return (source) => {
    // The parser knows only LF.
    const removed = Array.from(source.matchAll(/\r\n/g), ({ index }, count) => index - count);
    const inSource = (offset: number) => offset + countBefore(removed, (at) => at < offset);
    const unclosed: MarkdownNode[] = [{ name: 'Root', start: 0, end: source.length, children: [] }];
    try {
      configured.parse(source.replaceAll(/\r\n?/g, '\n')).iterate({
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

function tooDeep(offset: number): MarkdownLimitError {
  return new MarkdownLimitError(
    `its markup is nested deeper than the limit of ${MAX_NESTING}. Flatten it.`,
    offset,
  );
}

function additions(isDefined: (label: string) => boolean): MarkdownConfig {
  const plainCloses = new WeakMap<InlineContext, number>();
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
      {
        name: 'Footnote',
        before: 'LinkReference',
        endLeaf: (_, line) => /^\[\^[^\s[\]]{1,100}\]:/.test(line.text.slice(line.pos, line.pos + 110)),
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
          if (next === 0x5d) return plainCloses.get(context) === position ? position + 1 : -1;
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
          const bracketed = matchAt(BRACKETED, context, position);
          if (!bracketed || isDefined(bracketed[1]!)) return -1;
          plainCloses.set(context, position + bracketed[0].length - 1);
          return position + 1;
        },
      },
    ],
  };
}

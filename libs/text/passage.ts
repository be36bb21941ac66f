/** A stretch of text that must come back unchanged. */
export interface Span {
  text: string;
  /**
   * `open` and `close` enclose words that are translated; `break` ends a sentence, as `<br>` does;
   * an `aside` (an emoji, an ellipsis) has no part in the grammar;
   * an `atom` stands where a word could.
   */
  role: 'open' | 'close' | 'break' | 'aside' | 'atom';
  /** Set on words that are kept only because the vocabulary lacks their letters. */
  isWords?: boolean;
  /** Set on those that must keep their order among themselves, as `%s` and `%d` must. */
  isOrdered?: boolean;
  /** Set on a glossary's target, which is put in capitals with the words round it. */
  isTerm?: boolean;
  /** Set on a pair of empty tags round words that come back in capitals. */
  isShout?: boolean;
}

/** Text with each span taken out and one mark left in its place, so that no cut can fall inside a span. */
export interface Passage {
  skeleton: string;
  /** One for each mark, in order. */
  spans: Span[];
}

export const SPAN_MARK = '\uFFFC';
export const BREAK_MARK = '\uFFFB';
export const MARKS = /[\uFFFB\uFFFC]/g;

export function originalText({ skeleton, spans }: Passage): string {
  let next = 0;
  return skeleton.replaceAll(MARKS, () => spans[next++]!.text);
}

/** Offsets into a skeleton; `end` is exclusive. */
export interface Range {
  start: number;
  end: number;
}

export function overlaps(range: Range, others: readonly Range[]): boolean {
  return others.some(({ start, end }) => start < range.end && range.start < end);
}

/** Each span, by the offset of its mark. */
export function spanAt({ skeleton, spans }: Passage): Map<number, Span> {
  return new Map(Array.from(skeleton.matchAll(MARKS), ({ index }, place) => [index, spans[place]!]));
}

/** What takes the place of a range: other words, or a span. */
export type Edit = Range & ({ text: string } | { span: Span });

/** Applies edits that do not overlap. Tags inside a range stay, in their order, round what replaces it. */
export function edit(passage: Passage, edits: readonly Edit[]): Passage {
  const sorted = edits.toSorted((a, b) => a.start - b.start || a.end - b.end);
  const parts = cut(
    passage,
    sorted.flatMap(({ start, end }) => [start, end]),
  );
  for (const [index, change] of sorted.entries()) {
    const { spans } = parts[2 * index + 1]!;
    const firstClose = spans.findIndex(({ role }) => role === 'close');
    const at = firstClose < 0 ? spans.length : firstClose;
    const inner = 'span' in change ? SPAN_MARK : change.text;
    parts[2 * index + 1] = {
      skeleton: SPAN_MARK.repeat(at) + inner + SPAN_MARK.repeat(spans.length - at),
      spans: 'span' in change ? spans.toSpliced(at, 0, change.span) : spans,
    };
  }
  return concatenate(parts);
}

export function concatenate(parts: readonly Passage[]): Passage {
  return {
    skeleton: parts.map(({ skeleton }) => skeleton).join(''),
    spans: parts.flatMap(({ spans }) => spans),
  };
}

/** The parts between ascending offsets into the skeleton: one more than there are offsets, some perhaps empty. */
export function cut(passage: Passage, offsets: readonly number[]): Passage[] {
  let used = 0;
  return [0, ...offsets].map((start, index) => {
    const skeleton = passage.skeleton.slice(start, offsets[index]);
    const count = skeleton.match(MARKS)?.length ?? 0;
    used += count;
    return { skeleton, spans: passage.spans.slice(used - count, used) };
  });
}

/** Each opening span's closing span and the reverse, by nesting. */
export function partners(spans: readonly Span[]): Map<Span, Span> {
  const found = new Map<Span, Span>();
  const unclosed: Span[] = [];
  for (const span of spans) {
    if (span.role === 'open') unclosed.push(span);
    const opener = span.role === 'close' ? unclosed.pop() : undefined;
    if (opener) found.set(opener, span).set(span, opener);
  }
  return found;
}

const BLANK = /[\s\u0085]/;

/** Parts the words from what stands round them and needs no model: whitespace, outer tags and outer emoji. */
export function peel(passage: Passage): [before: Passage, core: Passage, after: Passage] {
  const { skeleton, spans } = passage;
  const partner = partners(spans);
  let [start, end, first, last] = [0, skeleton.length, 0, spans.length - 1];
  const isMark = (offset: number): boolean => [SPAN_MARK, BREAK_MARK].includes(skeleton.charAt(offset));
  const isLoose = (span: Span): boolean => span.role !== 'atom' && !partner.has(span);

  while (start < end) {
    if (BLANK.test(skeleton[start]!)) start++;
    else if (BLANK.test(skeleton[end - 1]!)) end--;
    else if (isMark(start) && isLoose(spans[first]!)) [start, first] = [start + 1, first + 1];
    else if (isMark(end - 1) && isLoose(spans[last]!)) [end, last] = [end - 1, last - 1];
    else if (isMark(start) && isMark(end - 1) && partner.get(spans[first]!) === spans[last]) {
      [start, end, first, last] = [start + 1, end - 1, first + 1, last - 1];
    } else break;
  }
  return cut(passage, [start, end]) as [Passage, Passage, Passage];
}

export function hasWords({ skeleton }: Passage): boolean {
  return /\p{L}/u.test(skeleton);
}

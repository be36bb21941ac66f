import { type Alphabet, foldTypography, spells } from './folding.js';
import { plainText } from './inline-codes.js';
import { MARKS, partners, type Passage, type Span } from './passage.js';

/** What the model sees of a passage. */
export interface Masked {
  text: string;
  /** One for each span, in order. */
  slots: Slot[];
}

export interface Slot {
  span: Span;
  standIn: string;
  /** Whether a space was added on that side to keep the stand-in a word of its own. */
  paddedBefore: boolean;
  paddedAfter: boolean;
}

const numbered = (number: number): string => `X${number}`;
const NUMBERED = /X\d+/g;
/** Bounds the searches for collisions in one passage. */
const MAX_SPELLINGS = 16;
const WORD_LIKE = /[\p{L}\p{N}\uFFFB\uFFFC]/u;

/**
 * Writes a stand-in for each span: its own spelling where it has one and `style` allows, else a numbered one.
 * No stand-in occurs in the rest of the text.
 */
export function mask(passage: Passage, alphabet: Alphabet, style: 'spelled' | 'numbered'): Masked {
  const skeleton = foldTypography(passage.skeleton, alphabet);
  const visible = skeleton + passage.spans.map(({ spelling }) => ` ${spelling ?? ''}`).join('');
  const taken = new Set(visible.match(NUMBERED));
  const owners = new Map<string, string>();
  let number = 0;
  const standIns = passage.spans.map(({ text, spelling }) => {
    const isFree =
      style === 'spelled' &&
      spelling &&
      (owners.has(spelling)
        ? owners.get(spelling) === text
        : owners.size < MAX_SPELLINGS && spells(alphabet, spelling) && !skeleton.includes(spelling));
    if (isFree) {
      owners.set(spelling, text);
      return spelling;
    }
    do number++;
    while (taken.has(numbered(number)));
    return numbered(number);
  });
  return fill({ skeleton, spans: passage.spans }, standIns);
}

/**
 * Masks a human translation with the stand-ins of its source. Spans are matched by their text, and those left
 * (a link to the translated page, a renamed variable) by role and order. Markup that only the translation has
 * becomes plain text. Undefined when that leaves a span unmatched.
 */
export function maskAlike(translation: Passage, source: Masked): string | undefined {
  const byText = queues(source.slots, ({ span }) => span.text);
  const exact = translation.spans.map(({ text }) => byText.get(text)?.pop());
  const matched = new Set(exact);
  const left = source.slots.filter((slot) => !matched.has(slot));
  if (left.length > 0 && translation.spans.length !== source.slots.length) return undefined;
  const byRole = queues(left, ({ span }) => span.role);
  const standIns = translation.spans.map(
    (span, index) =>
      exact[index]?.standIn ??
      (left.length > 0 ? byRole.get(span.role)?.pop()?.standIn : plainText(span.text)),
  );
  return standIns.every((standIn) => standIn !== undefined) ? fill(translation, standIns).text : undefined;
}

/** Slots by key, each list reversed so that `pop` gives them in order. */
function queues(slots: readonly Slot[], key: (slot: Slot) => string): Map<string, Slot[]> {
  const lists = new Map<string, Slot[]>();
  for (const slot of slots.toReversed()) {
    const list = lists.get(key(slot)) ?? [];
    list.push(slot);
    lists.set(key(slot), list);
  }
  return lists;
}

/** Writes the given stand-ins, one for each span. */
function fill({ skeleton, spans }: Passage, standIns: readonly string[]): Masked {
  const slots: Slot[] = [];
  const text = skeleton.replaceAll(MARKS, (_, offset: number) => {
    const [span, standIn] = [spans[slots.length]!, standIns[slots.length]!];
    const paddedBefore = /^[\p{L}\p{N}]/u.test(standIn) && WORD_LIKE.test(skeleton.charAt(offset - 1));
    const paddedAfter = /[\p{L}\p{N}]$/u.test(standIn) && WORD_LIKE.test(skeleton.charAt(offset + 1));
    slots.push({ span, standIn, paddedBefore, paddedAfter });
    return `${paddedBefore ? ' ' : ''}${standIn}${paddedAfter ? ' ' : ''}`;
  });
  return { text: text.replaceAll(/ {2,}/g, ' ').trim(), slots };
}

/** Puts the spans back. Undefined unless the translation holds each stand-in exactly once, and invents none. */
export function unmask(translation: string, masked: Masked): string | undefined {
  if (masked.slots.length === 0) return translation;
  const waiting = queues(masked.slots, ({ standIn }) => standIn);
  const usersOwn = new Set(masked.text.match(NUMBERED));
  const spellings = [...waiting.keys()].filter((standIn) => standIn.match(NUMBERED)?.[0] !== standIn);
  const alternatives = spellings.sort((a, b) => b.length - a.length).map(escapePattern);

  const found: Slot[] = [];
  const gaps: string[] = [];
  let from = 0;
  for (const match of translation.matchAll(new RegExp([...alternatives, NUMBERED.source].join('|'), 'g'))) {
    if (!waiting.has(match[0]) && usersOwn.has(match[0])) continue;
    const slot = waiting.get(match[0])?.pop();
    if (!slot) return undefined;
    found.push(slot);
    gaps.push(translation.slice(from, match.index));
    from = match.index + match[0].length;
  }
  if (found.length < masked.slots.length) return undefined;
  gaps.push(translation.slice(from));

  const slots = keepNesting(found, masked.slots);
  return gaps
    .map((gap, index) => {
      const [before, after] = [slots[index - 1], slots[index]];
      const rest = before?.paddedAfter ? gap.trimStart() : gap;
      // The close of a titled link brings its own space.
      const joins = after?.paddedBefore || after?.span.text.startsWith(' ');
      return (joins ? rest.trimEnd() : rest) + (after?.span.text ?? '');
    })
    .join('');
}

/** Where the model's order would break the markup, the tags take its places in their original order. */
function keepNesting(found: Slot[], original: Slot[]): Slot[] {
  const isTag = ({ span }: Slot): boolean => span.role === 'open' || span.role === 'close';
  const tags = original.filter(isTag);
  const wanted = partners(tags.map(({ span }) => span));
  const actual = partners(found.map(({ span }) => span));
  if (tags.every(({ span }) => wanted.has(span) && wanted.get(span) === actual.get(span))) return found;
  return found.map((slot) => (isTag(slot) ? tags.shift()! : slot));
}

function escapePattern(text: string): string {
  return text.replaceAll(/[$()*+.?[\\\]^{|}]/g, '\\$&');
}

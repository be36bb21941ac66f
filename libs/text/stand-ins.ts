import { type Alphabet, foldScript, foldTypography } from './folding.js';
import { plainText } from './inline-codes.js';
import { MARKS, partners, type Passage, type Span, SPAN_MARK } from './passage.js';
import { queues } from './queues.js';
import { isTag } from './word-tags.js';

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

/** The model copies these more reliably than `#1` or `[1]`, and than a placeholder that it could spell. */
const standInFor = (number: number): string => `X${number}`;
const STAND_IN = /X\d+/g;
const WORD_LIKE = /[\p{L}\p{N}\uFFFB\uFFFC]/u;

/** Writes a stand-in for each span, passing over any that the text itself holds. */
export function mask({ skeleton: original, spans }: Passage, alphabet: Alphabet): Masked {
  const skeleton = foldTypography(foldScript(original), alphabet);
  const taken = new Set(skeleton.match(STAND_IN));
  let number = 0;
  const standIns = spans.map(() => {
    do number++;
    while (taken.has(standInFor(number)));
    return standInFor(number);
  });
  return fill({ skeleton, spans }, standIns);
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

/**
 * Masks the translation of a similar sentence with this one's stand-ins. A span takes the stand-in of its like
 * here, else that of the span in the same place as its own source's, else none.
 */
export function maskLoosely(translation: Passage, itsSource: readonly Span[], { slots }: Masked): string {
  const byText = queues(slots, ({ span }) => span.text);
  const standIns = translation.spans.map(({ text }) => {
    const place = itsSource.length === slots.length ? itsSource.findIndex((span) => span.text === text) : -1;
    return (byText.get(text)?.pop() ?? slots[place])?.standIn ?? '';
  });
  return fill(translation, standIns).text;
}

/** Writes the given stand-ins, one for each span. */
function fill({ skeleton, spans }: Passage, standIns: readonly string[]): Masked {
  const slots: Slot[] = [];
  const text = skeleton.replaceAll(MARKS, (_, offset: number) => {
    const [span, standIn] = [spans[slots.length]!, standIns[slots.length]!];
    const paddedBefore = WORD_LIKE.test(skeleton.charAt(offset - 1));
    const paddedAfter = WORD_LIKE.test(skeleton.charAt(offset + 1));
    slots.push({ span, standIn, paddedBefore, paddedAfter });
    return `${paddedBefore ? ' ' : ''}${standIn}${paddedAfter ? ' ' : ''}`;
  });
  return { text: text.replaceAll(/ {2,}/g, ' ').trim(), slots };
}

/** Puts the spans back. Undefined unless the translation holds each stand-in exactly once, invents none, and keeps the order of those that have one. */
export function unmask(translation: string, masked: Masked): Passage | undefined {
  if (masked.slots.length === 0) return { skeleton: translation, spans: [] };
  const byStandIn = new Map(masked.slots.map((slot) => [slot.standIn, slot]));
  const shown = new Set(masked.text.match(STAND_IN));
  const found: Slot[] = [];
  const gaps: string[] = [];
  let from = 0;
  for (const { 0: standIn, index } of translation.matchAll(STAND_IN)) {
    if (!shown.has(standIn)) return undefined;
    const slot = byStandIn.get(standIn);
    if (!slot) continue;
    found.push(slot);
    gaps.push(translation.slice(from, index));
    from = index + standIn.length;
  }
  if (found.length !== masked.slots.length || new Set(found).size < found.length) return undefined;
  gaps.push(translation.slice(from));
  const ordered = masked.slots.filter(({ span }) => span.isOrdered);
  if (found.filter(({ span }) => span.isOrdered).some((slot, place) => slot !== ordered[place]))
    return undefined;

  const slots = keepNesting(found, masked.slots);
  const skeleton = gaps
    .map((gap, index) => {
      const [before, after] = [slots[index - 1], slots[index]];
      // A model often parts a stand-in from the comma or full stop after it.
      const isAdrift =
        before && /^ [.,](?!\S)/.test(gap) && !masked.text.includes(before.standIn + gap.slice(0, 2));
      const spaced = before?.paddedAfter || isAdrift ? gap.trimStart() : gap;
      const hasSecondStop = before?.span.text.endsWith('m.') && spaced.startsWith('.');
      const rest = hasSecondStop ? spaced.slice(1) : spaced;
      // The close of a titled link brings its own space.
      const joins = after?.paddedBefore || after?.span.text.startsWith(' ');
      return (joins ? rest.trimEnd() : rest) + (after ? SPAN_MARK : '');
    })
    .join('');
  return { skeleton, spans: slots.map(({ span }) => span) };
}

/** Where the model's order would break the markup, the tags take its places in their original order. */
function keepNesting(found: Slot[], original: Slot[]): Slot[] {
  const tags = original.filter(({ span }) => isTag(span));
  const wanted = partners(tags.map(({ span }) => span));
  const actual = partners(found.map(({ span }) => span));
  if (tags.every(({ span }) => wanted.has(span) && wanted.get(span) === actual.get(span))) return found;
  return found.map((slot) => (isTag(slot.span) ? tags.shift()! : slot));
}

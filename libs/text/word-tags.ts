import { MARKS, type Passage, partners, type Range, type Span, spanAt } from './passage.js';

/** Letters with tags among them. A short prefix with a hyphen counts as part of the word. */
const TAGGED_WORD = /(?<![\p{L}\p{M}])(?:\p{Ll}{1,3}-|[\p{L}\p{M}]+)(?:\uFFFC+[\p{L}\p{M}]+)+/gu;
/** What shows that two words only touch, as the items of a menu path do. */
const SEPARATE = /\p{Ll}\uFFFC+\p{Lu}|[^\P{L}\p{LC}\p{sc=Arabic}]/u;

/**
 * Moves the tags inside a word to its edges, so that the word is translated whole: `<u>S</u>ave` becomes
 * `<u>Save</u>`. Tags keep their order, and so their nesting.
 */
export function liftTagsFromWords(passage: Passage): Passage {
  const { skeleton, spans } = passage;
  if (!spans.some(isTag)) return passage;
  const partner = partners(spans);
  let [counted, passed] = [0, 0];
  const lifted = skeleton.replaceAll(TAGGED_WORD, (word: string, offset: number) => {
    passed += skeleton.slice(counted, offset).match(MARKS)?.length ?? 0;
    counted = offset;
    const letters = word.replaceAll('\uFFFC', '');
    const inside = spans.slice(passed, passed + word.length - letters.length);
    if (SEPARATE.test(word) || !inside.every((span) => isTag(span) && partner.has(span))) return word;
    const firstClose = inside.findIndex(({ role }) => role === 'close');
    const before = firstClose < 0 ? inside.length : firstClose;
    return '\uFFFC'.repeat(before) + letters + '\uFFFC'.repeat(inside.length - before);
  });
  return { skeleton: lifted, spans };
}

export function isTag({ role }: Span): boolean {
  return role === 'open' || role === 'close';
}

/** The outermost pairs of tags that hold letters, as ranges from the opening mark to past the closing one. */
export function pairsRoundWords(passage: Passage): (Range & { open: Span })[] {
  const partner = partners(passage.spans);
  const offsets = new Map([...spanAt(passage)].map(([offset, span]) => [span, offset]));
  const pairs: (Range & { open: Span })[] = [];
  for (const [open, start] of offsets) {
    const close = open.role === 'open' ? partner.get(open) : undefined;
    if (!close || start < (pairs.at(-1)?.end ?? 0)) continue;
    const end = offsets.get(close)! + 1;
    if (/\p{L}/u.test(passage.skeleton.slice(start, end))) pairs.push({ start, end, open });
  }
  return pairs;
}

/** Whether a pair of tags that held words in the source holds nothing in the translation. */
export function hasEmptiedPair(source: Passage, translation: Passage): boolean {
  if (!source.spans.some(isTag)) return false;
  const spans = spanAt(translation);
  const filled = new Set(pairsRoundWords(source).map(({ open }) => open));
  return [...translation.skeleton.matchAll(/\uFFFC(?=[\s\p{P}]*(\uFFFC))/dgu)].some(({ index, indices }) => {
    return filled.has(spans.get(index)!) && spans.get(indices![1]![0])!.role === 'close';
  });
}

import { type Passage, partners, type Span } from './passage.js';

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
    passed += skeleton.slice(counted, offset).match(/[\uFFFB\uFFFC]/g)?.length ?? 0;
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

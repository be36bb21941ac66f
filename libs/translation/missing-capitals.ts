import type { Tokenizer } from '../models/tokenizer.js';

/** Stands for the unknown token in decoded text. A user's own is masked like any unknown character. */
const UNKNOWN = '\uFFFD';
const WORD_WITHOUT_INITIAL = /(?<!\p{L})\uFFFD(\p{Ll}{2,40})/gu;
const LATIN_CAPITALS = Array.from({ length: 0x180 - 0xc0 }, (_, offset) =>
  String.fromCharCode(0xc0 + offset),
).filter((letter) => /\p{Lu}/u.test(letter));

/**
 * Decodes a hypothesis. A model whose vocabulary lacks `Ö` has learned to write the unknown token and `ffnen`,
 * and kept from that it picks a word of another meaning. The missing capital is the one whose small letter
 * gives the word in the fewest pieces. Undefined when an unknown token is left that this cannot explain.
 */
export async function decodeWithCapitals(
  tokenizer: Tokenizer,
  tokens: number[],
): Promise<string | undefined> {
  const [text = ''] = await tokenizer.decode([tokens], UNKNOWN);
  if (!text.includes(UNKNOWN)) return text;

  const capitals = LATIN_CAPITALS.filter(
    (one) => !tokenizer.writes(one) && tokenizer.writes(one.toLowerCase()),
  );
  const initials = new Map<string, string>();
  for (const [, rest = ''] of text.matchAll(WORD_WITHOUT_INITIAL)) {
    const spellings = await tokenizer.encodeTargets(capitals.map((capital) => capital.toLowerCase() + rest));
    const fewest = Math.min(...spellings.map(({ length }) => length));
    const [best, rival] = capitals.filter((_, index) => spellings[index]!.length === fewest);
    if (best && !rival) initials.set(rest, best);
  }
  const mended = text.replaceAll(
    WORD_WITHOUT_INITIAL,
    (_, rest: string) => (initials.get(rest) ?? UNKNOWN) + rest,
  );
  return mended.includes(UNKNOWN) ? undefined : mended;
}

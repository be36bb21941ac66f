import type { Pair } from '../libs/foundation/pairs.js';
import { Random } from '../libs/foundation/random.js';
import { matchWords, memoryKey } from '../libs/text/matching.js';

/** The share of segments that had a near match in the most repetitive of the real memories that were measured. */
const NEAR_MATCH_SHARE = 0.2;
/** Enough of a filler pair's words are swapped that it is seldom a near match of its origin. */
const SWAPPED_SHARE = 0.4;
/** Shorter words are mostly grammar. */
const MIN_TERM_LETTERS = 6;
const MIN_TERM_PAIRS = 4;
const MIN_DICE = 0.7;

/** Near copies of a share of `timed`, never an exact one, among variants of `known` in which words are swapped. */
export function generateMemory(known: readonly Pair[], timed: readonly Pair[], size: number): Pair[] {
  const random = new Random(1);
  const pick = <T>(items: readonly T[]) => items[random.below(items.length)]!;
  const words = {
    source: known.flatMap(({ source }) => source.split(' ')),
    target: known.flatMap(({ target }) => target.split(' ')),
  };
  const vary = (pair: Pair, share: number): Pair => {
    const swapped = (side: keyof Pair) => {
      const own = pair[side].split(' ');
      const places = random.shuffled(own.keys()).slice(0, Math.ceil(share * own.length));
      for (const place of places) own[place] = pick(words[side]);
      return own.join(' ');
    };
    return { source: swapped('source'), target: swapped('target') };
  };

  const taken = new Set(timed.map(({ source }) => memoryKey(source)));
  const memory: Pair[] = [];
  const add = (pair: Pair) => {
    if (!taken.has(memoryKey(pair.source))) memory.push(pair);
    taken.add(memoryKey(pair.source));
  };
  const matched = random.shuffled(timed).slice(0, Math.min(size, NEAR_MATCH_SHARE * timed.length));
  for (const pair of matched) add(vary(pair, 0.1));
  while (memory.length < size) add(vary(pick(known), SWAPPED_SHARE));
  return random.shuffled(memory);
}

/** A real glossary, filled up with two-word terms made of words that go together in `known`. */
export function generateGlossary(real: readonly Pair[], known: readonly Pair[], size: number): Pair[] {
  const random = new Random(2);
  const parts = findWordPairs(known);
  const terms = new Map(real.map((term) => [`${term.source}\t${term.target}`, term]));
  for (const head of random.shuffled(parts)) {
    for (const { source, target } of parts) {
      const term = { source: `${source} ${head.source}`, target: `${head.target} ${target}` };
      if (terms.size < size && source !== head.source) terms.set(term.source, term);
    }
  }
  return [...terms.values()].slice(0, size);
}

/** Each frequent source word with the target word that it most often shares a pair with, by Dice's coefficient. */
function findWordPairs(pairs: readonly Pair[]): Pair[] {
  const longWords = (text: string) =>
    new Set(matchWords(text).filter((word) => word.length >= MIN_TERM_LETTERS));
  const targetsBySource = new Map<string, Set<string>[]>();
  const targets = pairs.map(({ target }) => longWords(target));
  for (const [index, { source }] of pairs.entries()) {
    for (const word of longWords(source)) {
      targetsBySource.set(word, [...(targetsBySource.get(word) ?? []), targets[index]!]);
    }
  }
  const totals = countWords(targets);
  return [...targetsBySource].flatMap(([source, own]) => {
    const [best] = [...countWords(own)]
      .map(([target, count]) => ({ target, dice: (2 * count) / (own.length + totals.get(target)!) }))
      .sort((a, b) => b.dice - a.dice);
    return own.length >= MIN_TERM_PAIRS && best && best.dice >= MIN_DICE
      ? { source, target: best.target }
      : [];
  });
}

function countWords(sets: readonly Set<string>[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const words of sets) for (const word of words) counts.set(word, (counts.get(word) ?? 0) + 1);
  return counts;
}

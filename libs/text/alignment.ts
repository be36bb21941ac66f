import type { Languages } from '../foundation/pairs.js';
import { clauseGaps, type Gap } from './clauses.js';
import { cut, type Passage } from './passage.js';
import { sentenceStarts, splitSentences } from './sentences.js';

export interface PassagePair {
  source: Passage;
  target: Passage;
}

/** How far a sentence pair's length ratio may be from that of its paragraph. */
const MAX_RATIO_SHIFT = 1.5;
/** Characters added to each length before a ratio is taken, as short sentences vary more. */
const RATIO_SLACK = 15;
/** How far apart two cuts may fall, as a share of each side's length, and still be taken for the same place. */
const MAX_CUT_SHIFT = { sentences: 0.1, clauses: 0.04 };
/** The cuts nearest the middle that are tried on each side. */
const CUTS_TRIED = 8;

/** Sentence pairs when both sides split alike, with plausible lengths; else the pair as it is. */
export function alignSentences(pair: PassagePair, { from, to }: Languages): PassagePair[] {
  const sentences = (passage: Passage, language: string): Passage[] =>
    splitSentences(passage, language).filter(({ skeleton }) => skeleton.trim() !== '');
  const [sources, targets] = [sentences(pair.source, from), sentences(pair.target, to)];
  if (sources.length !== targets.length) return [pair];
  const pairs = sources.map((source, index) => ({ source, target: targets[index]! }));
  const isPlausible = (part: PassagePair): boolean =>
    Math.abs(Math.log(lengthRatio(part) / lengthRatio(pair))) <= Math.log(MAX_RATIO_SHIFT);
  return pairs.every(isPlausible) ? pairs : [pair];
}

/** Cuts a long pair where both sides have a sentence end, or else a clause end, at the same share of their length. */
export function alignHalves(pair: PassagePair, languages: Languages): PassagePair[] | undefined {
  const [source, target] = [pair.source.skeleton, pair.target.skeleton];
  const sentenceGaps = (text: string, language: string): Gap[] =>
    sentenceStarts(text, language).map((start) => ({ start, end: start }));
  const halves =
    cutAlike(
      pair,
      sentenceGaps(source, languages.from),
      sentenceGaps(target, languages.to),
      MAX_CUT_SHIFT.sentences,
    ) ?? cutAlike(pair, clauseGaps(source), clauseGaps(target), MAX_CUT_SHIFT.clauses);
  return halves?.flatMap((half) => alignSentences(half, languages));
}

function cutAlike(
  { source, target }: PassagePair,
  sourceGaps: Gap[],
  targetGaps: Gap[],
  maxShift: number,
): PassagePair[] | undefined {
  const targetCuts = central(targetGaps, target);
  const [best] = central(sourceGaps, source)
    .flatMap((left) =>
      targetCuts.map((right) => ({ left, right, shift: Math.abs(left.share - right.share) })),
    )
    .filter(({ shift }) => shift <= maxShift)
    .sort((a, b) => a.shift - b.shift);
  if (!best) return undefined;
  const sources = cut(source, [best.left.start, best.left.end]);
  const targets = cut(target, [best.right.start, best.right.end]);
  return [0, 2].map((index) => ({ source: sources[index]!, target: targets[index]! }));
}

function central(gaps: Gap[], { skeleton }: Passage): (Gap & { share: number })[] {
  return gaps
    .map((gap) => ({ ...gap, share: gap.start / skeleton.length }))
    .filter(({ share }) => share > 0.1 && share < 0.9)
    .sort((a, b) => Math.abs(a.share - 0.5) - Math.abs(b.share - 0.5))
    .slice(0, CUTS_TRIED);
}

function lengthRatio({ source, target }: PassagePair): number {
  return (target.skeleton.length + RATIO_SLACK) / (source.skeleton.length + RATIO_SLACK);
}

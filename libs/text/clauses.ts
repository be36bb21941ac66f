import type { Range } from './passage.js';

/** The punctuation and spaces between two clauses or words. */
export type Gap = Range;

/** From the safest place to cut a sentence to the least safe. */
const CLAUSE_GAPS = [/[;:؛] |[；：]| [–—] | --? /g, /[,،] |[，、]/g];
const WORD_GAPS = [
  / (?=\(|(?:and|but|or|which|that|because|while|when|where|if|with|as) )/g,
  /(?<=\S)\s(?=\s{0,8}\S)/g,
];

/** The gaps at punctuation, in order. */
export function clauseGaps(text: string): Gap[] {
  return CLAUSE_GAPS.flatMap((pattern) => findGaps(text, pattern)).sort((a, b) => a.start - b.start);
}

/** Where to cut an over-long sentence in two: the best kind of gap that leaves each side a fifth or more. */
export function middleGap(text: string, unbroken: readonly Range[] = []): Gap {
  const middle = Math.floor(text.length / 2);
  const distance = ({ start }: Gap): number => Math.abs(start - middle);
  const isInside = new Uint8Array(text.length);
  for (const { start, end } of unbroken) isInside.fill(1, start, end);
  for (const pattern of [...CLAUSE_GAPS, ...WORD_GAPS]) {
    const gaps = findGaps(text, pattern).filter(
      (gap) => distance(gap) <= 0.3 * text.length && !isInside[gap.start],
    );
    if (gaps.length > 0) return gaps.reduce((best, gap) => (distance(gap) < distance(best) ? gap : best));
  }
  const start = /[\uDC00-\uDFFF]/.test(text.charAt(middle)) ? middle + 1 : middle;
  return { start, end: start };
}

function findGaps(text: string, pattern: RegExp): Gap[] {
  return Array.from(text.matchAll(pattern), ({ 0: gap, index }) => ({
    start: index,
    end: index + gap.length,
  }));
}

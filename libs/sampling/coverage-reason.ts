import { withoutTags } from '../text/inline-codes.js';
import { visibleText } from '../text/keys.js';
import { findWords, isWord } from '../text/words.js';
import type { NgramWorths } from './ngram-worths.js';
import type { Occurrence } from './pool-ngrams.js';
import { counted } from './wording.js';

const MAX_PHRASES = 3;
const LIST = new Intl.ListFormat('en-GB');

/** Names what a segment adds, as things stand just before it is picked. */
export function coverageReason(text: string, state: NgramWorths): string {
  const { pool, worths, examples } = state;
  const useful = pool.occurrencesIn(text).filter(({ ngram }) => worths[ngram]! > 0);
  if (useful.length === 0)
    return 'Fills the budget: its wording is well covered, or occurs nowhere else in the pool.';
  const fresh = useful.filter(({ ngram }) => examples[ngram] === 0);
  const plain = withoutTags(text);
  const words = findWords(plain).filter(isWord);
  const phrases = mostTelling(fresh.length > 0 ? fresh : useful, state).map(({ ngram, start, end }, at) => {
    const phrase = visibleText(plain.slice(words[start]!.start, words[end - 1]!.end));
    const others = pool.holders[ngram]! - 1;
    return `“${phrase}” (in ${counted(others, at === 0 ? 'other pool segment' : 'other')})`;
  });
  return `${fresh.length > 0 ? 'First example of' : 'One more example of'} ${LIST.format(phrases)}.`;
}

/** Phrases that do not overlap. One that is in most segments, such as `the`, is worth much but tells little. */
function mostTelling(occurrences: readonly Occurrence[], { pool, worths }: NgramWorths): Occurrence[] {
  const weightOf = ({ ngram, start, end }: Occurrence) =>
    worths[ngram]! * (end - start) * Math.log(pool.starts.length / pool.holders[ngram]!) ** 2;
  const chosen: Occurrence[] = [];
  const ranked = occurrences
    .map((one) => ({ one, weight: weightOf(one) }))
    .sort((a, b) => b.weight - a.weight);
  for (const { one } of ranked) {
    if (chosen.length === MAX_PHRASES) break;
    const isApart = ({ ngram, start, end }: Occurrence) =>
      ngram !== one.ngram && (end <= one.start || start >= one.end);
    if (chosen.every(isApart)) chosen.push(one);
  }
  return chosen;
}

import { withoutTags } from './inline-codes.js';
import { editDistance } from './matching.js';
import { findWords } from './words.js';

/** The words and signs that were changed, added or removed to turn a draft into `final`, and how many that has. */
export function measurePostEditing(draft: string, final: string): { edits: number; words: number } {
  const words = wordsOf(final);
  return { edits: editDistance(wordsOf(draft), words), words: words.length };
}

/** As they are written: to put a capital right is an edit. */
function wordsOf(text: string): string[] {
  const plain = withoutTags(text).normalize();
  return findWords(plain).map(({ start, end }) => plain.slice(start, end));
}

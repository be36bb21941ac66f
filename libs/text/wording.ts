import { withoutTags } from './inline-codes.js';
import { visibleText } from './keys.js';

/** Equal for texts that differ only in what a tool may change by saving them: spacing, tags and a formula's guard. */
export function wordingOf(text: string): string {
  return visibleText(withoutTags(text, '', ''))
    .replaceAll(/[\s\u0085]/g, '')
    .replace(/^'+/, '');
}

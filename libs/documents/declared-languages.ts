import { InputError } from '../foundation/errors.js';
import { canonicalLanguage, takesLanguage } from '../foundation/languages.js';
import type { DocumentOptions } from './document.js';

/** As a bilingual file spells them; absent where it does not say. */
export interface DeclaredLanguages {
  from?: string;
  to?: string;
}

/** The source's region does not matter, since an engine for `en-US` reads `en-GB` too. The target's does. */
export function fitsDirection(declared: DeclaredLanguages, { from, to }: DocumentOptions): boolean {
  const [source, target] = [declared.from, declared.to].map((tag) => tag && canonicalLanguage(tag));
  return (
    (!source || takesLanguage(from.split('-', 1)[0]!, source)) &&
    (!target || takesLanguage(to, target) || takesLanguage(target, to))
  );
}

export function otherDirection(
  name: string,
  declared: DeclaredLanguages,
  { from, to }: DocumentOptions,
): InputError {
  const sides = [declared.from && `from ${declared.from}`, declared.to && `into ${declared.to}`];
  return new InputError(
    `${name} is to be translated ${sides.filter(Boolean).join(' ')}, but this direction is from ${from} into ${to}. ` +
      'Choose the direction that the file declares with --from and --to, or correct the file.',
  );
}

import { InputError } from './errors.js';

/** Scripts as POSIX locales and Windows spell them. */
const SCRIPT_ALIASES: readonly [RegExp, string][] = [
  [/^([a-z]+)(.*)@latin$/i, '$1-Latn$2'],
  [/^([a-z]+)(.*)@cyrillic$/i, '$1-Cyrl$2'],
  [/^zh-chs$/i, 'zh-Hans'],
  [/^zh-cht$/i, 'zh-Hant'],
];

/** Undetermined, several, and no language at all. */
const NO_LANGUAGE = /^(?:und|mul|zxx)\b/;

/**
 * One spelling for each language: `hr-HR` for `HR_hr`, `hr` for `hrv`, `de` for `ger`, `sr-Latn` for `sr@latin`.
 * Undefined for what is not a BCP 47 tag. The tag need not name a language that exists.
 */
export function canonicalLanguage(tag: string): string | undefined {
  let spelled = tag
    .trim()
    .replaceAll('_', '-')
    .replace(/\.utf-?8/i, '');
  for (const [alias, standard] of SCRIPT_ALIASES) spelled = spelled.replace(alias, standard);
  if (!/^[a-z]{2,3}(?:-|$)/i.test(spelled) || spelled.length > 64) return undefined;
  try {
    const canonical = Intl.getCanonicalLocales(spelled)[0]!;
    return NO_LANGUAGE.test(canonical) ? undefined : canonical;
  } catch {
    return undefined;
  }
}

/** The same for a tag that the user gave. */
export function requireLanguage(tag: string): string {
  const canonical = canonicalLanguage(tag);
  if (canonical) return canonical;
  throw new InputError(`${JSON.stringify(tag)} is no language code. Give one such as en, de or pt-BR.`);
}

/**
 * Whether text marked `found` serves someone who asked for `wanted`; both are canonical. A bare language takes any
 * region or script of it. Otherwise the scripts, stated or usual, must be the same, and so must the regions where both
 * tags have one. So `en` takes `en-GB` and `pt-BR` takes `pt`, but `pt-BR` never takes `pt-PT`, nor `sr-Latn` `sr`.
 */
export function takesLanguage(wanted: string, found: string): boolean {
  if (wanted === found) return true;
  if (spokenLanguage(wanted) !== spokenLanguage(found)) return false;
  return !wanted.includes('-') || (sameScript(wanted, found) && !regionsDiffer(wanted, found));
}

/** By the stated script, else the usual one: `zh-TW` is written as `zh-Hant` is. */
export function sameScript(first: string, second: string): boolean {
  return new Intl.Locale(first).maximize().script === new Intl.Locale(second).maximize().script;
}

export function regionsDiffer(first: string, second: string): boolean {
  const [one, other] = [new Intl.Locale(first).region, new Intl.Locale(second).region];
  return one !== undefined && other !== undefined && one !== other;
}

/** Tools write Norwegian Bokmål as `nb` or as `no`. */
function spokenLanguage(tag: string): string {
  const language = tag.split('-', 1)[0]!;
  return language === 'nb' ? 'no' : language;
}

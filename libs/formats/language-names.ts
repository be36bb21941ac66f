import { canonicalLanguage } from '../foundation/languages.js';
import { primaryLanguage } from '../foundation/pairs.js';

/** Besides its own name, a language is known by its names in these. */
const NAMING_LANGUAGES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl', 'pl', 'hr', 'ru', 'ar', 'zh', 'ja'];

/** Common as file languages, and without a two-letter code. */
const LONGER_CODES = ['fil', 'yue', 'ckb', 'ceb', 'haw', 'hmn', 'kok'];

const OTHER_NAMES = { farsi: 'fa', slovene: 'sl', bengali: 'bn', tagalog: 'fil', mandarin: 'zh', عربي: 'ar' };

const QUALIFIERS = {
  simplified: 'Hans',
  traditional: 'Hant',
  简体: 'Hans',
  繁體: 'Hant',
  latin: 'Latn',
  cyrillic: 'Cyrl',
  american: 'US',
  usa: 'US',
  british: 'GB',
  uk: 'GB',
  brazilian: 'BR',
  european: '',
  canadian: 'CA',
  swiss: 'CH',
  mexican: 'MX',
  prc: 'CN',
  'latin america': '419',
};

const inEnglish = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
let languagesByName: Map<string, string> | undefined;
const regionsByLanguage = new Map<string, Map<string, string>>();

/** The canonical tag of a code for a language that exists: `de`, `pt_BR`, `hrv`. Not `key` or `pos`. */
export function languageOfCode(code: string): string | undefined {
  if (!/^[a-z]{2,3}(?:[-_](?:[a-z]{4}))?(?:[-_](?:[a-z]{2}|\d{3}))?$/i.test(code)) return undefined;
  const tag = canonicalLanguage(code);
  if (!tag) return undefined;
  const { language, script } = new Intl.Locale(tag);
  if (script && !new Intl.DisplayNames('en', { type: 'script', fallback: 'none' }).of(script))
    return undefined;
  return (language.length === 2 || LONGER_CODES.includes(language)) && inEnglish.of(language)
    ? tag
    : undefined;
}

/** The canonical tag for `German`, `Deutsch`, `allemand`, `Portuguese (Brazil)` or `Simplified Chinese`. */
export function languageOfName(name: string): string | undefined {
  const text = fold(name);
  if (text.length > 60) return undefined;
  const names = (languagesByName ??= listLanguages());
  const whole = names.get(text);
  if (whole) return whole;
  const [, front = '', back = ''] =
    /^(.+?)\s*[(,_-]\s*(.+?)\)?$/.exec(text) ?? /^(\S+) (.+)$/.exec(text) ?? [];
  const [language, qualifiers] = names.has(front) ? [names.get(front), back] : [names.get(back), front];
  if (!language) return undefined;
  const coded = languageOfCode(qualifiers);
  if (coded && primaryLanguage(coded) === language) return coded;
  const subtags = qualifiers.split(/\s*,\s*/).map((qualifier) => regionsIn(language).get(qualifier));
  return subtags.includes(undefined)
    ? undefined
    : canonicalLanguage([language, ...subtags].filter(Boolean).join('-'));
}

/** Without case and accents, since `Francais` is typed as often as `français`. */
function fold(name: string): string {
  return name.normalize('NFKD').replaceAll(/\p{M}/gu, '').trim().toLowerCase();
}

function twoLetterCodes(): string[] {
  const letters = 'abcdefghijklmnopqrstuvwxyz'.split('');
  return letters.flatMap((first) => letters.map((second) => first + second));
}

function listLanguages(): Map<string, string> {
  const codes = [...twoLetterCodes(), ...LONGER_CODES].filter(
    (code) => inEnglish.of(code) && canonicalLanguage(code) === code,
  );
  const languages = new Map<string, string>();
  const add = (names: Intl.DisplayNames, code: string) => languages.set(fold(names.of(code) ?? code), code);
  for (const locale of NAMING_LANGUAGES.toReversed()) {
    const names = new Intl.DisplayNames(locale, { type: 'language' });
    for (const code of codes) add(names, code);
  }
  for (const code of codes) add(new Intl.DisplayNames([code, 'en'], { type: 'language' }), code);
  for (const code of codes) languages.delete(code);
  for (const [name, code] of Object.entries(OTHER_NAMES)) languages.set(name, code);
  return languages;
}

/** Regions and scripts by code, by English name and by their name in `language`. */
function regionsIn(language: string): Map<string, string> {
  let regions = regionsByLanguage.get(language);
  if (regions) return regions;
  regions = new Map();
  for (const locale of [language, 'en']) {
    const names = new Intl.DisplayNames([locale, 'en'], { type: 'region', fallback: 'none' });
    for (const code of twoLetterCodes()) {
      const name = names.of(code.toUpperCase());
      if (name) regions.set(fold(name), code).set(code, code);
    }
  }
  for (const [name, subtag] of Object.entries(QUALIFIERS)) regions.set(name, subtag);
  regionsByLanguage.set(language, regions);
  return regions;
}

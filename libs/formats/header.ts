const SOURCE_NAME = /^(?:source|src|original)(?:[ _-]?(?:text|segment|sentence))?$/;
const TARGET_NAME = /^(?:target|tgt|trg|translation|reference)(?:[ _-]?(?:text|segment|sentence))?$/;
const LANGUAGE_TAG = /^([a-z]{2})(?:[-_][a-z]{2,4})?$/;

let languagesByName: Map<string, string> | undefined;

/**
 * Whether a table's first row names its columns: as source then target, or in some `other` way (the
 * reverse, or two languages). Undefined for a row of text.
 */
export function headerKind(first: string, second: string): 'source-target' | 'other' | undefined {
  const [left, right] = [first.trim().toLowerCase(), second.trim().toLowerCase()];
  if (SOURCE_NAME.test(left) && TARGET_NAME.test(right)) return 'source-target';
  if (TARGET_NAME.test(left) && SOURCE_NAME.test(right)) return 'other';
  const from = namedLanguage(left);
  const to = from && namedLanguage(right);
  return to && to !== from ? 'other' : undefined;
}

/** The language that a cell names by its tag, in English, or in that language itself. */
function namedLanguage(cell: string): string | undefined {
  if (cell.includes(' ')) return undefined;
  languagesByName ??= listLanguages();
  return languagesByName.get(LANGUAGE_TAG.exec(cell)?.[1] ?? cell);
}

function listLanguages(): Map<string, string> {
  const letters = 'abcdefghijklmnopqrstuvwxyz'.split('');
  const inEnglish = new Intl.DisplayNames('en', { type: 'language', fallback: 'none' });
  const languages = new Map<string, string>();
  for (const code of letters.flatMap((first) => letters.map((second) => first + second))) {
    const english = inEnglish.of(code);
    if (!english) continue;
    const own = new Intl.DisplayNames([code, 'en'], { type: 'language' }).of(code) ?? english;
    for (const name of [code, english, own]) languages.set(name.toLowerCase(), code);
  }
  return languages;
}

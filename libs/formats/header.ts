import { primaryLanguage, type Languages, type Pair } from '../foundation/pairs.js';

const SOURCE_NAME = /^(?:source|src|original)(?:[ _-]?(?:text|segment|sentence))?$/;
const TARGET_NAME = /^(?:target|tgt|trg|translation|reference)(?:[ _-]?(?:text|segment|sentence))?$/;
const LANGUAGE_TAG = /^([a-z]{2})(?:[-_][a-z]{2,4})?$/;

let languagesByName: Map<string, string> | undefined;

/**
 * The order of the columns, if this row names them; undefined for a row of text. It is `unknown` for two
 * languages that are not the `expected` ones.
 */
export function columnOrder(
  row: Pair,
  expected: Partial<Languages>,
): 'source-target' | 'target-source' | 'unknown' | undefined {
  const [left, right] = [row.source.trim().toLowerCase(), row.target.trim().toLowerCase()];
  if (SOURCE_NAME.test(left) && TARGET_NAME.test(right)) return 'source-target';
  if (TARGET_NAME.test(left) && SOURCE_NAME.test(right)) return 'target-source';
  const first = namedLanguage(left);
  const second = first && namedLanguage(right);
  if (!second || second === first) return undefined;
  const [from, to] = [expected.from, expected.to].map((tag) => tag && primaryLanguage(tag));
  if (first === from && second === to) return 'source-target';
  return first === to && second === from ? 'target-source' : 'unknown';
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

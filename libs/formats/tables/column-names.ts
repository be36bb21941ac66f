import { canonicalLanguage, takesLanguage } from '../../foundation/languages.js';
import { languageOfCode, languageOfName } from '../language-names.js';
import type { ReadOptions } from '../units.js';

export type Detail =
  | 'id'
  | 'note'
  | 'status'
  | 'forbidden'
  | 'keep'
  | 'changedAt'
  | 'sourceLanguage'
  | 'targetLanguage';

/** What a header cell says of its column. `text` is a text column that is named for neither side. */
export interface ColumnName {
  side?: 'source' | 'target' | 'text';
  language?: string;
  detail?: Detail;
  /** The name has other uses, as `reference` has, so a plainer one comes first. */
  isVague?: boolean;
}

const SOURCE = 'source|src|original|quelle|quelltext|ausgangstext|origen|izvor|izvornik|msgid|المصدر';
const TARGET =
  'target|tgt|trg|translation|translated|ziel|zieltext|übersetzung|cible|traduction|traducción|prijevod|msgstr|الترجمة';
const TEXT = 'text|texte|segment|sentence|string|term|terms|phrase|content|name|names|word|value';

const DETAILS: readonly [Detail, RegExp][] = [
  ['sourceLanguage', /^(?:source|src) (?:lang|language|locale)(?: code)?$/],
  ['targetLanguage', /^(?:target|tgt|trg) (?:lang|language|locale)(?: code)?$/],
  ['id', /^(?:(?:string|segment|unit|tu|term|entry|concept) ?)?(?:id|key|no\.?|nr\.?|number|#)$/],
  ['note', /^(?:notes?|comments?|context|description|definition|remarks?|kommentar|notiz|napomena)$/],
  ['status', /^(?:(?:term|usage|target|administrative) )?status$|^usage$/],
  ['forbidden', /^(?:is )?(?:forbidden|deprecated|do not use)$/],
  ['keep', /^(?:dnt|do not translate|non translatable|untranslatable)$/],
  ['changedAt', /^(?:last )?(?:changed?|modified|updated)(?: (?:at|on|date))?$|^date$/],
];

/** Alone, with a word for text, or with a language before or after: `Source text`, `Target (de)`, `English term`. */
const around = (words: string) =>
  new RegExp(`^(?:(.+?) )??(?:(?:${TEXT}) )?(?:${words})(?: (?:${TEXT}))?(?: (.+))?$`, 'u');
const SIDES = [
  ['source', around(SOURCE)],
  ['target', around(TARGET)],
  ['text', around(TEXT)],
] as const;

const VAGUE_SIDES = new Map<string, ColumnName['side']>([
  ['input', 'source'],
  ['output', 'target'],
  ['reference', 'target'],
  ['ref', 'target'],
]);

export function nameOfColumn(cell: string, options: Pick<ReadOptions, 'from' | 'to'>): ColumnName {
  if (cell.length > 80) return {};
  const name = cell.normalize('NFKC').trim();
  const wanted = canonicalLanguage(name);
  if (wanted && isWanted(wanted, options) && !/^src$/i.test(name)) return { language: wanted };
  const words = name
    .replaceAll(/(\p{Ll})(\p{Lu}+\p{Ll}*)/gu, '$1 $2')
    .replaceAll(/[\s_:()[\]*-]+/g, ' ')
    .trim()
    .toLowerCase();
  const detail = DETAILS.find(([, pattern]) => pattern.test(words))?.[0];
  if (detail) return { detail };
  if (VAGUE_SIDES.has(words)) return { side: VAGUE_SIDES.get(words), isVague: true };
  for (const [side, pattern] of SIDES) {
    const [match, before, after] = pattern.exec(words) ?? [];
    if (!match || (before && after)) continue;
    const rest = before ?? after;
    if (!rest) return { side };
    const code = rest.replaceAll(' ', '-');
    const tag = canonicalLanguage(code);
    // Attune's own spelling, for a code that is rare or reads as a word: `target (id)` is Indonesian.
    const isBracketed = /^(?:source|target) \([\w-]+\)$/.test(name);
    const language =
      tag && isBracketed
        ? tag
        : /id$/i.test(name) && rest === 'id'
          ? undefined
          : (languageOfCode(code) ?? languageOfName(rest));
    if (language) return { side, language };
  }
  // `No` and `Ja` are words; codes come in one case.
  const language =
    (/^\p{Lu}\p{Ll}{1,2}$/u.test(name) ? undefined : languageOfCode(name)) ?? languageOfName(name);
  return language ? { language } : {};
}

export function isWanted(language: string, { from, to }: Pick<ReadOptions, 'from' | 'to'>): boolean {
  const tags = [from, ...(typeof to === 'object' ? to : [])];
  return tags.some((tag) => tag !== undefined && takesLanguage(tag, language));
}

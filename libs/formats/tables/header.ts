import type { ReadOptions } from '../units.js';
import { isWanted, nameOfColumn, type ColumnName } from './column-names.js';
import { isBlank, type TableRecord } from './records.js';

export interface Header {
  record: TableRecord;
  names: ColumnName[];
  /** The columns that hold text, the source first where the header says which that is. */
  texts: number[];
}

/** How far down a header is looked for, in rows that are not blank. */
const MAX_TITLE_ROWS = 12;

/** The row that names the columns, if there is one. */
export function findHeader(records: readonly TableRecord[], options: ReadOptions): Header | undefined {
  const candidates: Header[] = [];
  let isBelowRows = false;
  for (const [at, record] of records.slice(0, MAX_TITLE_ROWS).entries()) {
    const header = readHeader(record, options, records.slice(at + 1));
    if (namesTwoSides(header) && (!isBelowRows || isBeyondDoubt(header, options))) return header;
    if (!isBelowRows) candidates.push(header);
    isBelowRows ||= record.cells.filter((cell) => !isBlank(cell)).length > 1;
  }
  // A lone word above rows of several cells is their title.
  return (isBelowRows ? candidates.slice(-1) : candidates.slice(0, 3)).find((header) =>
    namesOneSide(header, options),
  );
}

/** What a row would say if it were the header. */
export function readHeader(
  record: TableRecord,
  options: ReadOptions,
  below: readonly TableRecord[] = [],
): Header {
  const names = record.cells.map((cell, column): ColumnName => {
    if (isBlank(cell)) return {};
    // `id` and `no` also stand for Indonesian and Norwegian. Ids come first or beside two texts, and hold no spaces.
    const isSpaced = ({ cells }: TableRecord) => /\S \S/.test(cells[column] ?? '');
    const isSecondOfTwo = record.cells.length === 2;
    const isLanguage =
      column > 0 &&
      /^(?:id|no)$/i.test(cell) &&
      below.some((row) => isSpaced(row) || (isSecondOfTwo && /^\p{L}+$/u.test(row.cells[column] ?? '')));
    return isLanguage ? { language: cell.toLowerCase() } : nameOfColumn(cell, options);
  });
  return { record, names, texts: textColumns(names) };
}

function textColumns(names: ColumnName[]): number[] {
  const where = (test: (name: ColumnName) => unknown) =>
    names.flatMap((name, at) => (test(name) ? [at] : []));
  const languages = where((name) => name.language);
  const sideOf = (side: ColumnName['side']) => {
    const plain = where((name) => name.side === side && !name.language && !name.isVague);
    return plain.length > 0 ? plain : where((name) => name.side === side && !name.language);
  };
  const isSource = (at: number) =>
    Number(names[at]!.side === 'source') - Number(names[at]!.side === 'target');
  // Beside two languages, a column called `source` says where the text came from.
  const hasOnlyTargets = languages.every((at) => names[at]!.side === 'target');
  if (languages.length > 1 && !hasOnlyTargets) return languages.toSorted((a, b) => isSource(b) - isSource(a));
  const [sources, targets] = [sideOf('source'), sideOf('target')];
  if (sources.length > 0 && targets.length > 0) return [...sources, ...targets];
  const sided = [...sources, ...languages, ...targets];
  if (sided.length > 1 || sources.length > 0) return sided;
  const [text] = sideOf('text').toSorted((a, b) => b - a);
  if (text === undefined) return sided;
  return names[sided[0] ?? -1]?.side === 'source' ? [...sided, text] : [text, ...sided];
}

/** `German` beside `Deutsch`, or `Source` beside `Quelle`, is a pair. */
function namesTwoSides({ names, texts }: Header): boolean {
  return new Set(texts.map((at) => names[at]!.language ?? names[at]!.side)).size > 1;
}

function isBeyondDoubt({ names, texts }: Header, options: ReadOptions): boolean {
  const isPlain = ({ side, language, isVague }: ColumnName) =>
    side ? side !== 'text' && !isVague : options.from === undefined || isWanted(language!, options);
  const plain = texts.filter((at) => isPlain(names[at]!)).length;
  return plain > 1 || (plain === 1 && typeof options.to !== 'object');
}

function namesOneSide({ record, names, texts }: Header, options: ReadOptions): boolean {
  if (texts.length !== 1) return false;
  const { side, language } = names[texts[0]!]!;
  const others = names.filter((_, at) => at !== texts[0] && !isBlank(record.cells[at]));
  // `no` beside `ne` is a pair, though it could be a number and Nepali.
  const isStrayCode = !side && options.from !== undefined && !isWanted(language!, options);
  if (others.length > 0) return !isStrayCode && others.some((name) => name.detail);
  return (
    side !== undefined || isWanted(language!, options) || languageOnly(record.cells[texts[0]!]!, options)
  );
}

/** With no language given, a code alone above a column is its header; a name alone may be the first of a list. */
function languageOnly(cell: string, { from, to }: ReadOptions): boolean {
  return from === undefined && typeof to !== 'object' && /^[a-z]{2}(?:[-_]\w+)?$/i.test(cell.trim());
}

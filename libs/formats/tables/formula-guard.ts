/** A spreadsheet would take such a CSV cell for a formula. */
const FORMULA = /^(?:\s*[=+\-@]|[\t\r])/;

/** Text such as `'--all' is unknown`, whose first apostrophe is its own. */
const QUOTATION = /^'[^']*'(?!\p{L})/u;

/** With a word joiner, for the few texts where the apostrophe alone would read as their own. */
const LONG_GUARD = "'\u2060";

/** Puts an apostrophe before text that a spreadsheet would run. `unguard` gives every text back exactly. */
export function guard(text: string): string {
  if (!FORMULA.test(text) && unguard(text) === text) return text;
  return unguard(`'${text}`) === text ? `'${text}` : LONG_GUARD + text;
}

export function unguard(cell: string): string {
  if (!cell.startsWith("'")) return cell;
  if (cell.startsWith(LONG_GUARD)) return cell.slice(LONG_GUARD.length);
  return FORMULA.test(cell.slice(1)) && !QUOTATION.test(cell) ? cell.slice(1) : cell;
}

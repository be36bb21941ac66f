import { randomBytes } from 'node:crypto';
import type { Row } from '../formats/units.js';

/** SQLite binds 32,766 parameters at most, and no table has 32 columns. */
const ROWS_PER_STATEMENT = 1000;
const PAGE_ROWS = 5000;

export function newId(): string {
  return randomBytes(8).toString('hex');
}

export function now(): string {
  return new Date().toISOString();
}

/** Rows in groups that fit one statement. */
export function* inChunks<T>(rows: readonly T[], size = ROWS_PER_STATEMENT): Iterable<T[]> {
  for (let start = 0; start < rows.length; start += size) yield rows.slice(start, start + size);
}

export function parseNullable<T>(json: string | null): T | null {
  return json === null ? null : (JSON.parse(json) as T);
}

/** What a row has beside its text, date and status, as it is stored. */
export function detailsOf({ sourceCodes, targetCodes, id, note }: Row): string | null {
  return (sourceCodes ?? targetCodes ?? id ?? note) === undefined
    ? null
    : JSON.stringify({ sourceCodes, targetCodes, id, note });
}

export function withDetails<Stored extends { details: string | null }>({
  details,
  ...row
}: Stored): Omit<Stored, 'details'> & Pick<Row, 'sourceCodes' | 'targetCodes' | 'id' | 'note'> {
  return { ...row, ...parseNullable<object>(details) };
}

/** Reads a table a page at a time; `page` gives the next rows in the order of their positions. */
export async function* inPages<T extends { position: number }>(
  page: (after: number, limit: number) => Promise<T[]>,
): AsyncIterable<T[]> {
  for (let after = 0; ;) {
    const rows = await page(after, PAGE_ROWS);
    if (rows.length === 0) return;
    yield rows;
    after = rows.at(-1)!.position;
  }
}

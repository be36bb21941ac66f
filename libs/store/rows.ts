import { randomBytes } from 'node:crypto';

/** SQLite binds 32,766 parameters at most, and no table has 32 columns. */
const ROWS_PER_STATEMENT = 1000;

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

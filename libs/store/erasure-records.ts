import type { Fault } from '../contracts/faults.js';
import type { Evaluation } from '../contracts/versions.js';
import type { Trail } from './erasure-trail.js';
import type { Database } from './tables.js';

export const ERASED = '(erased)';

/** All that the records of a domain's imports need, which a domain with no direction has too. */
export type RecordTrail = Pick<Trail, 'domain' | 'isQuotedIn' | 'count'>;

/** Fields of an import's records that hold Attune's own words or ids. Every other string is searched. */
const CODES = new Set(['domain', 'from', 'to', 'model', 'role', 'keep', 'format', 'id', 'digest', 'round']);

/** The changed translations that a version's evaluation shows. Its scores stay. */
export async function eraseExamples(database: Database, trail: Trail): Promise<void> {
  const versions = await database
    .selectFrom('versions')
    .select(['number', 'evaluation'])
    .where('direction_id', '=', trail.directionId)
    .where('evaluation', 'is not', null)
    .execute();
  for (const { number, evaluation: json } of versions) {
    const evaluation = JSON.parse(json!) as Evaluation;
    const changes = evaluation.changes.filter(
      ({ source, reference, base, adapted }) =>
        !trail.barred.includes(number) &&
        !trail.testSources.has(source) &&
        ![source, reference, base, adapted].some((text) => trail.search?.isIn(text)),
    );
    if (changes.length === evaluation.changes.length) continue;
    trail.count('examples', evaluation.changes.length - changes.length);
    await database
      .updateTable('versions')
      .set({ evaluation: JSON.stringify({ ...evaluation, changes }) })
      .where((row) => row.and({ direction_id: trail.directionId, number }))
      .execute();
  }
}

export async function eraseImportRecords(database: Database, trail: RecordTrail): Promise<void> {
  for (const { id, request, result } of await database.selectFrom('imports').selectAll().execute()) {
    if ((JSON.parse(request) as { domain: string }).domain !== trail.domain) continue;
    const redacted = { request: redact(request, trail), result: result && redact(result, trail) };
    if (redacted.request === request && redacted.result === result) continue;
    trail.count('importRecords', 1);
    await database.updateTable('imports').set(redacted).where('id', '=', id).execute();
  }
}

/** A refusal may quote the line at which it stopped. */
export async function eraseTaskErrors(database: Database, trail: RecordTrail): Promise<void> {
  const tasks = await database
    .selectFrom('tasks')
    .select(['id', 'error'])
    .where('domain', '=', trail.domain)
    .where('error', 'is not', null)
    .execute();
  for (const { id, error } of tasks) {
    const fault = JSON.parse(error!) as Fault;
    if (fault.message === ERASED || !trail.isQuotedIn(fault.message)) continue;
    trail.count('taskErrors', 1);
    await database
      .updateTable('tasks')
      .set({ error: JSON.stringify({ ...fault, message: ERASED }) })
      .where('id', '=', id)
      .execute();
  }
}

/** Replaces each string that quotes the text, if `isSearched` holds for the field that it is in. */
export function redact(
  json: string,
  trail: RecordTrail,
  isSearched = (key: string) => !CODES.has(key),
): string {
  const walk = (value: unknown, key: string): unknown => {
    if (typeof value === 'string') return isSearched(key) && trail.isQuotedIn(value) ? ERASED : value;
    if (Array.isArray(value)) return value.map((item) => walk(item, key));
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([name, field]) => [name, walk(field, name)]));
  };
  return JSON.stringify(walk(JSON.parse(json), ''));
}

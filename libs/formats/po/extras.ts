import { readDate } from '../dates.js';
import type { Codes } from '../markers.js';
import { readTermStatus } from '../term-statuses.js';
import type { Row } from '../units.js';

/** What a row holds and PO has no place for. It travels as JSON, in an extracted comment. */
export type Extras = Pick<Row, 'sourceCodes' | 'targetCodes' | 'changedAt' | 'status'>;

const PREFIX = '#. attune: ';

export function isExtras(comment: string): boolean {
  return comment.startsWith(`${PREFIX}{`);
}

export function formatExtras({ sourceCodes, targetCodes, changedAt, status }: Extras): string {
  return PREFIX + JSON.stringify({ sourceCodes, targetCodes, changedAt, status });
}

/** Undefined where someone's edit has broken the JSON. */
export function readExtras(comment: string): Extras | undefined {
  let fields: Record<string, unknown>;
  try {
    fields = JSON.parse(comment.slice(PREFIX.length)) as Record<string, unknown>;
  } catch {
    return undefined;
  }
  const text = (value: unknown) => (typeof value === 'string' ? value : '');
  return {
    sourceCodes: codesOf(fields.sourceCodes),
    targetCodes: codesOf(fields.targetCodes),
    changedAt: readDate(text(fields.changedAt)),
    status: readTermStatus(text(fields.status)),
  };
}

function codesOf(value: unknown): Codes | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  return Object.fromEntries(Object.entries(value).filter(([, native]) => typeof native === 'string'));
}

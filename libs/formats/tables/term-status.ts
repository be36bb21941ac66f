import type { TermStatus } from '../../foundation/terms.js';
import { readTermStatus } from '../term-statuses.js';

/** A sheet's status column often tells how far a term has come, where a termbase's tells how to use it. */
const APPROVED = /^(?:approved|accepted|standard|final|ok|valid|validated|confirmed|reviewed|active)$/i;

const UNAPPROVED =
  /^(?:draft|proposed|pending|candidate|provisional|unapproved|(?:in|under|needs|to) review)$/i;

export function isUnapproved(cell: string): boolean {
  return UNAPPROVED.test(cell.trim());
}

export function statusOf(cell: string): TermStatus | undefined {
  return APPROVED.test(cell.trim()) ? 'preferred' : readTermStatus(cell);
}

/** Whether a cell under `Forbidden` or `Do not translate` is ticked. */
export function isTicked(cell: string): boolean {
  return !/^(?:|0|-|n|no|nein|non|ne|false|falsch|faux)$/i.test(cell.trim());
}

import type { Skip } from './units.js';

export const FUZZY: Skip = { reason: 'unfinished', detail: 'it is marked fuzzy' };

export function unfinishedStatus(mark: string): Skip {
  return { reason: 'unfinished', detail: `its status is "${mark.slice(0, 40)}"` };
}

const XLIFF_DRAFT_MARKS = ['needs-review-translation', 'mt-suggestion', 'initial'];
const DRAFT_MARKS = [FUZZY, ...XLIFF_DRAFT_MARKS.map(unfinishedStatus)];

/** Whether a target is skipped only for the mark that an order puts on its drafts. */
export function isDraftMark({ detail }: Skip): boolean {
  return DRAFT_MARKS.some((mark) => mark.detail === detail);
}

// Free of zod, because the command line loads this before it knows its command.
import type { CleaningRule } from '../cleaning/names.js';
import type { Skip } from '../formats/units.js';

/** From the reader, from a cleaning rule, or from what else the direction holds. */
export type DropReason =
  | Skip['reason']
  | CleaningRule
  | 'duplicate'
  | 'alreadyImported'
  | 'heldOut'
  | 'alreadyTrainedOn';

export type DropCounts = Partial<Record<DropReason, number>>;

/** As in `3 duplicate, 1 heldOut`, the commonest first. The names are those that `--keep` takes. */
export function describeDropped(dropped: DropCounts): string {
  return Object.entries(dropped)
    .toSorted(([, first], [, second]) => second - first)
    .map(([reason, count]) => `${count.toLocaleString('en-US')} ${reason}`)
    .join(', ');
}

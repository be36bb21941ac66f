// Free of zod, because the command line loads this before it knows its command.
import type { CleaningRule } from '../cleaning/names.js';
import type { Skip } from '../formats/units.js';

/** From the reader, from a cleaning rule, from what else the direction holds, or from the order that a row claims to be of. */
export type DropReason =
  | Skip['reason']
  | CleaningRule
  | 'duplicate'
  | 'alreadyImported'
  | 'heldOut'
  | 'alreadyTrainedOn'
  | 'unknownOrder'
  | 'cancelledOrder'
  | 'changedSource'
  | 'unchanged';

type DropCounts = Partial<Record<DropReason, number>>;

/** `read` is `kept` plus all of `dropped`. A unit counts once for each direction. */
export interface ImportCounts {
  read: number;
  kept: number;
  dropped: DropCounts;
}

export function sumCounts(all: readonly ImportCounts[]): ImportCounts {
  const total: ImportCounts = { read: 0, kept: 0, dropped: {} };
  for (const { read, kept, dropped } of all) {
    total.read += read;
    total.kept += kept;
    for (const [reason, rows] of Object.entries(dropped) as [DropReason, number][]) {
      total.dropped[reason] = (total.dropped[reason] ?? 0) + rows;
    }
  }
  return total;
}

/** As in `3 duplicate, 1 heldOut`, the commonest first. The names are those that `--keep` takes. */
export function describeDropped(dropped: DropCounts): string {
  return Object.entries(dropped)
    .toSorted(([, first], [, second]) => second - first)
    .map(([reason, count]) => `${count.toLocaleString('en-US')} ${reason}`)
    .join(', ');
}

import { parseOrderRowId } from '../../libs/contracts/orders.js';
import { isDraftMark } from '../../libs/formats/draft-marks.js';
import { withoutMarkers } from '../../libs/formats/markers.js';
import type { FoundRow } from '../../libs/formats/units.js';
import { UNSPACED } from '../../libs/text/words.js';

/** A CAT tool cuts a unit of several sentences into segments. This makes one row again of each unit of an order. */
export async function* rejoinOrderRows(pages: AsyncIterable<FoundRow[]>): AsyncIterable<FoundRow[]> {
  let segments: FoundRow[] = [];
  for await (const page of pages) {
    const rows: FoundRow[] = [];
    for (const row of page) {
      const unit = unitOf(row);
      if (segments[0] && (unit !== unitOf(segments[0]) || row.id === segments[0].id)) {
        rows.push(joined(segments));
        segments = [];
      }
      (unit === undefined ? rows : segments).push(row);
    }
    yield rows;
  }
  if (segments.length > 0) yield [joined(segments)];
}

/** The XLIFF reader calls a unit's segments `unit/1`, `unit/2` and so on. */
function unitOf({ id = '', file, to }: FoundRow): string | undefined {
  const end = id.lastIndexOf('/');
  return end > 0 && parseOrderRowId(id.slice(0, end)) ? `${file} ${to} ${id.slice(0, end)}` : undefined;
}

/** Each segment numbers its inline codes from 1, so they are left out. */
function joined(segments: readonly FoundRow[]): FoundRow {
  const { sourceCodes: _sourceCodes, targetCodes: _targetCodes, ...first } = segments[0]!;
  const sideOf = (side: 'source' | 'target') =>
    segments
      .map((row) => withoutMarkers(row[side], row[`${side}Codes`]).trim())
      .reduce((text, next) => text + (UNSPACED.test(next.slice(0, 1)) ? '' : ' ') + next)
      .trim();
  const skips = segments.flatMap(({ skip }) => skip ?? []);
  // Half a translation must not pass for an edited draft.
  const skip = skips.find((one) => !isDraftMark(one)) ?? skips[0];
  return { ...first, source: sideOf('source'), target: sideOf('target'), skip };
}

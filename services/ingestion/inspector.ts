import { Cleaner, type CleaningRule, type Note } from '../../libs/cleaning/rules.js';
import { shapeOf, type Role } from '../../libs/contracts/roles.js';
import type { FoundRow } from '../../libs/formats/units.js';
import { pairHash, sourceHash } from '../../libs/store/hashes.js';
import type { Verdict } from '../../libs/store/staging-repository.js';

/** A person chose these rows one by one, so only damage drops them, and no opinion on their language or length. */
const CHOSEN_ROLES: readonly Role[] = ['test', 'general-test', 'corrections'];
const DAMAGE: readonly CleaningRule[] = ['empty', 'garbled'];

/** Rows of one file. Each that is not skipped has its languages. */
export interface Batch {
  role: Role;
  keep: readonly CleaningRule[];
  rows: Omit<FoundRow, 'file' | 'line'>[];
  endsFile: boolean;
}

export interface Findings {
  /** One for each row. */
  verdicts: Verdict[];
  /** At the end of a file, by `directionKey`. */
  notes: Map<string, Note[]>;
}

export function directionKey({ from, to }: Pick<FoundRow, 'from' | 'to'>): string {
  return from === undefined || to === undefined ? '' : `${from} ${to}`;
}

/** Judges rows by the rules that suit their role and need neither model nor database, and hashes those that pass. */
export class Inspector {
  /** For the file in hand, by direction. */
  readonly #cleaners = new Map<string, Cleaner>();

  inspect(batch: Batch): Findings {
    const verdicts = batch.rows.map((row) => this.#judge(row, batch));
    if (!batch.endsFile) return { verdicts, notes: new Map() };
    const notes = new Map([...this.#cleaners].map(([key, cleaner]) => [key, cleaner.notes()]));
    this.#cleaners.clear();
    return { verdicts, notes };
  }

  #judge(row: Batch['rows'][number], { role, keep }: Batch): Verdict {
    // The database cannot hold NUL. The reader lets none into a text, but its message may quote one.
    if (row.skip) return { reason: row.skip.reason, detail: row.skip.detail.replaceAll('\0', '␀') };
    const key = directionKey(row);
    let cleaner = this.#cleaners.get(key);
    if (!cleaner) {
      cleaner = new Cleaner({ from: row.from!, to: row.to!, shape: shapeOf(role), keep });
      this.#cleaners.set(key, cleaner);
    }
    const drop = cleaner.check(row);
    if (drop && (DAMAGE.includes(drop.reason) || !CHOSEN_ROLES.includes(role))) return drop;
    // Target text has no source, and is compared by its own words.
    return { sourceHash: sourceHash(row.source || row.target), pairHash: pairHash(row) };
  }
}

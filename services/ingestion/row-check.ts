import { Cleaner, type CleaningRule, type Note } from '../../libs/cleaning/rules.js';
import type { DropReason } from '../../libs/contracts/drop-reasons.js';
import { isTermRole, shapeOf, type Role } from '../../libs/contracts/roles.js';
import { withoutMarkers } from '../../libs/formats/markers.js';
import type { FoundRow, Row } from '../../libs/formats/units.js';
import type { Languages } from '../../libs/foundation/pairs.js';

/** A person chose these rows one by one, so only damage drops them, and no opinion on their language or length. */
const CHOSEN_ROLES: readonly Role[] = ['test', 'general-test', 'corrections'];
const DAMAGE: readonly CleaningRule[] = ['empty', 'garbled'];

export interface CheckedRow {
  /** As it is to be stored. */
  row: Row;
  drop: { reason: DropReason; detail: string } | undefined;
}

export function isCheckedByModel(role: Role, keep: readonly CleaningRule[]): boolean {
  return (role === 'pairs' || role === 'general') && !keep.includes('misaligned');
}

/** Judges the rows that one file gives to one direction, by the rules that suit their role. */
export class RowCheck {
  readonly #cleaner: Cleaner | undefined;
  readonly #isChosen: boolean;

  /** Without `languages`, for the units that the reader skipped before it knew theirs. */
  constructor(
    private readonly role: Role,
    languages: Languages | undefined,
    keep: readonly CleaningRule[],
  ) {
    this.#cleaner = languages && new Cleaner({ ...languages, shape: shapeOf(role), keep });
    this.#isChosen = CHOSEN_ROLES.includes(role);
  }

  check(found: FoundRow): CheckedRow {
    const drop = found.skip ?? this.#judge(found);
    // The database cannot hold NUL. The reader lets none into a text, but a message may quote one.
    if (drop) return { row: found, drop: { reason: drop.reason, detail: drop.detail.replaceAll('\0', '␀') } };
    return { row: isTermRole(this.role) ? this.#asTerm(found) : found, drop };
  }

  notes(): Note[] {
    return this.#cleaner?.notes() ?? [];
  }

  #judge(found: FoundRow): CheckedRow['drop'] {
    const drop = this.#cleaner?.check(found);
    return drop && this.#isChosen && !DAMAGE.includes(drop.reason) ? undefined : drop;
  }

  /** A term is matched by its words, so inline codes and stray spaces are no part of it. */
  #asTerm({ sourceCodes, targetCodes, id, note, ...row }: FoundRow): Row {
    const status = this.role === 'do-not-translate' ? 'keep' : (row.status ?? 'preferred');
    const source = tidy(withoutMarkers(row.source, sourceCodes));
    return {
      source,
      target: status === 'keep' ? source : tidy(withoutMarkers(row.target, targetCodes)),
      status,
      id,
      note,
    };
  }
}

function tidy(text: string): string {
  return text.replaceAll(/\s+/g, ' ').trim();
}

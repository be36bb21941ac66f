import type { ImportFile, ImportRequest } from '../../libs/contracts/corpora.js';
import type { DropReason } from '../../libs/contracts/import-counts.js';
import { shapeOf } from '../../libs/contracts/roles.js';
import { formatNamed, formatOfName } from '../../libs/formats/catalogue.js';
import { isDraftMark } from '../../libs/formats/draft-marks.js';
import type { Codes } from '../../libs/formats/markers.js';
import { unguard } from '../../libs/formats/tables/formula-guard.js';
import type { FoundRow } from '../../libs/formats/units.js';
import { groupBy } from '../../libs/foundation/group-by.js';
import { primaryLanguage } from '../../libs/foundation/pairs.js';
import { draftChecksum, pairHash } from '../../libs/store/hashes.js';
import type { StagedRow, StagingRepository, Verdict } from '../../libs/store/staging-repository.js';
import { wordingOf } from '../../libs/text/wording.js';
import { misplaced, type Match, type Mismatch, type OrderBook } from './order-book.js';

/** A translation that these rules drop is the translator's work all the same. Any other finds that there is none. */
const PAID_FOR: readonly DropReason[] = ['length', 'lengthRatio'];
/** More unchanged rows than this, one after another, are taken for a stretch that nobody has read. */
const LONGEST_ACCEPTED_RUN = 5;
/** Up to three words, the longer ones with a capital, and no sentence: `Acme Pump 3000`. */
const NAME = /^(?:(?:[\p{Lu}\d]\S*|\S{1,3})(?<![.?!:])(?: |$)){1,3}$/u;
/** One word of code: `<date>_day_epoch`. */
const IDENTIFIER = /^(?=.*_)\S+$/;
const FORMATS_WITH_STATUS = /xliff|^po$/;

/** A staged row that is a row of an order. */
export interface Claim extends Match, Pick<StagedRow, 'position' | 'lot' | 'part' | 'row'> {
  /** `unchanged`: its target is the draft or the source, and nothing says whether that is meant. */
  kind: 'translated' | 'unchanged' | 'refused';
}

type Finding = (Match & { isUnchanged: boolean }) | Mismatch;

/** Finds the rows of orders among those that an import reads, and judges which of them hold a translation. */
export class Returns {
  readonly claims: Claim[] = [];
  /** Rows that have been recognised, and are on their way to being staged. */
  readonly #findings = new Map<FoundRow, Finding>();
  readonly #rowsOfPart = new Map<number, number>();

  constructor(
    private readonly book: OrderBook,
    private readonly request: Pick<ImportRequest, 'keep' | 'acceptUnchanged'>,
  ) {}

  /** Returns the row as it is to be inspected and stored. */
  recognise(row: FoundRow, { role, format }: ImportFile): FoundRow {
    const found = shapeOf(role) === 'pairs' ? this.book.find(row) : undefined;
    if (!found) return row;
    if ('reason' in found) return this.#note(row, found);
    if (role !== 'pairs') return found.hasId ? this.#note(row, misplaced(found.order)) : row;

    const formatName = (format === undefined ? formatOfName(row.file) : formatNamed(format))?.name ?? '';
    const restored = restore(row, found, formatName);
    const { draftChecksum: drafted, source } = found.ordered;
    const isDraft = drafted === draftChecksum(restored.target);
    // Edited in a tool that leaves statuses alone.
    if (drafted !== null && !isDraft && row.skip && isDraftMark(row.skip)) delete restored.skip;
    const mayBeCopied =
      this.request.keep.includes('untranslated') ||
      primaryLanguage(found.order.from) === primaryLanguage(found.order.to);
    const isUnchanged = isDraft
      ? !FORMATS_WITH_STATUS.test(formatName)
      : !mayBeCopied && wordingOf(restored.target) === wordingOf(source);
    return this.#note(restored, { ...found, isUnchanged });
  }

  /** Returns the row with its last verdict. */
  admit(staged: StagedRow): StagedRow {
    const { row, part, position, lot } = staged;
    this.#rowsOfPart.set(part, (this.#rowsOfPart.get(part) ?? 0) + 1);
    const finding = this.#findings.get(row);
    if (!finding) return staged;
    this.#findings.delete(row);
    if ('reason' in finding) return { ...staged, verdict: finding };

    const { isUnchanged, ...match } = finding;
    const verdict = reviewed(staged, match);
    const isRefused = 'reason' in verdict && !PAID_FOR.includes(verdict.reason);
    const kind = isRefused ? 'refused' : isUnchanged ? 'unchanged' : 'translated';
    this.claims.push({ ...match, position, lot, part, row, kind });
    if ('reason' in verdict) return { ...staged, verdict };
    // An export with the order's ids could be imported nowhere else, and its notes only quote the pool.
    return { ...staged, verdict, row: match.hasId ? { ...row, id: undefined, note: undefined } : row };
  }

  /** Once all is read: refuses the unchanged rows that show no sign of having been worked on. */
  async dropUnread(staging: StagingRepository): Promise<void> {
    if (this.request.acceptUnchanged) return;
    const detail = 'It is unchanged, and so are the rows around it.';
    for (const claims of groupBy(this.claims, ({ part, order }) => `${part} ${order.id}`).values()) {
      const runs: Claim[][] = [[]];
      for (const claim of claims) {
        const { kind, order, ordered } = claim;
        if (kind === 'unchanged') runs.at(-1)!.push(claim);
        // Test rows have no drafts, and may be done first.
        else if (kind === 'translated' && (ordered.draftChecksum !== null || !this.book.hasDrafts(order.id)))
          runs.push([]);
      }
      const unread = runs.filter((run) => runs.length === 1 || run.length > LONGEST_ACCEPTED_RUN).flat();
      for (const claim of unread) claim.kind = 'refused';
      const rows = unread.map(({ position }) => ({ position, detail }));
      await staging.lot(claims[0]!.lot, 'pairs').dropAt('unchanged', rows);
    }
  }

  /** The parts that are mostly rows of orders, as against a memory that happens to hold some. */
  orderFiles(): Set<number> {
    const parts = [...groupBy(this.claims, ({ part }) => part)];
    return new Set(
      parts.filter(([part, claims]) => 2 * claims.length > this.#rowsOfPart.get(part)!).map(([part]) => part),
    );
  }

  #note(row: FoundRow, finding: Finding): FoundRow {
    this.#findings.set(row, finding);
    return row;
  }
}

/** Puts back what the order knows and its file could not hold: the languages, and the codes behind markers. */
function restore(row: FoundRow, { order, ordered }: Match, format: string): FoundRow {
  const restored = { ...row, from: row.from ?? order.from, to: row.to ?? order.to };
  for (const side of ['source', 'target'] as const) {
    // The reader leaves the guard on in TSV, where it is seldom one.
    if (format === 'tsv') restored[side] = unguard(row[side]);
    restored[`${side}Codes`] ??= codesIn(row[side], ordered.codes);
  }
  return restored;
}

function codesIn(text: string, codes: Codes = {}): Codes | undefined {
  const used = Object.entries(codes).filter(([marker]) => text.includes(marker));
  return used.length > 0 ? Object.fromEntries(used) : undefined;
}

/** A name or an identifier may rightly stay as it is. */
function reviewed({ row, verdict }: StagedRow, { ordered }: Match): Verdict {
  const isCopy = 'reason' in verdict && verdict.reason === 'untranslated';
  return isCopy && [NAME, IDENTIFIER].some((pattern) => pattern.test(row.source.trim()))
    ? { sourceHash: ordered.sourceHash, pairHash: pairHash(row) }
    : verdict;
}

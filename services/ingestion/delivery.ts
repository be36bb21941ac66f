import type { OrderDelivery } from '../../libs/contracts/corpora.js';
import type { DropReason } from '../../libs/contracts/import-counts.js';
import type { OrderSplit } from '../../libs/contracts/orders.js';
import { groupBy } from '../../libs/foundation/group-by.js';
import type { OrderedRow, PostEdit, StoredPair } from '../../libs/store/delivery-repository.js';
import type { StagedSegments } from '../../libs/store/staging-segments.js';
import type { Store } from '../../libs/store/store.js';
import { measurePostEditing } from '../../libs/text/post-editing.js';
import { wordingOf } from '../../libs/text/wording.js';
import { misplaced } from './order-book.js';
import type { Claim, Returns } from './returns.js';

const SPLITS: readonly OrderSplit[] = ['pairs', 'validation', 'test'];

/** A claim, with its order's row as it stands under the lock, and what cleaning has made of it. */
type Candidate = Claim & { dropped: DropReason | null; pairHash: string };

/** The one translation that an import takes for a row of an order. */
interface Taken extends Candidate {
  /** Otherwise it corrects an earlier delivery. */
  isNew: boolean;
  split: OrderSplit;
  postEdit: PostEdit | null;
}

/**
 * Takes back the rows of orders in one direction's staged pairs: it gives each its set, and books the words of those
 * that are still on order. It goes by the state under the direction's lock, so no row is booked twice.
 */
export class Delivery {
  readonly #claims: Claim[];
  readonly #drops: { reason: DropReason; position: number; detail: string }[] = [];
  readonly #replaced: number[] = [];
  readonly #taken: Taken[] = [];

  constructor(
    private readonly transaction: Store,
    private readonly directionId: string,
    private readonly returns: Returns,
    /** Whether each part of the staged pairs has been imported before, by its number. */
    private readonly isRepeated: ReadonlyMap<number, boolean>,
  ) {
    this.#claims = returns.claims.filter(({ part }) => isRepeated.has(part));
  }

  /** Call it once the rows that were imported before are dropped, and before any is held out. */
  async take(staged: StagedSegments): Promise<void> {
    if (this.#claims.length === 0) return;
    const { deliveries, withholding } = this.transaction;
    const candidates = await this.#candidates();
    const hashes = [...new Set(candidates.map(({ ordered }) => ordered.sourceHash))];
    const stored = groupBy(await deliveries.storedPairs(this.directionId, hashes), (pair) => pair.sourceHash);
    for (const rivals of groupBy(candidates, ({ ordered }) => ordered).values()) {
      const best = this.#choose(rivals);
      const nearCopies = stored.get(best.ordered.sourceHash) ?? [];
      if (best.ordered.state === 'ordered') this.#deliver(best, nearCopies);
      else this.#correct(best, nearCopies);
    }
    await this.#settleSplits();

    for (const [reason, rows] of groupBy(this.#drops, (drop) => drop.reason))
      await staged.dropAt(reason, rows);
    await withholding.replace(this.directionId, this.#replaced);
    for (const split of SPLITS) {
      const rows = this.#taken.filter((row) => row.split === split && row.dropped === null);
      await deliveries.direct(
        rows.map(({ position }) => position),
        split,
      );
    }
    const heldOut = this.#taken.filter(({ split, dropped }) => split !== 'pairs' && dropped === null);
    await withholding.leavePool(
      this.directionId,
      heldOut.map(({ ordered }) => ordered.position),
    );
    for (const { ordered, split, postEdit } of this.#taken)
      await deliveries.markDelivered({ ...ordered, split }, postEdit);
  }

  /** Call it once every staged row has its fate. */
  async book(): Promise<OrderDelivery[]> {
    const { deliveries, ledger } = this.transaction;
    const fates = await deliveries.stagedFates(this.#taken.map(({ position }) => position));
    const taken = groupBy(this.#taken, ({ order }) => order.id);
    const orderFiles = this.returns.orderFiles();
    const results: OrderDelivery[] = [];
    const own = this.#claims.filter(({ order }) => order.directionId === this.directionId);
    for (const [orderId, claims] of groupBy(own, ({ order }) => order.id)) {
      const rows = taken.get(orderId) ?? [];
      if (rows.length === 0 && !claims.some(({ hasId, part }) => hasId || orderFiles.has(part))) continue;
      const bought = rows.filter(({ isNew }) => isNew);
      for (const [isDrafted, some] of groupBy(bought, ({ ordered }) => ordered.draftChecksum !== null)) {
        const activity = isDrafted ? 'post-editing' : 'translation';
        await ledger.bookWords({ directionId: this.directionId, orderId, activity, ...priceOf(some) });
      }
      results.push({
        id: orderId,
        delivered: bought.length,
        ...priceOf(bought),
        corrected: rows.length - bought.length,
        unused: bought.filter(({ position }) => !isStorable(fates.get(position)!.dropped)).length,
        movedToTraining: rows.filter(({ split, ordered }) => split === 'pairs' && ordered.split !== split)
          .length,
        outstanding: await deliveries.closeIfBack(orderId),
        postEdit: postEditOf(rows),
      });
    }
    return results;
  }

  async #candidates(): Promise<Candidate[]> {
    const { deliveries } = this.transaction;
    const claims = this.#claims.filter(({ kind }) => kind !== 'refused');
    const fates = await deliveries.stagedFates(claims.map(({ position }) => position));
    const orderFiles = this.returns.orderFiles();
    const candidates: Candidate[] = [];
    for (const [order, some] of groupBy(claims, (claim) => claim.order)) {
      const rows = new Map((await deliveries.rows(order.id)).map((row) => [row.number, row]));
      for (const claim of some) {
        const { position, hasId, part } = claim;
        const ordered = rows.get(claim.ordered.number);
        // A row with no id that is not taken back is a pair like any other.
        if (order.directionId !== this.directionId) {
          if (hasId) this.#drops.push({ position, ...misplaced(order) });
        } else if (!ordered || ordered.state === 'cancelled') {
          const detail = `Order ${order.id} was cancelled before this row came back.`;
          if (hasId) this.#drops.push({ reason: 'cancelledOrder', position, detail });
        } else if (hasId || orderFiles.has(part)) {
          // The ledger cannot be undone, so a memory that happens to hold an ordered source delivers nothing.
          candidates.push({ ...claim, ordered, ...fates.get(position)! });
        }
      }
    }
    return candidates;
  }

  /** Of the translations that an import has for one row: the last, unless an earlier one is more surely meant. */
  #choose(rivals: readonly Candidate[]): Candidate {
    const rank = ({ kind, dropped }: Candidate) =>
      2 * Number(kind === 'translated') + Number(isStorable(dropped));
    const best = rivals.reduce((first, second) => (rank(second) >= rank(first) ? second : first));
    for (const { position, part } of rivals.filter((rival) => rival !== best)) {
      const detail = `Line ${best.row.line}${part === best.part ? '' : ' of another file'} is the same row of the order.`;
      this.#drops.push({ reason: 'duplicate', position, detail });
    }
    return best;
  }

  /** Where a memory has brought the same pair before, it was set aside, and the row to be held out takes its place. */
  #deliver(candidate: Candidate, nearCopies: readonly StoredPair[]): void {
    const { dropped, ordered, pairHash } = candidate;
    if (dropped !== 'alreadyImported' || ordered.split === 'pairs') return this.#accept(candidate, true);
    for (const pair of nearCopies) if (pair.pairHash === pairHash) this.#replaced.push(pair.position);
    this.#accept({ ...candidate, dropped: null }, true);
  }

  #correct(candidate: Candidate, nearCopies: readonly StoredPair[]): void {
    const { position, part, kind, dropped, pairHash, ordered } = candidate;
    if (!isStorable(dropped)) return;
    if (kind === 'unchanged') {
      const detail = 'It is unchanged, and a translation has come back already.';
      return void this.#drops.push({ reason: 'unchanged', position, detail });
    }
    const current = nearCopies.filter(
      ({ source, isReplaced }) => !isReplaced && wordingOf(source) === wordingOf(ordered.source),
    );
    if (current.some((pair) => pair.pairHash === pairHash)) return;
    // An old file must not undo a correction, but a new one may go back to the earlier wording.
    if (dropped === 'alreadyImported' && this.isRepeated.get(part)) return;
    this.#replaced.push(...current.map((pair) => pair.position));
    this.#accept({ ...candidate, dropped: null }, false);
  }

  #accept(candidate: Candidate, isNew: boolean): void {
    const { ordered, row } = candidate;
    const postEdit = ordered.draft === null ? null : measurePostEditing(ordered.draft, row.target);
    this.#taken.push({ ...candidate, isNew, split: ordered.split, postEdit });
  }

  /** A row goes to the set that it was ordered for, unless it is to be held out and a version has learned a near-copy. */
  async #settleSplits(): Promise<void> {
    const { segments } = this.transaction;
    // What a version was validated on counts as learned too.
    const heldOut = this.#taken.filter(
      ({ split, isNew }) => split === 'test' || (split !== 'pairs' && isNew),
    );
    const rowsOf = (some: readonly Taken[]) => some.map(({ row }) => row);
    const unseen = new Set(await segments.withoutLearned(this.directionId, rowsOf(heldOut)));
    for (const taken of heldOut) if (!unseen.has(taken.row)) taken.split = 'pairs';
  }
}

function isStorable(dropped: DropReason | null): boolean {
  return dropped === null || dropped === 'alreadyImported';
}

function priceOf(rows: readonly { ordered: OrderedRow }[]): { words: number; micros: number } {
  return {
    words: rows.reduce((sum, { ordered }) => sum + ordered.words, 0),
    micros: rows.reduce((sum, { ordered }) => sum + ordered.micros, 0),
  };
}

function postEditOf(rows: readonly Taken[]): OrderDelivery['postEdit'] {
  const measured = rows.flatMap(({ postEdit }) => postEdit ?? []);
  if (measured.length === 0) return null;
  const edits = measured.reduce((sum, one) => sum + one.edits, 0);
  const words = measured.reduce((sum, one) => sum + one.words, 0);
  const unchanged = measured.filter((one) => one.edits === 0).length;
  return { segments: measured.length, unchanged, edits, words, rate: edits / Math.max(1, words) };
}

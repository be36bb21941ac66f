import type { DirectionImport, FileImport, OrderDelivery } from '../../libs/contracts/corpora.js';
import { sumCounts } from '../../libs/contracts/import-counts.js';
import type { Role } from '../../libs/contracts/roles.js';
import { directionView, type Direction } from '../../libs/store/direction-repository.js';
import type { StoredPart } from '../../libs/store/staging-lot.js';
import { feedsMemory, type StagedSegments } from '../../libs/store/staging-segments.js';
import { StagedTerms } from '../../libs/store/staging-terms.js';
import type { Store } from '../../libs/store/store.js';
import { byFile, countsOf } from './counts.js';
import { Delivery } from './delivery.js';
import type { IntakeLot, Part } from './intake.js';
import type { Returns } from './returns.js';
import { pickHeldOut, splitQuotas, type SplitInput } from './split.js';

/** Tests go first, so that the rest of the same import is checked against them. */
const ROLE_ORDER: readonly Role[] = [
  'test',
  'general-test',
  'pairs',
  'corrections',
  'general',
  'pool',
  'target-text',
  'glossary',
  'do-not-translate',
];
/** Groups offered for each held-out segment, since some will be too large for the room that is left. */
const GROUPS_PER_SEGMENT = 2;

export interface ImportStamp {
  importId: string;
  /** The date of the rows that have none of their own. */
  importedAt: string;
  /** The highest position that the import has given to a row. Retired terms take the next ones. */
  lastPosition: number;
}

type FiledPart = Part & StoredPart & { isRepeated: boolean };

/** Turns the staged lots of one direction, which the transaction has locked, into its segments and terms. */
export class Publication {
  #withheld = 0;
  #retired = 0;
  #changesKnowledge = false;
  #orders: OrderDelivery[] = [];

  constructor(
    private readonly transaction: Store,
    private readonly direction: Direction,
    private readonly lots: readonly IntakeLot[],
    private readonly stamp: ImportStamp,
    private readonly returns: Returns,
  ) {}

  async run(): Promise<Omit<DirectionImport, 'round'>> {
    const { directions, segments, corpora, withholding } = this.transaction;
    const { id } = this.direction;
    const files = new Map<number, FileImport>();
    for (const lot of this.lots.toSorted((a, b) => ROLE_ORDER.indexOf(a.role) - ROLE_ORDER.indexOf(b.role))) {
      for (const [part, counts] of await this.#publish(lot)) files.set(part, counts);
    }
    if (this.lots.some(({ role }) => feedsMemory(role))) await withholding.settleCorrected(id);
    if (this.#changesKnowledge) await directions.raiseRevision(id);
    return {
      ...directionView(this.direction),
      ...sumCounts([...files.values()]),
      files: byFile([...files].sort(([first], [second]) => first - second).map(([, counts]) => counts)),
      withheld: this.#withheld,
      retired: this.#retired,
      orders: this.#orders,
      totals: {
        ...(await segments.totals(id)),
        glossary: await corpora.count(id, 'glossary'),
        'do-not-translate': await corpora.count(id, 'do-not-translate'),
      },
    };
  }

  /** Returns the counts of each part, by its number. */
  async #publish(lot: IntakeLot): Promise<Map<number, FileImport>> {
    const { role } = lot;
    const { importId } = this.stamp;
    const directionId = this.direction.id;
    const staged = this.transaction.staging.boundFor({ number: lot.number, role, directionId });
    const parts = await this.#file(lot);
    await staged.dropImported();
    if (staged instanceof StagedTerms) await this.#storeTerms(staged, parts);
    else await this.#storeSegments(staged, role, parts);

    const tallies = new Map(parts.map(({ number }) => [number, countsOf([])]));
    for (const tally of await staged.tally()) {
      tallies.set(tally.part, sumCounts([tallies.get(tally.part)!, countsOf([tally])]));
    }
    if (parts.some(({ number, isRepeated }) => !isRepeated && tallies.get(number)!.dropped.alreadyImported)) {
      await this.transaction.corpora.clearAlreadyImported(directionId, role);
    }
    const files = new Map<number, FileImport>();
    for (const part of parts) {
      const counts = tallies.get(part.number)!;
      // Listing what a repeated file brought the first time would store all of it twice.
      const except = part.isRepeated ? 'alreadyImported' : undefined;
      if (counts.kept < counts.read) await staged.storeDropped(part, { directionId, importId, except });
      const reachedMemory = feedsMemory(role) && counts.kept + (counts.dropped.heldOut ?? 0) > 0;
      this.#changesKnowledge ||= reachedMemory || (staged instanceof StagedTerms && counts.kept > 0);
      files.set(part.number, { name: part.file, role, ...counts, notes: part.notes });
    }
    return files;
  }

  /** Gives each part its corpus. */
  async #file({ role, parts }: IntakeLot): Promise<FiledPart[]> {
    const { corpora } = this.transaction;
    const opened = new Map<string, { id: string; isNew: boolean }>();
    for (const { corpus } of parts) {
      if (opened.has(corpus.digest)) continue;
      const { id, isNew } = await corpora.open({ directionId: this.direction.id, role, ...corpus });
      opened.set(corpus.digest, { id, isNew });
      // A held-out pair is stored for the memory, so this import will not list it again.
      if (!isNew) await corpora.clearDropped(id, feedsMemory(role) ? ['retired', 'heldOut'] : ['retired']);
    }
    return parts.map((part) => {
      const { id, isNew } = opened.get(part.corpus.digest)!;
      return { ...part, corpusId: id, isRepeated: !isNew };
    });
  }

  async #storeTerms(staged: StagedTerms, parts: readonly FiledPart[]): Promise<void> {
    const retired = await staged.retireReplaced({
      importId: this.stamp.importId,
      offset: this.stamp.lastPosition,
      isRepeated: parts.every(({ isRepeated }) => isRepeated),
    });
    this.stamp.lastPosition += retired;
    this.#retired += retired;
    this.#changesKnowledge ||= retired > 0;
    for (const part of parts) await staged.store(part);
  }

  async #storeSegments(staged: StagedSegments, role: Role, parts: readonly FiledPart[]): Promise<void> {
    const isTest = role === 'test' || role === 'general-test';
    if (role === 'pairs') await this.#dividePairs(staged, parts);
    else await (isTest ? staged.dropLearned() : staged.dropHeldOut());
    if (isTest || role === 'pairs') this.#withheld += await staged.withholdNearCopies();
    if (role === 'test' && (await staged.removeFromMemory()) > 0) this.#changesKnowledge = true;

    const { importedAt } = this.stamp;
    const before = parts[0]!.first - 1;
    const last = parts.reduce((highest, part) => Math.max(highest, part.last), 0);
    const offset =
      (await this.transaction.segments.reservePositions(this.direction.id, last - before)) - before;
    for (const part of parts) {
      const isRenewed =
        feedsMemory(role) && !part.isRepeated && (await staged.renewDates(part, importedAt)) > 0;
      this.#changesKnowledge ||= isRenewed;
      await staged.store(part, offset, importedAt);
    }
  }

  /** The rows of orders go to the sets that they were ordered for, and a share of the others is held out. */
  async #dividePairs(staged: StagedSegments, parts: readonly FiledPart[]): Promise<void> {
    const repeats = new Map(parts.map(({ number, isRepeated }) => [number, isRepeated]));
    const delivery = new Delivery(this.transaction, this.direction.id, this.returns, repeats);
    await delivery.take(staged);
    await staged.dropHeldOut();
    this.#orders = await delivery.book();
    await this.#holdOut(staged);
  }

  async #holdOut(staged: StagedSegments): Promise<void> {
    const { segments } = this.transaction;
    const { id } = this.direction;
    const { free: added = 0, ...delivered } = await staged.countBySet();
    if (added === 0) return;
    const held = await segments.totals(id);
    for (const set of ['pairs', 'validation', 'test'] as const) held[set] += delivered[set] ?? 0;
    const bringsTest = this.lots.some(({ role, usable }) => role === 'test' && usable > 0);
    const hasTest = await segments.hasCorpus(id, 'test');
    const ownTest: SplitInput['ownTest'] = bringsTest ? 'now' : hasTest ? 'earlier' : 'none';
    const quotas = splitQuotas({ added, held, ownTest });
    const room = quotas.test + quotas.validation;
    if (room === 0) return;
    const { test, validation } = pickHeldOut(await staged.freshGroups(GROUPS_PER_SEGMENT * room), quotas);
    await staged.holdOut(test, 'test');
    await staged.holdOut(validation, 'validation');
  }
}

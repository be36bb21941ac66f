import type { RowPlace } from '../contracts/erasures.js';
import type { Direction } from './direction-repository.js';
import type { TextSearch } from './erasure-search.js';
import { HELD_OUT_SPLITS, MEMORY_RANK, TEST_SPLITS } from './segment-repository.js';
import type { Split, Tables } from './tables.js';
import type { Training } from './training-repository.js';
import type { Version } from './version-repository.js';

/** Whole corpora of one direction, or every row that holds a text. */
export interface Wanted {
  corpora: readonly { id: string; name: string }[];
  search?: TextSearch;
}

/** A corpus of line-aligned files is named after all of them. */
export function fileNames(corpusName: string): string[] {
  return corpusName.split(' + ');
}

type ErasedSegment = Omit<Tables['segments'], 'direction_id' | 'corpus_id' | 'pair_hash' | 'changed_at'>;

const LEARNED_SPLITS: readonly Split[] = ['pairs', 'validation', 'general'];

/** What an erasure looks for in one direction, and what follows from the rows that it has erased so far. */
export class Trail {
  readonly directionId: string;
  readonly domain: string;
  readonly corpusIds: string[];
  readonly search: TextSearch | undefined;
  readonly counts: Partial<Record<RowPlace, number>> = {};
  readonly segmentsBySplit: Record<string, number> = {};
  /** The erased sources that may have been tested on, and so translated. */
  readonly testSources = new Set<string>();
  /** The source hashes of the erased corrections and held-out rows, for which other segments may be set aside. */
  readonly vacatedHashes = new Set<string>();
  /** The targets of those that were held out. */
  readonly vacatedTargets = new Set<string>();
  readonly #names: string[];
  /** A version learned the erased text if it was trained up to this position or beyond. */
  #firstLearned = Infinity;
  /** The same for a training under way, which has not yet recorded what it was given. */
  #firstLearnable = Infinity;

  /** `shippedHashes` are those of the sources of the shipped general text, which any version may have replayed. */
  constructor(
    { id, domain }: Direction,
    { corpora, search }: Wanted,
    private readonly versions: readonly Version[],
    readonly shippedHashes: ReadonlySet<string>,
  ) {
    this.directionId = id;
    this.domain = domain;
    this.corpusIds = corpora.map((corpus) => corpus.id);
    this.#names = corpora.flatMap(({ name }) => fileNames(name));
    this.search = search;
  }

  get isEmpty(): boolean {
    return Object.values(this.counts).every((count) => count === 0);
  }

  /** The versions, clean until now, that learned the erased text or descend from one that did. */
  get barred(): number[] {
    const barred: number[] = [];
    for (const { number, lastPosition, provenance, barredBy } of this.versions) {
      const hasLearned = lastPosition >= this.#firstLearned || barred.includes(provenance.parent);
      if (hasLearned && barredBy === null) barred.push(number);
    }
    return barred;
  }

  count(place: RowPlace, rows: number): void {
    this.counts[place] = (this.counts[place] ?? 0) + rows;
  }

  /** A withheld segment may have been trained or tested on before it was set aside. */
  addSegment(segment: ErasedSegment, isSourceLearned: boolean): void {
    const { position, source, target, split, source_hash, memory_rank } = segment;
    const isHeldOut = HELD_OUT_SPLITS.includes(split);
    if (isHeldOut) this.vacatedTargets.add(target);
    if (isHeldOut || memory_rank === MEMORY_RANK.correction) this.vacatedHashes.add(source_hash);
    this.segmentsBySplit[split] = (this.segmentsBySplit[split] ?? 0) + 1;
    const isWithheld = split === 'withheld';
    if (isWithheld || TEST_SPLITS.includes(split)) this.testSources.add(source);
    if (!isWithheld && !LEARNED_SPLITS.includes(split)) return;
    this.#firstLearnable = Math.min(this.#firstLearnable, position);
    if (!isWithheld || isSourceLearned) this.#firstLearned = Math.min(this.#firstLearned, position);
  }

  addOrderRows(rows: readonly Pick<Tables['order_rows'], 'source_hash' | 'split'>[]): void {
    this.count('orderRows', rows.length);
    for (const { source_hash, split } of rows) if (split !== 'pairs') this.vacatedHashes.add(source_hash);
  }

  /** Whether an unfinished training has the erased text, or builds on a version that had. */
  taints({ version, lastPosition, parentVersion }: Training): boolean {
    if (version !== null) return this.barred.includes(version);
    return lastPosition >= this.#firstLearnable || this.barred.includes(parentVersion);
  }

  /** Whether a message or a record holds the text, or names one of the corpora. */
  isQuotedIn(text: string): boolean {
    return this.search?.isIn(text) ?? this.#names.some((name) => text.includes(name));
  }
}

import { hash } from 'node:crypto';
import { Cleaner, type CleaningRule } from '../cleaning/rules.js';
import type { DropReason, ImportCounts } from '../contracts/import-counts.js';
import type { FoundRow } from '../formats/units.js';
import { InputError } from '../foundation/errors.js';
import type { Languages, Pair } from '../foundation/pairs.js';
import { splitKey, visibleText } from '../text/keys.js';

/** A pair with its place in a fixed random order, which it shares with its near-copies. */
export interface RankedPair extends Pair {
  rank: string;
}

export function rankOf(source: string): string {
  return hash('sha256', splitKey(source)).slice(0, 20);
}

/**
 * Cleans rows, and keeps one pair for each source. Of more than `most` it keeps the first in a random order that
 * follows from the text alone, so neither the order of the rows nor the size of the file decides the sample.
 */
export class StudyCorpus {
  readonly counts: ImportCounts = { read: 0, kept: 0, dropped: {} };
  /** By visible source. */
  #pairs = new Map<string, RankedPair>();
  #highestRank: string | undefined;
  #file: { name: string; cleaner: Cleaner } | undefined;

  constructor(private readonly options: Languages & { keep: readonly CleaningRule[]; most: number }) {}

  add(rows: readonly FoundRow[]): void {
    for (const row of rows) {
      const reason = this.#admit(row);
      this.counts.read++;
      if (reason) this.counts.dropped[reason] = (this.counts.dropped[reason] ?? 0) + 1;
      else this.counts.kept++;
    }
    if (this.#pairs.size < 2 * this.options.most) return;
    const kept = this.#sample();
    this.#pairs = new Map(kept);
    this.#highestRank = kept.at(-1)![1].rank;
  }

  /** In the order of their ranks. */
  finish(): RankedPair[] {
    this.#endFile();
    return this.#sample().map(([, pair]) => pair);
  }

  #admit(row: FoundRow): DropReason | undefined {
    if (row.skip) return row.skip.reason;
    const drop = this.#cleanerOf(row.file).check(row);
    if (drop) return drop.reason;
    const { source, target } = row;
    const [text, rank] = [visibleText(source), rankOf(source)];
    if (this.#pairs.has(text)) return 'duplicate';
    if (this.#highestRank === undefined || rank <= this.#highestRank)
      this.#pairs.set(text, { source, target, rank });
    return undefined;
  }

  #cleanerOf(name: string): Cleaner {
    if (this.#file?.name === name) return this.#file.cleaner;
    this.#endFile();
    this.#file = { name, cleaner: new Cleaner({ ...this.options, shape: 'pairs' }) };
    return this.#file.cleaner;
  }

  #endFile(): void {
    const fatal = this.#file?.cleaner.notes().find(({ isFatal }) => isFatal);
    if (fatal) throw new InputError(`${this.#file!.name} cannot be studied. ${fatal.message}`);
  }

  #sample(): [string, RankedPair][] {
    return [...this.#pairs]
      .map((entry) => ({ entry, place: entry[1].rank + hash('sha256', entry[0]) }))
      .sort((first, second) => (first.place < second.place ? -1 : 1))
      .slice(0, this.options.most)
      .map(({ entry }) => entry);
  }
}

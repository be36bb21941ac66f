import type { DirectionReport, ReportedVersion, Spending } from '../../libs/contracts/reports.js';
import { scoreOnSameSegments } from '../../libs/report/same-segments.js';
import type { Direction } from '../../libs/store/direction-repository.js';
import type { LedgerEntry } from '../../libs/store/spending-repository.js';
import type { Store } from '../../libs/store/store.js';
import type { Version } from '../../libs/store/version-repository.js';
import { countWords } from '../../libs/text/word-count.js';

export interface History extends Pick<
  DirectionReport,
  'testSegments' | 'comparedSegments' | 'versions' | 'spent'
> {
  /** The source words of all training pairs, trained on or not. */
  pairWords: number;
}

/** A direction's versions with their scores and costs, from what is stored: nothing is translated. */
export async function readHistory(store: Store, direction: Direction): Promise<History> {
  const trained = await store.versions.list(direction.id);
  const lastPosition = await store.segments.lastPosition(direction.id);
  const test = await store.segments.list(direction.id, 'test', lastPosition);
  const sources = test.map(({ source }) => source);
  // Part of what a barred version learned from is gone, so its place on the curve is unknown.
  const comparable = trained.filter(({ evaluation, barredBy }) => evaluation && barredBy === null);
  const stored = new Map<number, Map<string, string>>();
  for (const number of [0, ...comparable.map((version) => version.number)])
    stored.set(number, await store.translations.find(direction.id, number, sources));
  const { segments, scores } = scoreOnSameSegments(direction.to, test, stored);

  const ends = [...trained.map((version) => version.lastPosition), lastPosition];
  const words = await pairWordsUpTo(store, direction.id, ends);
  const entries = await store.spending.entries(direction.id);
  const report = (number: number, version?: Version): ReportedVersion => ({
    version: number,
    live: number === direction.liveVersion,
    barred: Boolean(version?.barredBy),
    verdict: version?.evaluation?.gate.verdict ?? null,
    words: version ? words.get(version.lastPosition)! : 0,
    scores: scores.get(number) ?? null,
    cumulative: spendingOf(entries.filter((entry) => entry.version !== null && entry.version <= number)),
  });
  return {
    testSegments: test.length,
    comparedSegments: segments,
    versions: [report(0), ...trained.map((version) => report(version.number, version))],
    spent: spendingOf(entries),
    pairWords: words.get(lastPosition)!,
  };
}

/** For each of the positions `ends`, the source words of the training pairs up to it. */
async function pairWordsUpTo(
  store: Store,
  directionId: string,
  ends: number[],
): Promise<Map<number, number>> {
  const waiting = ends.toSorted((first, second) => second - first);
  const totals = new Map<number, number>();
  let words = 0;
  for await (const page of store.segments.pages(directionId, 'pairs', waiting[0]!)) {
    for (const { position, source } of page) {
      while (waiting.at(-1)! < position) totals.set(waiting.pop()!, words);
      words += countWords(source);
    }
  }
  for (const end of waiting) totals.set(end, words);
  return totals;
}

function spendingOf(entries: readonly LedgerEntry[]): Spending {
  const sum = (kind: LedgerEntry['kind'], field: 'quantity' | 'micros') =>
    entries.reduce((total, entry) => total + (entry.kind === kind ? entry[field] : 0), 0);
  return {
    wordsBought: sum('words', 'quantity'),
    wordsMicros: sum('words', 'micros'),
    computeMicros: sum('compute', 'micros'),
  };
}

import { Random } from '../foundation/random.js';
import { countWords } from '../text/word-count.js';
import { coverageReason } from './coverage-reason.js';
import type { CoverageSettings } from './coverage-settings.js';
import { Lexicon } from './lexicon.js';
import { NearCopies } from './near-copies.js';
import { NgramWorths } from './ngram-worths.js';
import { PoolNgrams } from './pool-ngrams.js';
import { Purse } from './purse.js';
import { Ranking } from './ranking.js';
import type { Picked, Selection } from './selection.js';

interface Band {
  rows: Ranking;
  /** In words. */
  spent: number;
}

/**
 * Greedy on gain per word, from the band that has had the fewest words so far. Gains only fall, so a row's last
 * score bounds its present one, and only the first row of a band is ever scored again (Minoux's lazy greedy).
 */
export function pickByCoverage(selection: Selection, settings: CoverageSettings): Picked[] {
  const random = new Random(selection.seed);
  // Rows are the pool in random order, so that no tie goes to the start of a file.
  const indexes = random.shuffled(selection.pool.keys());
  const rows = indexes.map((index) => selection.pool[index]!);
  const words = new Int32Array(rows.map(countWords));
  const factors = new Float64Array(rows.length).map(() => 1 + settings.jitter * (random.next() - 0.5));

  const lexicon = new Lexicon();
  const worths = new NgramWorths(new PoolNgrams(rows, settings.order, lexicon), selection, settings);
  const nearCopies = new NearCopies(lexicon, selection);
  const scoreOf = (row: number) => (worths.gainOf(row) * factors[row]!) / words[row]!;
  const bands = lengthBands(words, settings.bands).map((members): Band => {
    const ranking = new Ranking(members.length);
    for (const row of members) ranking.add(row, scoreOf(row));
    return { rows: ranking, spent: 0 };
  });

  const purse = new Purse(selection.budget);
  const takeBest = (ranking: Ranking): number | undefined => {
    while (ranking.size > 0) {
      const row = ranking.first;
      const isAffordable = purse.affords(words[row]!);
      const score = isAffordable ? scoreOf(row) : Infinity;
      if (score < ranking.firstScore) ranking.lowerFirst(score);
      else {
        ranking.removeFirst();
        if (isAffordable && nearCopies.admit(rows[row]!)) return row;
      }
    }
    return undefined;
  };

  const picks: Picked[] = [];
  for (let band = neediest(bands); band && !purse.isEmpty; band = neediest(bands)) {
    const row = takeBest(band.rows);
    if (row === undefined) continue;
    picks.push({ index: indexes[row]!, words: words[row]!, reason: coverageReason(rows[row]!, worths) });
    purse.buy(words[row]!);
    band.spent += words[row]!;
    worths.cover(row);
  }
  return picks;
}

function neediest(bands: readonly Band[]): Band | undefined {
  return bands.filter(({ rows }) => rows.size > 0).sort((a, b) => a.spent - b.spent)[0];
}

/** The rows that have words, from short to long, cut into parts with equal numbers of words. */
function lengthBands(words: Int32Array, count: number): number[][] {
  const wordsByLength = new Map<number, number>();
  for (const length of words) wordsByLength.set(length, (wordsByLength.get(length) ?? 0) + length);
  const wordsBefore = new Map<number, number>();
  let total = 0;
  for (const [length, sum] of [...wordsByLength].sort(([a], [b]) => a - b)) {
    wordsBefore.set(length, total);
    total += sum;
  }
  const bands = Array.from({ length: count }, (): number[] => []);
  words.forEach((length, row) => {
    if (length === 0) return;
    const before = wordsBefore.get(length)!;
    bands[Math.floor((before / total) * count)]!.push(row);
    wordsBefore.set(length, before + length);
  });
  return bands;
}

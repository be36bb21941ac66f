import { InputError } from '../foundation/errors.js';
import { attuneVersion } from '../foundation/installation.js';

/** One list for each reference translation, each as long as the hypotheses: `[referenceA, referenceB]`. */
export type References = readonly (readonly string[])[];

/** All that a score, an interval or a paired test needs to know of one system's output. */
export interface Statistics {
  /** The metric, its settings and the implementation. Only scores with equal signatures can be compared. */
  signature: string;
  /** [segment, metric.width] */
  counts: Int32Array;
}

/** Writes one segment's counts into `row`, which starts as zeros. */
export type SegmentCounter = (hypothesis: string, references: string[], row: Int32Array) => void;

/** A metric reduces each segment to a few counts, and scores a corpus from their sums. */
export abstract class Metric {
  abstract readonly name: string;
  /** Counts for each segment. */
  abstract readonly width: number;
  readonly lowerIsBetter: boolean = false;

  /** In points, from `width` counts summed over any segments. */
  abstract scoreOfSums(sums: ArrayLike<number>): number;
  protected abstract settings(): Record<string, string | number>;
  /** The counter may keep working memory from one segment to the next. */
  protected abstract createCounter(): SegmentCounter;

  signature(referenceCount: number): string {
    const fields = { nrefs: referenceCount, ...this.settings(), attune: attuneVersion };
    return [this.name, ...Object.entries(fields).map(([key, value]) => `${key}:${value}`)].join('|');
  }

  statistics(hypotheses: readonly string[], references: References): Statistics {
    checkCounts(hypotheses, references);
    const counts = new Int32Array(hypotheses.length * this.width);
    const count = this.createCounter();
    hypotheses.forEach((hypothesis, segment) => {
      const row = counts.subarray(segment * this.width, (segment + 1) * this.width);
      const translations = references.map((reference) => reference[segment]!);
      count(hypothesis, translations, row);
    });
    return { signature: this.signature(references.length), counts };
  }

  score({ counts }: Statistics): number {
    const sums = new Float64Array(this.width);
    for (let index = 0; index < counts.length; index++) sums[index % this.width]! += counts[index]!;
    return this.scoreOfSums(sums);
  }
}

function checkCounts(hypotheses: readonly string[], references: References): void {
  if (hypotheses.length === 0) throw new InputError('There is nothing to score. Give at least one segment.');
  if (references.length === 0) throw new InputError('There is no reference to score against. Give one.');
  const unequal = references.findIndex((reference) => reference.length !== hypotheses.length);
  if (unequal >= 0) {
    throw new InputError(
      `There are ${hypotheses.length} hypotheses, but reference ${unequal + 1} has ` +
        `${references[unequal]!.length} segments. Each reference needs one segment for each hypothesis.`,
    );
  }
}

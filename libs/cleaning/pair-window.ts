import type { Pair } from '../foundation/pairs.js';
import { weightedLength } from './prose.js';

/** Rows nearer than this may share a subject. */
const MIN_DISTANCE = 10;
const CONTRASTS_TRIED = 24;
/** Of a source's stems. A contrast that shares more would explain the target too. */
const MAX_SHARED_STEMS = 0.2;
const STEM = /\p{N}+|\p{L}{4,}/gu;
const STEM_LETTERS = 4;
const MAX_CHARACTERS = 1000;
/** A skew is the logarithm of a pair's length ratio over the usual one: 0.2 is about a fifth. */
const CLEAR = { anchors: 2, skew: 0.2 };
/** About where the rule on length ratios cuts in. */
const MAX_SKEW = 0.9;
const MIN_PAIRS_COMPARED = 12;

/** Consecutive pairs of a file, and what can be told about each from its surroundings, without a model. */
export class PairWindow {
  readonly #pairs: readonly Pair[];
  readonly #lengths: { source: number; target: number }[];
  readonly #usualRatio: number;
  readonly #byLength: number[];
  readonly #ranks: number[] = [];
  readonly #sourceStems = new Map<number, Set<string>>();

  constructor(pairs: readonly Pair[]) {
    this.#pairs = pairs;
    this.#lengths = pairs.map(({ source, target }) => ({
      source: logLength(source),
      target: logLength(target),
    }));
    this.#usualRatio = median(this.#lengths.map(({ source, target }) => target - source));
    this.#byLength = [...pairs.keys()].sort((a, b) => pairs[a]!.source.length - pairs[b]!.source.length);
    for (const [rank, index] of this.#byLength.entries()) this.#ranks[index] = rank;
  }

  pair(index: number): Pair {
    const { source, target } = this.#pairs[index]!;
    return { source, target };
  }

  neighbours(index: number, reach: number): number[] {
    const around = Array.from({ length: 2 * reach + 1 }, (_, step) => index - reach + step);
    return around.filter((other) => other !== index && other >= 0 && other < this.#pairs.length);
  }

  /** Of every `stride` pairs, the one whose lengths agree least. */
  probes(stride: number): number[] {
    const probes: number[] = [];
    for (const index of this.#pairs.keys()) {
      const stretch = Math.floor(index / stride);
      if (this.#skew(index) >= this.#skew(probes[stretch] ?? index)) probes[stretch] = index;
    }
    return probes;
  }

  /** Whether its lengths agree, and its sides share numbers, names or cognates that the next rows lack. */
  isClearlyAligned(index: number): boolean {
    if (this.#skew(index) >= CLEAR.skew) return false;
    const own = this.#stems(index);
    const others = this.neighbours(index, 1).map((other) => this.#stems(other));
    let anchors = 0;
    for (const stem of stemsOf(this.#pairs[index]!.target)) {
      anchors += Number(own.has(stem)) - Number(others.some((stems) => stems.has(stem)));
    }
    return anchors >= CLEAR.anchors;
  }

  /** Whether these targets are far nearer in length to their own sources than to each other's, as translations are. */
  lengthsAgree(indices: readonly number[]): boolean {
    if (indices.length < MIN_PAIRS_COMPARED) return false;
    const typical = (shifts: number[]): number =>
      median(
        shifts
          .flatMap((shift) => indices.map((index, at) => this.#skew(index, indices.at(at - shift))))
          .filter((skew) => skew < MAX_SKEW),
      );
    return typical([0]) < typical([3, 4, 5, 6]) / 2;
  }

  /** A source of about the same length as the pair's own, and on something else. */
  unrelatedSource(index: number): string | undefined {
    const own = this.#stems(index);
    const { source } = this.#pairs[index]!;
    let near: string | undefined;
    for (let step = 1; step <= CONTRASTS_TRIED; step++) {
      const other = this.#byLength[this.#ranks[index]! + (step % 2 === 0 ? -step / 2 : (step + 1) / 2)];
      if (other === undefined || this.#pairs[other]!.source === source) continue;
      const shared = [...this.#stems(other)].filter((stem) => own.has(stem)).length;
      if (shared > MAX_SHARED_STEMS * own.size) continue;
      if (Math.abs(other - index) >= MIN_DISTANCE) return this.#pairs[other]!.source;
      near ??= this.#pairs[other]!.source;
    }
    return near;
  }

  #stems(index: number): Set<string> {
    if (!this.#sourceStems.has(index)) this.#sourceStems.set(index, stemsOf(this.#pairs[index]!.source));
    return this.#sourceStems.get(index)!;
  }

  #skew(target: number, source = target): number {
    return Math.abs(this.#lengths[target]!.target - this.#lengths[source]!.source - this.#usualRatio);
  }
}

function median(values: number[]): number {
  return values.sort((a, b) => a - b)[values.length >> 1] ?? 0;
}

function logLength(text: string): number {
  return Math.log(weightedLength(text) + 10);
}

function stemsOf(text: string): Set<string> {
  const bare = text.slice(0, MAX_CHARACTERS).normalize('NFD').replaceAll(/\p{M}/gu, '').toLowerCase();
  return new Set(bare.match(STEM)?.map((word) => word.slice(0, STEM_LETTERS)));
}

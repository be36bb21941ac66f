type Symbols = readonly number[];

export function ngramCount(length: number, order: number): number {
  return Math.max(0, length - order + 1);
}

/**
 * Counts the n-grams that a hypothesis shares with its references, without building any.
 * The references' n-grams form a trie inside a hash table: a slot's key is its prefix's slot and its last symbol.
 */
export class NgramMatcher {
  readonly #maxOrder: number;
  readonly #matches: Int32Array;
  /** [slot, 4]: the prefix, the symbol, matches still allowed, and occurrences in the reference being added. */
  #table = new Int32Array(0);
  #shift = 0;
  #mask = 0;

  constructor(maxOrder: number) {
    this.#maxOrder = maxOrder;
    this.#matches = new Int32Array(maxOrder);
  }

  /**
   * Matches for each order from 1, valid until the next call.
   * An n-gram matches as often as it occurs in the reference that has most of it.
   */
  match(hypothesis: Symbols, references: readonly Symbols[]): Int32Array {
    this.#clear(references.reduce((total, reference) => total + reference.length, 0) * this.#maxOrder);
    references.forEach((reference, index) => {
      if (index > 0) for (let cell = 0; cell <= this.#mask; cell += 4) this.#table[cell + 3] = 0;
      this.#add(reference);
    });
    return this.#consume(hypothesis);
  }

  #clear(ngrams: number): void {
    // Between a quarter and a half full, where probing is short.
    const bits = 33 - Math.clz32(ngrams + 1);
    const cells = 4 * 2 ** bits;
    if (this.#table.length < cells) this.#table = new Int32Array(cells);
    else this.#table.fill(0, 0, cells);
    this.#shift = 32 - bits;
    this.#mask = cells - 1;
  }

  /** The first cell of the slot that has this key, or of the free slot where it belongs. */
  #find(prefix: number, symbol: number): number {
    const table = this.#table;
    let cell = (Math.imul(Math.imul(prefix, 0x01000193) + symbol, 0x9e3779b1) >>> this.#shift) << 2;
    while (table[cell] !== 0 && (table[cell] !== prefix || table[cell + 1] !== symbol)) {
      cell = (cell + 4) & this.#mask;
    }
    return cell;
  }

  // A prefix is its cell + 1, or -1 when empty, so that 0 can mark a free slot.
  #add(reference: Symbols): void {
    const table = this.#table;
    for (let start = 0; start < reference.length; start++) {
      const end = Math.min(reference.length, start + this.#maxOrder);
      for (let at = start, prefix = -1; at < end; at++) {
        const cell = this.#find(prefix, reference[at]!);
        table[cell] = prefix;
        table[cell + 1] = reference[at]!;
        table[cell + 2] = Math.max(table[cell + 2]!, ++table[cell + 3]!);
        prefix = cell + 1;
      }
    }
  }

  #consume(hypothesis: Symbols): Int32Array {
    const table = this.#table;
    const matches = this.#matches.fill(0);
    for (let start = 0; start < hypothesis.length; start++) {
      const end = Math.min(hypothesis.length, start + this.#maxOrder);
      for (let at = start, prefix = -1; at < end; at++) {
        const cell = this.#find(prefix, hypothesis[at]!);
        if (table[cell] === 0) break;
        if (table[cell + 2]!-- > 0) matches[at - start]!++;
        prefix = cell + 1;
      }
    }
    return matches;
  }
}

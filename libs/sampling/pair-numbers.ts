import { IntList } from './int-list.js';

export const ABSENT = -1;

/** Numbers pairs of integers from 0, as they come. It takes about 20 bytes a pair, a fraction of a `Map`'s need. */
export class PairNumbers {
  /** Open addressing: a pair's number plus 1, or 0 for a free slot. */
  #slots = new Int32Array(1024);
  /** [pairs, 2] */
  readonly #pairs = new IntList();

  get size(): number {
    return this.#pairs.length / 2;
  }

  /** The pair's number, or `ABSENT`. */
  find(first: number, second: number): number {
    return this.#slots[this.#slotOf(first, second)]! - 1;
  }

  add(first: number, second: number): number {
    const slot = this.#slotOf(first, second);
    if (this.#slots[slot] !== 0) return this.#slots[slot]! - 1;
    this.#pairs.push(first);
    this.#pairs.push(second);
    this.#slots[slot] = this.size;
    if (this.size * 2 > this.#slots.length) this.#widen();
    return this.size - 1;
  }

  #slotOf(first: number, second: number): number {
    const slots = this.#slots;
    const pairs = this.#pairs.data;
    const mask = slots.length - 1;
    for (let slot = mixPair(first, second) & mask; ; slot = (slot + 1) & mask) {
      const held = slots[slot]!;
      if (held === 0 || (pairs[2 * held - 2] === first && pairs[2 * held - 1] === second)) return slot;
    }
  }

  #widen(): void {
    const pairs = this.#pairs.data;
    this.#slots = new Int32Array(this.#slots.length * 2);
    for (let held = 1; held <= this.size; held++)
      this.#slots[this.#slotOf(pairs[2 * held - 2]!, pairs[2 * held - 1]!)] = held;
  }
}

export function mixPair(first: number, second: number): number {
  const bits = Math.imul(first, 0x9e3779b1) ^ Math.imul(second, 0x85ebca6b);
  const mixed = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  return mixed ^ (mixed >>> 15);
}

import type { Heads } from '../../tensor/grid.js';
import type { Feeds } from '../../tensor/operations.js';

/**
 * Keys and values of all decoder layers, each [lane, head, cell, headWidth]. ONNX Runtime reads inputs in place
 * but copies outputs, so JavaScript owns the cache and a program gives back only its new rows.
 */
export class AttentionCache {
  #buffers: Float32Array[];
  #lanes = 0;
  #cells = 0;
  #isFed = false;

  constructor(
    private readonly names: readonly string[],
    private readonly shape: Heads,
  ) {
    this.#buffers = names.map(() => new Float32Array(0));
  }

  get cells(): number {
    return this.#cells;
  }

  /** Keeps what lies inside both the old and the new size. New cells hold stale numbers, to be masked. */
  resize(lanes: number, cells: number): void {
    if (lanes === this.#lanes && cells === this.#cells) return;
    this.#isFed = false;
    const { heads, headWidth } = this.shape;
    const size = lanes * heads * cells * headWidth;
    const blocks = Math.min(lanes, this.#lanes) * heads;
    const [oldBlock, newBlock] = [this.#cells * headWidth, cells * headWidth];
    const kept = Math.min(oldBlock, newBlock);
    this.#buffers = this.#buffers.map((old) => {
      let buffer = old;
      if (size > old.length) (buffer = new Float32Array(Math.ceil(size * 1.25))).set(old);
      if (newBlock === oldBlock) return buffer;
      for (let count = 1; count < blocks; count++) {
        const block = newBlock > oldBlock ? blocks - count : count;
        buffer.copyWithin(block * newBlock, block * oldBlock, block * oldBlock + kept);
      }
      return buffer;
    });
    [this.#lanes, this.#cells] = [lanes, cells];
  }

  /** Removes a lane by moving the last one into its place. */
  remove(lane: number): void {
    const size = this.shape.heads * this.#cells * this.shape.headWidth;
    const last = --this.#lanes;
    this.#isFed = false;
    if (lane === last) return;
    for (const buffer of this.#buffers) buffer.copyWithin(lane * size, last * size, (last + 1) * size);
  }

  /** Stores one row of `rows`, which is [row, name, head, headWidth]. */
  write(lane: number, cell: number, rows: Float32Array, row: number): void {
    const { heads, headWidth } = this.shape;
    let from = row * this.names.length * heads * headWidth;
    for (const buffer of this.#buffers) {
      for (let head = 0; head < heads; head++, from += headWidth) {
        buffer.set(
          rows.subarray(from, from + headWidth),
          ((lane * heads + head) * this.#cells + cell) * headWidth,
        );
      }
    }
  }

  /** Brings the cache's entries in `feeds`, which must be the same object each time, up to date. */
  feed(feeds: Feeds): void {
    if (this.#isFed) return;
    this.#isFed = true;
    const { heads, headWidth } = this.shape;
    const shape = [this.#lanes, heads, this.#cells, headWidth];
    const size = this.#lanes * heads * this.#cells * headWidth;
    for (const [index, name] of this.names.entries()) {
      feeds[name] = { data: this.#buffers[index]!.subarray(0, size), shape };
    }
  }
}

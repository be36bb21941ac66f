import type { Heads } from '../../tensor/grid.js';
import type { Feeds, HostTensor } from '../../tensor/operations.js';

/**
 * Keys and values of all decoder layers, each [lane, head, cell, headWidth]. ONNX Runtime reads inputs in place
 * but copies outputs, so JavaScript owns the cache and a program gives back only its new rows.
 */
export class AttentionCache {
  #buffers: Float32Array[];
  #lanes = 0;
  #cells = 0;

  /** `names` are those of the program outputs that hold new rows; the cache feeds `<prefix>.<name>`. */
  constructor(
    private readonly prefix: string,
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
    if (lane === last) return;
    for (const buffer of this.#buffers) buffer.copyWithin(lane * size, last * size, (last + 1) * size);
  }

  /** Stores row `row` of each of a program's outputs. */
  write(lane: number, cell: number, outputs: Record<string, HostTensor>, row: number): void {
    const { heads, headWidth } = this.shape;
    for (const [index, name] of this.names.entries()) {
      const buffer = this.#buffers[index]!;
      const { data } = outputs[name]!;
      for (let head = 0; head < heads; head++) {
        const from = (row * heads + head) * headWidth;
        buffer.set(
          data.subarray(from, from + headWidth),
          ((lane * heads + head) * this.#cells + cell) * headWidth,
        );
      }
    }
  }

  feeds(): Feeds {
    const { heads, headWidth } = this.shape;
    const shape = [this.#lanes, heads, this.#cells, headWidth];
    const size = this.#lanes * heads * this.#cells * headWidth;
    const feeds: Feeds = {};
    for (const [index, name] of this.names.entries()) {
      feeds[`${this.prefix}.${name}`] = { data: this.#buffers[index]!.subarray(0, size), shape };
    }
    return feeds;
  }
}

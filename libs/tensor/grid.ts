import type { Feeds, Operations, Tensor } from './operations.js';

export interface Heads {
  heads: number;
  headWidth: number;
}

/**
 * Dense layers run on packed rows, [token, width], with no padding. Attention needs a padded grid,
 * [sentence, head, cell, headWidth]. One gather in each direction does both the padding and the transposing.
 */
export interface Grid extends Heads {
  spread: Tensor;
  collect: Tensor;
  /** [sentence, 1, cell, 1]: 1 for a token, 0 for padding. */
  filled: Tensor;
}

/** Added to an attention score to give it a weight of exactly zero. */
export const MASKED = -1e9;

/**
 * Rounds an axis of attention up to whole vector registers. Kernels treat a ragged end differently, and
 * that would make a sentence's rounding errors depend on the longest sentence beside it.
 */
export function paddedLength(length: number): number {
  return Math.ceil(length / 8) * 8;
}

export function gridInput(ops: Operations, name: string, { heads, headWidth }: Heads): Grid {
  return {
    heads,
    headWidth,
    spread: ops.input(`${name}.spread`, 'int'),
    collect: ops.input(`${name}.collect`, 'int'),
    filled: ops.input(`${name}.filled`),
  };
}

/** Sentence s owns the next `lengths[s]` rows, and they fill its first cells. */
export function gridFeeds(name: string, lengths: readonly number[], cells: number, heads: number): Feeds {
  const rows = lengths.reduce((sum, length) => sum + length, 0);
  const spread = new Int32Array(lengths.length * heads * cells);
  const collect = new Int32Array(rows * heads);
  const filled = new Float32Array(lengths.length * cells);
  let row = 0;
  for (const [sentence, length] of lengths.entries()) {
    filled.fill(1, sentence * cells, sentence * cells + length);
    for (let cell = 0; cell < length; cell++, row++) {
      for (let head = 0; head < heads; head++) {
        const place = (sentence * heads + head) * cells + cell;
        spread[place] = row * heads + head;
        collect[row * heads + head] = place;
      }
    }
  }
  return {
    [`${name}.spread`]: { data: spread, shape: [lengths.length, heads, cells] },
    [`${name}.collect`]: { data: collect, shape: [rows, heads] },
    [`${name}.filled`]: { data: filled, shape: [lengths.length, 1, cells, 1] },
  };
}

export function spreadHeads(ops: Operations, rows: Tensor, grid: Grid): Tensor {
  return ops.gather(ops.reshape(rows, [-1, grid.headWidth]), grid.spread);
}

export function collectHeads(ops: Operations, cells: Tensor, grid: Grid): Tensor {
  const heads = ops.gather(ops.reshape(cells, [-1, grid.headWidth]), grid.collect);
  return ops.reshape(heads, [-1, grid.heads * grid.headWidth]);
}

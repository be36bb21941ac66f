import type { Extension } from '../../decoding/decoder.js';

/**
 * Which cache cells each of a sentence's beams attends to. Beams are never reordered in the cache: they
 * share their common ancestors' cells, and the cells of dead beams are used again.
 */
export class Ancestry {
  /** For each live beam, the cell of each earlier position. */
  paths: number[][] = [[]];
  /** One past the highest cell in use. */
  extent = 0;

  /** Moves on to `beams`, and says in which cell to keep the last row of each parent that has a child. */
  extend(beams: readonly Extension[]): Map<number, number> {
    const parents = new Set(beams.map(({ parent }) => parent));
    const isUsed = new Uint8Array(this.extent + parents.size);
    for (const parent of parents) for (const cell of this.paths[parent]!) isUsed[cell] = 1;

    const cells = new Map<number, number>();
    for (const parent of parents) {
      const cell = isUsed.indexOf(0);
      isUsed[cell] = 1;
      cells.set(parent, cell);
    }
    this.paths = beams.map(({ parent }) => [...this.paths[parent]!, cells.get(parent)!]);
    this.extent = isUsed.lastIndexOf(1) + 1;
    return cells;
  }
}

/** tercom looks at cells this close to the diagonal only. */
const BEAM = 25;
const UNREACHABLE = 1 << 29;

export interface Alignment {
  distance: number;
  /** For each reference word, how many hypothesis words lie before it or opposite it. */
  positions: number[];
  hypothesisWrong: boolean[];
  referenceWrong: boolean[];
}

/**
 * Word edit distance to one reference, for reorderings of one hypothesis. Row r and column c stand for the first r
 * hypothesis words and c reference words. Keeping costs from both ends prices a reordering from the rows it changes.
 */
export class EditTable {
  readonly #reference: readonly number[];
  /** A row's beam is the columns from `first` up to but not including `end`. */
  readonly #first: number[] = [0];
  readonly #end: number[];
  /** A cell's index is its row's origin + its column. */
  readonly #origin: number[] = [];
  /** Three tables of one layout: costs from the start, at 0; costs to the end; and costs of a trial. */
  readonly #costs: number[];
  readonly #toEnd: number;
  readonly #trial: number;

  constructor(rows: number, reference: readonly number[]) {
    const columns = reference.length + 1;
    const slope = reference.length / rows;
    const beam = slope > 2 * BEAM ? Math.ceil(slope / 2 + BEAM) : BEAM;
    this.#reference = reference;
    this.#end = [columns];
    for (let row = 1; row <= rows; row++) {
      const diagonal = Math.floor(row * slope);
      this.#first.push(Math.max(0, diagonal - beam));
      this.#end.push(Math.min(columns, diagonal + beam));
    }
    this.#end[0] = this.#end[1]!;
    // A row also has unreachable cells wherever its neighbours read, which spares the inner loops any bounds.
    let size = 0;
    for (let row = 0; row <= rows; row++) {
      const first = this.#first[Math.max(0, row - 1)]! - 1;
      this.#origin.push(size - first);
      size += this.#end[Math.min(rows, row + 1)]! + 1 - first;
    }
    this.#toEnd = size;
    this.#trial = 2 * size;
    // A plain array, since a typed one takes longer to allocate than a short sentence takes to align.
    this.#costs = Array<number>(3 * size).fill(UNREACHABLE);
    for (let column = 0; column < this.#end[0]; column++) this.#costs[this.#origin[0]! + column] = column;
    for (let column = this.#first[rows]!; column < columns; column++) {
      this.#costs[this.#toEnd + this.#origin[rows]! + column] = reference.length - column;
    }
  }

  /** Makes `words` the current hypothesis. It differs from the last one between `start` and `end` only. */
  update(words: readonly number[], start: number, end: number): void {
    for (let row = start + 1; row <= words.length; row++) this.#advance(row, words[row - 1]!, 0, 0);
    for (let row = end - 1; row > 0; row--) this.#retreat(row, words[row]!);
  }

  /** The distance if the current hypothesis had `replacement` in place of as many words from `start`. */
  distanceWith(start: number, replacement: readonly number[]): number {
    for (let index = 0; index < replacement.length; index++) {
      this.#advance(start + index + 1, replacement[index]!, index === 0 ? 0 : this.#trial, this.#trial);
    }
    const row = start + replacement.length;
    const costs = this.#costs;
    const origin = this.#origin[row]!;
    let distance = UNREACHABLE;
    for (let cell = origin + this.#first[row]!, end = origin + this.#end[row]!; cell < end; cell++) {
      distance = Math.min(distance, costs[this.#trial + cell]! + costs[this.#toEnd + cell]!);
    }
    return distance;
  }

  /** Of equally cheap paths, takes tercom's: from the end, a match or substitution first, then a deletion. */
  align(words: readonly number[]): Alignment {
    const reference = this.#reference;
    const cost = (row: number, column: number) => this.#costs[this.#origin[row]! + column]!;
    const positions = reference.map(() => 0);
    const hypothesisWrong = words.map(() => true);
    const referenceWrong = reference.map(() => true);
    for (let row = words.length, column = reference.length; row > 0 && column > 0;) {
      const wrong = words[row - 1] !== reference[column - 1];
      if (cost(row, column) === cost(row - 1, column - 1) + Number(wrong)) {
        positions[--column] = row--;
        hypothesisWrong[row] = referenceWrong[column] = wrong;
      } else if (cost(row, column) === cost(row - 1, column) + 1) row--;
      else positions[--column] = row;
    }
    return { distance: cost(words.length, reference.length), positions, hypothesisWrong, referenceWrong };
  }

  #advance(row: number, word: number, fromTable: number, toTable: number): void {
    const costs = this.#costs;
    const reference = this.#reference;
    const above = fromTable + this.#origin[row - 1]!;
    const here = toTable + this.#origin[row]!;
    let cost = UNREACHABLE;
    for (let column = this.#first[row]!, end = this.#end[row]!; column < end; column++) {
      const substitution = column > 0 && reference[column - 1] === word ? 0 : 1;
      cost = Math.min(costs[above + column - 1]! + substitution, costs[above + column]! + 1, cost + 1);
      costs[here + column] = cost;
    }
  }

  #retreat(row: number, word: number): void {
    const costs = this.#costs;
    const reference = this.#reference;
    const below = this.#toEnd + this.#origin[row + 1]!;
    const here = this.#toEnd + this.#origin[row]!;
    let cost = UNREACHABLE;
    for (let column = this.#end[row]! - 1, first = this.#first[row]!; column >= first; column--) {
      const substitution = column < reference.length && reference[column] === word ? 0 : 1;
      cost = Math.min(costs[below + column + 1]! + substitution, costs[below + column]! + 1, cost + 1);
      costs[here + column] = cost;
    }
  }
}

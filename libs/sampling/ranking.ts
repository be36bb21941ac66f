/** A binary heap of item numbers: the highest score first, and among equals the lowest number. */
export class Ranking {
  readonly #items: Int32Array;
  readonly #scores: Float64Array;
  size = 0;

  constructor(capacity: number) {
    this.#items = new Int32Array(capacity);
    this.#scores = new Float64Array(capacity);
  }

  get first(): number {
    return this.#items[0]!;
  }

  get firstScore(): number {
    return this.#scores[0]!;
  }

  add(item: number, score: number): void {
    let at = this.size++;
    while (at > 0 && !this.#precedes((at - 1) >> 1, item, score)) {
      const parent = (at - 1) >> 1;
      this.#put(at, this.#items[parent]!, this.#scores[parent]!);
      at = parent;
    }
    this.#put(at, item, score);
  }

  removeFirst(): void {
    this.size--;
    this.#sink(this.#items[this.size]!, this.#scores[this.size]!);
  }

  lowerFirst(score: number): void {
    this.#sink(this.first, score);
  }

  #sink(item: number, score: number): void {
    const items = this.#items;
    const scores = this.#scores;
    let at = 0;
    for (let child = 1; child < this.size; child = 2 * at + 1) {
      if (child + 1 < this.size && this.#precedes(child + 1, items[child]!, scores[child]!)) child++;
      if (!this.#precedes(child, item, score)) break;
      this.#put(at, items[child]!, scores[child]!);
      at = child;
    }
    this.#put(at, item, score);
  }

  #precedes(at: number, item: number, score: number): boolean {
    const held = this.#scores[at]!;
    return held > score || (held === score && this.#items[at]! < item);
  }

  #put(at: number, item: number, score: number): void {
    this.#items[at] = item;
    this.#scores[at] = score;
  }
}

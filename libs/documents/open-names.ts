/** A stack of open elements that finds the innermost of a name without a search. */
export class OpenNames<T> {
  readonly #entries: { name: string; value: T }[] = [];
  readonly #places = new Map<string, number[]>();

  get depth(): number {
    return this.#entries.length;
  }

  get top(): T | undefined {
    return this.#entries.at(-1)?.value;
  }

  has(name: string): boolean {
    return this.placeOf(name) >= 0;
  }

  /** How many are open round the innermost of that name; -1 if there is none. */
  placeOf(name: string): number {
    return this.#places.get(name)?.at(-1) ?? -1;
  }

  push(name: string, value: T): void {
    const places = this.#places.get(name) ?? [];
    places.push(this.depth);
    this.#places.set(name, places);
    this.#entries.push({ name, value });
  }

  /** Closes the innermost of that name and all inside it, and gives them from the inside out. */
  popThrough(name: string): T[] {
    return this.has(name) ? this.popTo(this.placeOf(name)) : [];
  }

  popTo(depth: number): T[] {
    const closed = this.#entries.splice(depth).reverse();
    for (const { name } of closed) this.#places.get(name)!.pop();
    return closed.map(({ value }) => value);
  }
}

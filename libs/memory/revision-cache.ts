interface Entry<Value> {
  revision: number;
  value: Promise<Value>;
  /** 0 until the value is there. */
  weight: number;
}

/** Something derived from each direction's terms or memory, made again when the direction's revision rises. */
export class RevisionCache<Value> {
  /** By direction, the least recently used first. */
  readonly #entries = new Map<string, Entry<Value>>();

  /** The value used last is kept even if it alone weighs more than `maxWeight`. */
  constructor(
    private readonly maxWeight: number,
    private readonly weigh: (value: Value) => number,
  ) {}

  /** Callers that overlap share one `make`, which may reuse parts of the earlier value. A failure is not kept. */
  get(
    { id, revision }: { id: string; revision: number },
    make: (earlier: Value | undefined) => Promise<Value>,
  ): Promise<Value> {
    const held = this.#entries.get(id);
    this.#entries.delete(id);
    if (held && held.revision >= revision) {
      this.#entries.set(id, held);
      return held.value;
    }
    const value = Promise.resolve(held?.value)
      .catch(() => undefined)
      .then(make);
    const entry = { revision, value, weight: 0 };
    this.#entries.set(id, entry);
    value.then(
      (made) => {
        entry.weight = this.weigh(made);
        this.#evict();
      },
      () => this.#entries.get(id) === entry && this.#entries.delete(id),
    );
    return value;
  }

  #evict(): void {
    let total = [...this.#entries.values()].reduce((sum, { weight }) => sum + weight, 0);
    for (const [id, { weight }] of this.#entries) {
      if (total <= this.maxWeight || this.#entries.size === 1) return;
      this.#entries.delete(id);
      total -= weight;
    }
  }
}

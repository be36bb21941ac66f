import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 10;

/** Lets a long loop give way to other requests. Awaiting the database does not: SQLite answers on this thread. */
export class Pacer {
  #sliceStart = performance.now();

  constructor(private readonly signal?: AbortSignal) {}

  async giveWay(): Promise<void> {
    if (performance.now() - this.#sliceStart < SLICE_MS) return;
    await setImmediate();
    this.signal?.throwIfAborted();
    this.#sliceStart = performance.now();
  }
}

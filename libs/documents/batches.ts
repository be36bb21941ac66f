import type { Supervision } from '../foundation/progress.js';

/** The next batch is under way while the last sentences of one finish, so that no core waits. */
export const BATCHES_IN_FLIGHT = 2;

/** Enough to keep the model's batches full, and little enough to bound memory. */
export function isBatchFull(texts: number, characters: number): boolean {
  return texts >= 512 || characters >= 200_000;
}

export function* inBatches(texts: readonly string[]): Iterable<string[]> {
  let [first, characters] = [0, 0];
  for (const [index, text] of texts.entries()) {
    characters += text.length;
    if (!isBatchFull(index + 1 - first, characters) && index < texts.length - 1) continue;
    yield texts.slice(first, index + 1);
    [first, characters] = [index + 1, 0];
  }
}

/** Adds up the progress of batches that run side by side. */
export class BatchProgress {
  #done = 0;

  constructor(
    private readonly total: number,
    private readonly onProgress: Supervision['onProgress'],
  ) {}

  /** A batch of `size` may count in other steps, as a piece of HTML holds several segments. */
  async follow<T>(size: number, work: (onProgress: Supervision['onProgress']) => Promise<T>): Promise<T> {
    let counted = 0;
    const reach = (done: number) => {
      this.#done += done - counted;
      counted = done;
      this.onProgress?.({ stage: 'Translating', unit: 'segments', done: this.#done, total: this.total });
    };
    const result = await work((update) => {
      if (update.stage !== 'Translating') this.onProgress?.(update);
      else reach(Math.max(counted, Math.floor((size * update.done) / Math.max(1, update.total))));
    });
    reach(size);
    return result;
  }
}

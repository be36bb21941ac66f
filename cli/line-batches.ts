import { setTimeout as sleep } from 'node:timers/promises';

/** Enough to keep the model's batches full, and little enough to bound memory. */
const BATCH_LINES = 512;
const BATCH_CHARACTERS = 200_000;
/** How long a line waits for company. */
const GATHER_MS = 5;

/** Large batches from a source that has many lines ready, and single lines from one that trickles. */
export async function* lineBatches(lines: AsyncIterable<string>): AsyncIterable<string[]> {
  const iterator = lines[Symbol.asyncIterator]();
  const readNext = () => {
    const next = iterator.next();
    // It may fail while a batch is out; the error is raised when it is awaited.
    next.catch(() => undefined);
    return next;
  };
  let next = readNext();
  while (!(await next).done) {
    const batch: string[] = [];
    let characters = 0;
    const gathered = sleep(GATHER_MS, undefined);
    while (batch.length < BATCH_LINES && characters < BATCH_CHARACTERS) {
      // On an error, the lines before it are still answered.
      const line = await Promise.race([next, gathered]).catch(() => undefined);
      if (!line || line.done) break;
      batch.push(line.value);
      characters += line.value.length;
      next = readNext();
    }
    yield batch;
  }
}

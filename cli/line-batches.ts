import { setTimeout as sleep } from 'node:timers/promises';
import { isBatchFull } from '../libs/documents/batches.js';

/** How long a line waits for company. */
const GATHER_MS = 5;

/** Large batches from a source that has many lines ready, and single lines from one that trickles. */
export async function* lineBatches<Line extends { text: string }>(
  lines: AsyncIterable<Line>,
): AsyncIterable<Line[]> {
  const iterator = lines[Symbol.asyncIterator]();
  const readNext = () => {
    const next = iterator.next();
    // It may fail while a batch is out; the error is raised when it is awaited.
    next.catch(() => undefined);
    return next;
  };
  let next = readNext();
  while (!(await next).done) {
    const batch: Line[] = [];
    let characters = 0;
    const gathered = sleep(GATHER_MS, undefined);
    while (!isBatchFull(batch.length, characters)) {
      // On an error, the lines before it are still answered.
      const line = await Promise.race([next, gathered]).catch(() => undefined);
      if (!line || line.done) break;
      batch.push(line.value);
      characters += line.value.text.length;
      next = readNext();
    }
    yield batch;
  }
}

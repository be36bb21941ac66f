/** The same items, but the first batch has at least `count` of them, or else all: enough to judge the rest by. */
export async function* withFullFirstBatch<T>(
  batches: AsyncIterable<readonly T[]>,
  count: number,
): AsyncIterable<readonly T[]> {
  let first: T[] | undefined = [];
  for await (const batch of batches) {
    if (!first) {
      yield batch;
      continue;
    }
    for (const item of batch) first.push(item);
    if (first.length < count) continue;
    yield first;
    first = undefined;
  }
  if (first) yield first;
}

/** Items by key, each list reversed so that `pop` gives them in order. */
export function queues<Item>(items: readonly Item[], key: (item: Item) => string): Map<string, Item[]> {
  const lists = new Map<string, Item[]>();
  for (const item of items.toReversed()) {
    const list = lists.get(key(item)) ?? [];
    list.push(item);
    lists.set(key(item), list);
  }
  return lists;
}

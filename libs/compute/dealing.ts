/**
 * Deals texts into `count` shares of nearly equal length, as lists of their indices.
 * Copies of a text go to one share, where they are translated once.
 */
export function deal(texts: readonly string[], count: number): number[][] {
  const shares = Array.from({ length: count }, () => ({ length: 0, indices: [] as number[] }));
  const owners = new Map<string, (typeof shares)[number]>();
  for (const text of [...new Set(texts)].sort((a, b) => b.length - a.length)) {
    const lightest = shares.reduce((best, share) => (share.length < best.length ? share : best));
    lightest.length += text.length;
    owners.set(text, lightest);
  }
  for (const [index, text] of texts.entries()) owners.get(text)!.indices.push(index);
  return shares.map(({ indices }) => indices).filter((indices) => indices.length > 0);
}

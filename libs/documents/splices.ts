/** Puts `text` in place of a stretch, which may be empty. `end` is exclusive. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** Splices may not overlap. Insertions at one place keep their order, and come before a replacement there. */
export function spliced(source: string, splices: readonly Splice[]): string {
  let [result, done] = ['', 0];
  for (const { start, end, text } of splices.toSorted(
    (one, other) => one.start - other.start || one.end - other.end,
  )) {
    result += source.slice(done, start) + text;
    done = end;
  }
  return result + source.slice(done);
}

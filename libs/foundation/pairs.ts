export interface Pair {
  source: string;
  target: string;
}

/** BCP 47 tags. */
export interface Languages {
  from: string;
  to: string;
}

/** The language of a tag, without its region: `de` for `DE`, `de-AT` and `de_AT`. */
export function primaryLanguage(tag: string): string {
  return tag.trim().toLowerCase().split(/[-_]/, 1)[0]!;
}

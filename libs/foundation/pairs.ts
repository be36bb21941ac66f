export interface Pair {
  source: string;
  target: string;
}

/** BCP 47 tags. */
export interface Languages {
  from: string;
  to: string;
}

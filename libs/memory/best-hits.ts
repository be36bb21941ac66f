import { MIN_MATCH } from '../text/matching.js';

/** Where a pair of the memory stands among those that match a text alike. */
export interface Standing {
  /** Its rank and date in one number; the higher wins. */
  precedence: number;
  /** Of equal precedence, the later wins. */
  position: number;
}

export interface Hit extends Standing {
  /** From `MIN_MATCH` to 1. It can be 1 for a match that is not exact, as where only the case differs. */
  similarity: number;
  isExact: boolean;
  /** The `hashKey` of the pair's source. */
  key: number;
}

/** Negative where `a` wins. */
export function compareStandings(a: Standing, b: Standing): number {
  return b.precedence - a.precedence || b.position - a.position;
}

export function compareHits(a: Hit, b: Hit): number {
  return Number(b.isExact) - Number(a.isExact) || b.similarity - a.similarity || compareStandings(a, b);
}

/** The best near matches so far, one for each source. */
export class BestHits {
  /** The best first. */
  readonly hits: Hit[] = [];

  constructor(private readonly limit: number) {}

  /** The similarity below which nothing is admitted. */
  get threshold(): number {
    return this.hits[this.limit - 1]?.similarity ?? MIN_MATCH;
  }

  admits(similarity: number, precedence: number, position: number): boolean {
    const last = this.hits[this.limit - 1];
    if (!last) return similarity >= MIN_MATCH;
    return (similarity - last.similarity || precedence - last.precedence || position - last.position) > 0;
  }

  add(hit: Hit): void {
    const { hits } = this;
    const rival = hits.findIndex(({ key }) => key === hit.key);
    if (rival < 0) hits.push(hit);
    else if (compareHits(hit, hits[rival]!) < 0) hits[rival] = hit;
    hits.sort(compareHits);
    hits.splice(this.limit);
  }
}

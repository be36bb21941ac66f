import type { Budget, Picked } from './selection.js';

export type Candidate = Omit<Picked, 'reason'>;

export function costOf({ unit }: Budget, words: number): number {
  return unit === 'words' ? words : 1;
}

/** What is left of a budget. */
export class Purse {
  #left: number;

  constructor(private readonly budget: Budget) {
    this.#left = budget.amount;
  }

  get isEmpty(): boolean {
    return this.#left < 1;
  }

  affords(words: number): boolean {
    return costOf(this.budget, words) <= this.#left;
  }

  /** Pays for a segment, if enough is left. */
  buy(words: number): boolean {
    if (!this.affords(words)) return false;
    this.#left -= costOf(this.budget, words);
    return true;
  }
}

/** Goes down a ranking, and passes over what no longer fits. */
export function buyInOrder<Item extends Candidate>(budget: Budget, ranking: readonly Item[]): Item[] {
  const purse = new Purse(budget);
  return ranking.filter(({ words }) => purse.buy(words));
}

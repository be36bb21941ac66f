import { InputError } from '../../libs/foundation/errors.js';
import { dollars, MICROS_PER_DOLLAR, toMicros } from '../../libs/foundation/money.js';
import type { Direction } from '../../libs/store/direction-repository.js';
import type { Store } from '../../libs/store/store.js';

/** What a domain's budget still allows, over all its directions. All sums are in millionths of a dollar. */
export class MoneyCap {
  private constructor(
    private readonly domain: string,
    private readonly budget: number,
    private readonly spent: { words: number; compute: number },
    private readonly committed: number,
  ) {}

  /** It is binding only in a transaction that has locked the domain. */
  static async of({ domains, ledger, orders }: Store, { domain, domainId }: Direction): Promise<MoneyCap> {
    const { budget } = await domains.settings(domain);
    // Read before the ledger: a delivery that commits in between is then counted twice, and not missed.
    const committed = await orders.committedMicros(domainId);
    const words = await ledger.spentMicros(domainId, 'words');
    const compute = await ledger.spentMicros(domainId, 'compute');
    return new MoneyCap(domain, toMicros(budget ?? Infinity), { words, compute }, committed);
  }

  /** Refuses words that are over the budget by themselves. */
  check(micros: number): void {
    if (micros > this.#left + this.spent.compute) throw this.#refusal(micros);
  }

  /** Where only the cents of compute take the rows over the budget, the last of them make way. */
  fit<Row extends { micros: number }>(rows: readonly Row[]): Row[] {
    const price = rows.reduce((sum, { micros }) => sum + micros, 0);
    this.check(price);
    let left = this.#left;
    const fitting = rows.filter(({ micros }) => (left -= micros) >= 0);
    if (fitting.length === 0) throw this.#refusal(price);
    return fitting;
  }

  get #left(): number {
    return this.budget - this.spent.words - this.spent.compute - this.committed;
  }

  #refusal(micros: number): InputError {
    const left = Math.max(0, Math.floor(this.#left / 1e4) * 1e4);
    const ways = [
      left > 0 && `give --dollars ${(left / MICROS_PER_DOLLAR).toFixed(2)} or less`,
      this.committed > 0 && 'cancel an order',
      'raise the budget with attune domains',
    ].filter((way) => way !== false);
    return new InputError(
      `This would cost ${dollars(micros)}, and ${this.domain} has ${dollars(left)} left of its budget of ${dollars(this.budget)}: ` +
        `${dollars(this.spent.words + this.spent.compute)} is spent and ${dollars(this.committed)} is on order. ` +
        `To go on, ${new Intl.ListFormat('en', { type: 'disjunction' }).format(ways)}.`,
    );
  }
}

import { parseOrderRowId } from '../../libs/contracts/orders.js';
import { isDraftMark } from '../../libs/formats/draft-marks.js';
import type { FoundRow } from '../../libs/formats/units.js';
import { takesLanguage } from '../../libs/foundation/languages.js';
import type { Languages } from '../../libs/foundation/pairs.js';
import type { DeliveryRepository, OrderedRow, OrderPlace } from '../../libs/store/delivery-repository.js';
import { wordingOf } from '../../libs/text/wording.js';

export interface Match {
  order: OrderPlace;
  ordered: OrderedRow;
  /** Otherwise it was found by its source. */
  hasId: boolean;
}

export interface Mismatch {
  reason: 'unknownOrder' | 'changedSource';
  detail: string;
}

/** A domain's orders as they stood when an import began. It tells which of their rows a file's row is. */
export class OrderBook {
  readonly #orders = new Map<string, { order: OrderPlace; rows: Map<number, OrderedRow> }>();
  /** Without cancelled rows. */
  readonly #bySource = new Map<string, Match[]>();
  readonly #drafted = new Set<string>();

  private constructor(private readonly domain: string) {}

  static async open(deliveries: DeliveryRepository, domain: string): Promise<OrderBook> {
    const book = new OrderBook(domain);
    for (const order of await deliveries.orders())
      book.#add(order, order.domain === domain ? await deliveries.rows(order.id) : []);
    return book;
  }

  hasDrafts(orderId: string): boolean {
    return this.#drafted.has(orderId);
  }

  /** Undefined for a row that has nothing to do with an order. */
  find(row: FoundRow): Match | Mismatch | undefined {
    const id = parseOrderRowId(row.id);
    if (id) return this.#findById(row, id);
    if (this.#bySource.size === 0 || !row.from || !row.to) return undefined;
    const fitting = this.#bySource.get(wordingOf(row.source))?.filter(({ order }) => fits(row, order));
    const exact = fitting?.filter(({ order }) => order.to === row.to);
    const found = exact?.length ? exact : fitting;
    return found?.find(({ ordered }) => ordered.state === 'ordered') ?? found?.at(-1);
  }

  #findById(row: FoundRow, { orderId, number }: { orderId: string; number: number }): Match | Mismatch {
    const entry = this.#orders.get(orderId);
    if (!entry) return { reason: 'unknownOrder', detail: `There is no order ${orderId}.` };
    const { order, rows } = entry;
    if (order.domain !== this.domain || !fits(row, order)) return misplaced(order);
    const ordered = rows.get(number);
    if (!ordered) return { reason: 'unknownOrder', detail: `Order ${orderId} has no row ${number}.` };
    // A skipped row may hold no more than the start of its source.
    const isCut = row.skip !== undefined && !isDraftMark(row.skip);
    if (isCut || wordingOf(row.source) === wordingOf(ordered.source)) return { order, ordered, hasId: true };
    return {
      reason: 'changedSource',
      detail: `Its source is not that of row ${number} in order ${orderId}.`,
    };
  }

  #add(order: OrderPlace, rows: readonly OrderedRow[]): void {
    this.#orders.set(order.id, { order, rows: new Map(rows.map((row) => [row.number, row])) });
    for (const ordered of rows) {
      if (ordered.draftChecksum !== null) this.#drafted.add(order.id);
      if (ordered.state === 'cancelled') continue;
      const key = wordingOf(ordered.source);
      this.#bySource.set(key, [...(this.#bySource.get(key) ?? []), { order, ordered, hasId: false }]);
    }
  }
}

export function misplaced({ id, domain, from, to }: OrderPlace): Mismatch {
  return {
    reason: 'unknownOrder',
    detail: `Order ${id} comes back with --domain ${domain} --from ${from} --to ${to} --as pairs.`,
  };
}

function fits(row: Partial<Languages>, order: Languages): boolean {
  return (['from', 'to'] as const).every((side) => {
    const found = row[side];
    return found === undefined || takesLanguage(order[side], found);
  });
}

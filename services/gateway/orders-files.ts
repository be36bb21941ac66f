import { buffer } from 'node:stream/consumers';
import { Injectable } from '@nestjs/common';
import { orderRowId, type OrderFileRequest } from '../../libs/contracts/orders.js';
import { orderWriterFor, type OrderLine } from '../../libs/formats/order-file.js';
import { mediaTypeOf } from '../../libs/formats/write.js';
import { InputError } from '../../libs/foundation/errors.js';
import type { OrderRow, OrderRowContext } from '../../libs/store/order-repository.js';
import { Store } from '../../libs/store/store.js';

/** A neighbour may be a whole paragraph, of which the nearer end is enough. */
const MAX_CONTEXT_LENGTH = 500;

export interface OrderFile {
  rows: number;
  mediaType: string;
  /** Whole, since a download that has begun could not say why it ends. */
  content: Buffer;
}

/** Writes an order for translators. It names no row's set. */
@Injectable()
export class OrdersFiles {
  constructor(private readonly store: Store) {}

  async of(id: string, { name, format, outstanding }: OrderFileRequest): Promise<OrderFile> {
    const { result } = await this.store.orders.get(id);
    if (!result) throw new InputError(`The order ${id} was not placed, so it has no rows to write.`);
    const write = orderWriterFor(name, { format, hasDrafts: result.postEdit });
    const rows = (await this.store.orders.rowsInContext(id)).filter(({ state }) =>
      outstanding ? state === 'ordered' : state !== 'cancelled',
    );
    if (rows.length === 0) {
      throw new InputError(
        `The order ${id} has no rows to write: each has come back, or was cancelled or forgotten.`,
      );
    }
    const lines = rows.map((row) => lineOf(id, row));
    return {
      rows: lines.length,
      mediaType: mediaTypeOf(name, format),
      content: await buffer(write(lines, result)),
    };
  }
}

function lineOf(orderId: string, row: OrderRow & OrderRowContext): OrderLine {
  const { number, source, codes, draft, document, before, after, reason } = row;
  const [start, end] = [Array.from(before ?? ''), Array.from(after ?? '')];
  const mark = (characters: string[]) => (characters.length > MAX_CONTEXT_LENGTH ? '…' : '');
  return {
    id: orderRowId(orderId, number),
    source,
    sourceCodes: codes,
    target: draft ?? '',
    ...(draft && { targetCodes: codes, isDraft: true }),
    // The folders on the user's machine are no business of a translator's.
    document: (document ?? '').split(/[/\\]/).at(-1)!,
    before: mark(start) + start.slice(-MAX_CONTEXT_LENGTH).join(''),
    after: end.slice(0, MAX_CONTEXT_LENGTH).join('') + mark(end),
    reason,
  };
}

import { InputError } from '../../libs/foundation/errors.js';
import type { Supervision } from '../../libs/foundation/progress.js';
import { Pacer } from '../../libs/memory/pacer.js';
import { generalSources } from '../../libs/platform/general-text.js';
import type { Direction } from '../../libs/store/direction-repository.js';
import { TRANSLATED_SPLITS } from '../../libs/store/segment-repository.js';
import type { Store } from '../../libs/store/store.js';
import { startPicking, type Picking } from './picking.js';
import type { Stock } from './sample-sizes.js';

export interface Loaded {
  picking: Picking;
  /** Of each segment of the picker's pool. */
  positions: number[];
  stock: Stock;
  general: string[];
}

/** Gives `work` a picker that holds the direction's text, with a pool of only what may still be ordered. */
export async function withLoadedPicker<T>(
  store: Store,
  direction: Direction,
  { signal, onProgress }: Required<Supervision>,
  work: (loaded: Loaded) => Promise<T>,
): Promise<T> {
  const { segments, orders } = store;
  const totals = await segments.totals(direction.id);
  const { pairs, validation, test } = totals;
  const stock = { pairs, validation, test, hasOwnTest: await segments.hasCorpus(direction.id, 'test') };
  const picking = startPicking(totals.pool + pairs, signal);
  try {
    const pacer = new Pacer(signal);
    const taken = new Set<string>();
    const take = (split: string, rows: readonly { source: string; hash: string }[]) => {
      for (const { hash } of rows) taken.add(hash);
      return picking.call(
        'add',
        split === 'pairs' ? 'known' : 'heldOut',
        rows.map(({ source }) => source),
      );
    };
    // Orders first: a row that comes back meanwhile is then seen twice, and not missed.
    const bought = await orders.bought(direction.id);
    for (const { hash } of bought) taken.add(hash);
    for (const split of ['pairs', 'validation', 'test'] as const) {
      const out = bought.filter((row) => row.split === split && row.state === 'ordered');
      stock[split] += out.length;
      await take(split, out);
    }
    for (const split of TRANSLATED_SPLITS) {
      for await (const page of segments.sources(direction.id, split)) {
        await take(split, page);
        await pacer.giveWay();
      }
    }
    const positions: number[] = [];
    let done = 0;
    for await (const page of segments.sources(direction.id, 'pool')) {
      const free = page.filter(({ hash }) => !taken.has(hash));
      for (const { position } of free) positions.push(position);
      await picking.call(
        'add',
        'pool',
        free.map(({ source }) => source),
      );
      onProgress({
        stage: 'Reading the pool',
        done: (done += page.length),
        total: totals.pool,
        unit: 'segments',
      });
      await pacer.giveWay();
    }
    if (positions.length === 0) throw await emptyPool(store, direction, totals.pool);
    const general = await generalSources(store, direction);
    await picking.call('add', 'general', general);
    return await work({ picking, positions, stock, general });
  } finally {
    await picking.close();
  }
}

async function emptyPool({ segments }: Store, { id, domain, from, to }: Direction, size: number) {
  const advice = `attune import FILE --domain ${domain} --as pool`;
  if (size > 0) {
    return new InputError(
      `The pool of ${domain} (${from} to ${to}) is used up: each of its segments is translated, held out or on order. ` +
        `Add documents with ${advice}, or cancel an order.`,
    );
  }
  const cause = (await segments.hasCorpus(id, 'pool'))
    ? ` Nothing is left of what was imported: attune export --as dropped lists what was left out, such as text that is not in ${from}.`
    : '';
  return new InputError(
    `The pool of ${domain} (${from} to ${to}) is empty.${cause} Add untranslated documents with ${advice}.`,
  );
}

import { hash } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import type { Compute } from '../../libs/compute/jobs.js';
import { InputError } from '../../libs/foundation/errors.js';
import type { Attempt } from '../../libs/platform/attempt.js';
import { Guides } from '../../libs/platform/guides.js';
import { Measurements } from '../../libs/platform/measurements.js';
import { TaskWorker } from '../../libs/platform/task-worker.js';
import { COMPUTE } from '../../libs/platform/tokens.js';
import { VersionFiles } from '../../libs/platform/version-files.js';
import type { Strategy } from '../../libs/sampling/names.js';
import type { Needs, Signals } from '../../libs/sampling/selection.js';
import type { Direction } from '../../libs/store/direction-repository.js';
import type { NewOrderRow, Order } from '../../libs/store/order-repository.js';
import { Store } from '../../libs/store/store.js';
import { withLoadedPicker, type Loaded } from './loading.js';
import { MoneyCap } from './money-cap.js';
import { resultOf, type Composition } from './order-result.js';
import type { Allowance } from './picker.js';
import { standingOf, type Standing } from './standing.js';

/** Those that need vectors or uncertainty, which are measured in shards before the pick. */
export const MEASURED_STRATEGIES: readonly Strategy[] = ['sif-tail', 'uncertainty', 'clusters'];

const MAX_FAILURES = 2;
/** Each pick but the last is lost to an order or import that did succeed. */
const MAX_PICKS = 20;
const CANCELLED = 'The order was cancelled before it was placed.';

/** The direction has changed under a pick. Thrown to undo the transaction that found it out. */
class Overtaken extends Error {}

interface Prepared extends Loaded {
  standing: Standing;
  allowance: Allowance;
  needs: Needs;
}

/** Picks without a lock, and places an order in one short transaction: until then nothing is reserved. */
@Injectable()
export class SelectionService {
  constructor(
    private readonly store: Store,
    private readonly measurements: Measurements,
    private readonly versionFiles: VersionFiles,
    private readonly guides: Guides,
    @Inject(COMPUTE) private readonly compute: Compute,
    worker: TaskWorker,
  ) {
    worker.register('shortlist', { maxFailures: MAX_FAILURES, run: (attempt) => this.#shortlist(attempt) });
    worker.register('select', { maxFailures: MAX_FAILURES, run: (attempt) => this.#select(attempt) });
  }

  /** Records the order's next task. */
  async queue(orderId: string, event: 'requested' | 'measured'): Promise<void> {
    const { terms, directionId, state } = await this.store.orders.get(orderId);
    if (state !== 'picking') return;
    const { domain } = await this.store.directions.get(directionId);
    const kind =
      event === 'requested' && MEASURED_STRATEGIES.includes(terms.strategy) ? 'shortlist' : 'select';
    const runsModel = kind === 'select' && terms.postEdit;
    await this.store.tasks.record({
      operationId: orderId,
      kind,
      domain,
      directionId: runsModel ? directionId : null,
    });
  }

  async #shortlist(attempt: Attempt): Promise<void> {
    const order = await this.store.orders.get(attempt.task.operationId);
    await this.#prepare(order, attempt, ({ standing: { direction }, needs, general }) =>
      attempt.complete(async (transaction) => {
        await transaction.orders.setNeedsDigest(order.id, digestOf(direction, needs));
        const { encoder } = order.terms;
        await this.measurements.request(transaction, {
          operationId: order.id,
          direction,
          encoder,
          needs,
          general,
        });
      }),
    );
  }

  async #select(attempt: Attempt): Promise<void> {
    const order = await this.store.orders.get(attempt.task.operationId);
    if (order.holder === null) throw new Error(CANCELLED);
    for (let picks = 1; ; picks++) {
      const composition = await this.#prepare(order, attempt, (prepared) =>
        this.#compose(order, prepared, attempt),
      );
      if (order.terms.postEdit) await this.#draft(composition, attempt);
      try {
        await attempt.complete((transaction) => place(transaction, order, composition));
        break;
      } catch (error) {
        if (!(error instanceof Overtaken) || picks === MAX_PICKS) throw error;
      }
    }
    await this.measurements.discard(order.id);
  }

  async #prepare<T>(order: Order, attempt: Attempt, work: (prepared: Prepared) => Promise<T>): Promise<T> {
    const standing = await standingOf(this.store, order);
    const { direction, budget, rates } = standing;
    const { strategy, seed, percentiles } = order.terms;
    return withLoadedPicker(this.store, direction, attempt, async (loaded) => {
      const { picking, stock, positions } = loaded;
      attempt.onProgress({ stage: 'Picking', done: 0, total: positions.length, unit: 'segments' });
      const { allowance, needs } = await picking.call('prepare', {
        strategy,
        seed,
        percentiles,
        budget,
        rates,
        stock,
      });
      // A new plan must be affordable as a whole. The price of segments is known only once they are picked.
      const asked = standing.plan ? allowance.amount : allowance.total;
      const leastRate = { words: Math.min(...Object.values(rates)), micros: 1, segments: 0 }[allowance.unit];
      (await MoneyCap.of(this.store, direction)).check(asked * leastRate);
      return work({ ...loaded, standing, allowance, needs });
    });
  }

  async #compose(order: Order, prepared: Prepared, attempt: Attempt): Promise<Composition> {
    const { picking, positions, standing, stock, allowance } = prepared;
    const picked = await picking.call('pick', await this.#signals(order, prepared, attempt));
    const rows = picked.map(({ index, ...row }) => ({ ...row, position: positions[index]!, draft: null }));
    return { standing, stock, allowance, rows };
  }

  /** From the shards, unless the direction has changed since the shortlist and other texts are needed. */
  async #signals(order: Order, { standing, needs, general }: Prepared, attempt: Attempt): Promise<Signals> {
    const { direction } = standing;
    if (needs.vectors.length + needs.uncertainty.length === 0) return {};
    if (order.needsDigest === digestOf(direction, needs)) return this.measurements.read(order.id);
    if (!direction.model)
      throw new InputError(
        `${direction.domain} has changed since its text was measured. Run the command again.`,
      );
    const { model, adapterPath } = await this.versionFiles.open(direction, direction.liveVersion, attempt);
    const job = { model, languages: direction, adapterPath, encoder: order.terms.encoder, needs, general };
    return this.measurements.measure({ ...job, operationId: order.id }, attempt);
  }

  /** Held-out rows get none: a reference that began as a version's output would flatter that version. */
  async #draft({ standing, rows }: Composition, attempt: Attempt): Promise<void> {
    const direction = await this.store.directions.get(standing.direction.id);
    const drafted = rows.filter(({ split }) => split === 'pairs');
    const texts = drafted.map(({ source }) => source);
    const runnable = await this.versionFiles.open(direction, direction.liveVersion, attempt);
    const guides = await this.guides.of(direction, texts, {}, attempt);
    const drafts = await this.compute.translate({ ...runnable, texts, guides }, attempt);
    for (const [index, row] of drafted.entries()) row.draft = drafts[index]!.text;
  }
}

function digestOf({ liveVersion }: Direction, needs: Needs): string {
  return hash('sha256', JSON.stringify([liveVersion, needs]));
}

async function place(transaction: Store, order: Order, composition: Composition): Promise<void> {
  const { direction, stamp } = composition.standing;
  await transaction.domains.lock(direction.domainId);
  await transaction.directions.lock(direction.id);
  if ((await transaction.orders.get(order.id)).holder === null) throw new Error(CANCELLED);
  const positions = composition.rows.map(({ position }) => position);
  const isCurrent =
    (await standingOf(transaction, order)).stamp === stamp &&
    (await transaction.segments.areUntranslated(direction.id, positions));
  if (!isCurrent)
    throw new Overtaken(`${direction.domain} keeps changing while the order is picked. Try again.`);
  const rows: NewOrderRow[] = (await MoneyCap.of(transaction, direction)).fit(composition.rows);
  // In the order of their documents, which is how a translator reads, and which mixes the held-out rows in.
  const inReadingOrder = rows.toSorted((first, second) => first.position - second.position);
  await transaction.orders.place(order, resultOf(order, composition, rows), inReadingOrder);
}

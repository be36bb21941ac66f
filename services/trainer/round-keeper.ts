import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import { queueAutomaticRound } from '../../libs/platform/automatic-rounds.js';
import { THIS_PROCESS } from '../../libs/platform/holder.js';
import { Operations } from '../../libs/platform/operations.js';
import { Store } from '../../libs/store/store.js';

const POLL_MS = 250;

/**
 * Runs the automatic rounds that this process queued, whether or not anyone asks after them. When one ends, it queues
 * the next if enough pairs came meanwhile.
 */
@Injectable()
export class RoundKeeper implements OnApplicationBootstrap, OnModuleDestroy {
  readonly #logger = new Logger(RoundKeeper.name);
  readonly #kept = new Set<string>();
  readonly #stopping = new AbortController();
  #ended: Promise<void> | undefined;

  constructor(
    private readonly store: Store,
    private readonly operations: Operations,
  ) {}

  onApplicationBootstrap(): void {
    this.#ended = this.#keep(this.#stopping.signal);
  }

  async onModuleDestroy(): Promise<void> {
    this.#stopping.abort();
    await this.#ended;
  }

  async #keep(signal: AbortSignal): Promise<void> {
    while (await sleep(POLL_MS, true, { signal, ref: false }).catch(() => false)) {
      await this.#look().catch((error: unknown) => this.#logger.warn({ msg: 'rounds not kept', err: error }));
    }
  }

  async #look(): Promise<void> {
    for (const id of this.#kept) {
      const training = await this.store.trainings.get(id);
      if (training.state === 'open') continue;
      if (training.state === 'finished') {
        await this.store.transaction(async (transaction) =>
          queueAutomaticRound(transaction, await transaction.directions.get(training.directionId)),
        );
      }
      // With a result, the operation is no longer followed.
      await this.operations.status(id, training);
      this.#kept.delete(id);
    }
    for (const id of await this.store.trainings.roundsHeldBy(THIS_PROCESS)) {
      if (!this.#kept.has(id)) this.operations.follow(id);
      this.#kept.add(id);
    }
  }
}

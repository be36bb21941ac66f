import { Server, type CustomTransportStrategy } from '@nestjs/microservices';
import { lastValueFrom } from 'rxjs';
import type { OutboxEvent } from '../store/outbox-repository.js';
import type { Store } from '../store/store.js';
import type { Operations, Poller } from './operations.js';

/** The embedded bus. An event leaves the outbox only after its handlers have finished: delivery is at least once. */
export class OutboxTransport extends Server implements CustomTransportStrategy {
  override readonly propagatesEventHandlerErrors = true;
  #poller: Poller | undefined;

  constructor(
    private readonly store: Store,
    private readonly operations: Operations,
  ) {
    super();
  }

  listen(ready: () => void): void {
    this.#poller = this.operations.poll(async (operationId) => {
      for (const event of await this.store.outbox.pending(operationId)) await this.#deliver(event);
    });
    ready();
  }

  async close(): Promise<void> {
    await this.#poller?.stop();
  }

  on(): never {
    throw new Error('The outbox transport has no connection whose events could be watched.');
  }

  unwrap<T>(): T {
    return this.store as T;
  }

  async #deliver({ id, name, payload }: OutboxEvent): Promise<void> {
    const handler = this.getHandlerByPattern(name);
    if (!handler) throw new Error(`No service of this process handles the event ${name}.`);
    // Nest's own `handleEvent` would neither wait for the handler's stream nor pass on its failure.
    await lastValueFrom(this.transformToObservable(handler(payload)), { defaultValue: undefined });
    await this.store.outbox.remove(id);
    this.operations.wake();
  }
}

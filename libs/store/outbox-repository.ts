import type { EventName, EventPayload } from '../contracts/events.js';
import { newId, now } from './rows.js';
import type { Database } from './tables.js';

export interface OutboxEvent {
  id: string;
  name: EventName;
  payload: unknown;
}

export class OutboxRepository {
  constructor(private readonly database: Database) {}

  /** Call it in the transaction of the change that the event announces. */
  async add<Name extends EventName>(
    operationId: string,
    name: Name,
    payload: EventPayload<Name>,
  ): Promise<void> {
    await this.database
      .insertInto('outbox')
      .values({
        id: newId(),
        operation_id: operationId,
        name,
        payload: JSON.stringify(payload),
        created_at: now(),
      })
      .execute();
  }

  /** Oldest first. */
  async pending(operationId: string): Promise<OutboxEvent[]> {
    const rows = await this.database
      .selectFrom('outbox')
      .selectAll()
      .where('operation_id', '=', operationId)
      .orderBy('created_at')
      .execute();
    return rows.map(({ id, name, payload }) => ({ id, name, payload: JSON.parse(payload) as unknown }));
  }

  async remove(id: string): Promise<void> {
    await this.database.deleteFrom('outbox').where('id', '=', id).execute();
  }

  async removeAllOf(operationId: string): Promise<void> {
    await this.database.deleteFrom('outbox').where('operation_id', '=', operationId).execute();
  }
}

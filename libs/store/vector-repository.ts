import type { Database } from './tables.js';

export class VectorRepository {
  constructor(private readonly database: Database) {}

  async create(operationId: string, directionId: string, shards: number): Promise<void> {
    await this.database
      .insertInto('measurements')
      .values({ operation_id: operationId, direction_id: directionId, shards_left: shards })
      .execute();
  }

  /** Undefined once the measurement is discarded. */
  async directionOf(operationId: string): Promise<string | undefined> {
    const query = this.database.selectFrom('measurements').select('direction_id');
    return (await query.where('operation_id', '=', operationId).executeTakeFirst())?.direction_id;
  }

  /** Call it once for each shard, with its task's success. True for the last, in whatever order they end. */
  async countOff(operationId: string): Promise<boolean> {
    const row = await this.database
      .updateTable('measurements')
      .set((measurement) => ({ shards_left: measurement('shards_left', '-', 1) }))
      .where('operation_id', '=', operationId)
      .returning('shards_left')
      .executeTakeFirst();
    return row?.shards_left === 0;
  }

  async remove(operationId: string): Promise<void> {
    await this.database.deleteFrom('measurements').where('operation_id', '=', operationId).execute();
  }
}

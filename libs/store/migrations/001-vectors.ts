import type { Database } from '../tables.js';

export async function createVectors({ schema }: Database): Promise<void> {
  await schema
    .createTable('measurements')
    .addColumn('operation_id', 'text', (column) => column.primaryKey().notNull())
    .addColumn('direction_id', 'text', (column) => column.notNull().references('directions.id'))
    .addColumn('shards_left', 'integer', (column) => column.notNull())
    .execute();
}

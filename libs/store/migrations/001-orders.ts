import type { ColumnDefinitionBuilder } from 'kysely';
import type { Database } from '../tables.js';

const required = (column: ColumnDefinitionBuilder) => column.notNull();

export async function createOrders({ schema }: Database): Promise<void> {
  await schema
    .createTable('orders')
    .addColumn('id', 'text', (column) => column.primaryKey().notNull())
    .addColumn('direction_id', 'text', (column) => column.notNull().references('directions.id'))
    .addColumn('request', 'text', required)
    .addColumn('result', 'text')
    .addColumn('state', 'text', required)
    .addColumn('holder', 'text')
    .addColumn('needs_digest', 'text')
    .addColumn('created_at', 'text', required)
    .execute();
  await schema
    .createTable('order_rows')
    .addColumn('order_id', 'text', (column) => column.notNull().references('orders.id'))
    .addColumn('number', 'integer', required)
    .addColumn('direction_id', 'text', (column) => column.notNull().references('directions.id'))
    .addColumn('position', 'integer', required)
    .addColumn('source', 'text', required)
    .addColumn('source_hash', 'text', required)
    .addColumn('split', 'text', required)
    .addColumn('words', 'integer', required)
    .addColumn('micros', 'bigint', required)
    .addColumn('reason', 'text', required)
    .addColumn('draft', 'text')
    .addColumn('draft_checksum', 'text')
    .addColumn('state', 'text', required)
    .addColumn('edits', 'integer')
    .addColumn('edited_words', 'integer')
    .addPrimaryKeyConstraint('order_rows_key', ['order_id', 'number'])
    .execute();
  await schema
    .createIndex('order_rows_by_source')
    .on('order_rows')
    .columns(['direction_id', 'source_hash'])
    .execute();
}

import type { Database } from '../tables.js';

export async function createErasures({ schema }: Database): Promise<void> {
  await schema
    .createTable('erasures')
    .addColumn('id', 'text', (column) => column.primaryKey().notNull())
    .addColumn('domain', 'text', (column) => column.notNull())
    .addColumn('request_key', 'text', (column) => column.notNull())
    .addColumn('record', 'text', (column) => column.notNull())
    .addColumn('sweeper', 'text')
    .addColumn('created_at', 'text', (column) => column.notNull())
    .execute();
  await schema
    .createTable('barred_versions')
    .addColumn('direction_id', 'text', (column) => column.notNull().references('directions.id'))
    .addColumn('number', 'integer', (column) => column.notNull())
    .addColumn('erasure_id', 'text', (column) => column.notNull())
    .addPrimaryKeyConstraint('barred_versions_key', ['direction_id', 'number'])
    .execute();
}

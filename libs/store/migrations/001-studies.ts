import type { Database } from '../tables.js';

export async function createStudies({ schema }: Database): Promise<void> {
  await schema
    .createTable('studies')
    .addColumn('id', 'text', (column) => column.primaryKey().notNull())
    .addColumn('request', 'text', (column) => column.notNull())
    .addColumn('result', 'text')
    .addColumn('created_at', 'text', (column) => column.notNull())
    .execute();
  await schema
    .createTable('study_runs')
    .addColumn('id', 'text', (column) => column.primaryKey().notNull())
    .addColumn('outcome', 'text', (column) => column.notNull())
    .addColumn('chrf_counts', 'text', (column) => column.notNull())
    .addColumn('created_at', 'text', (column) => column.notNull())
    .execute();
  await schema
    .createTable('study_uncertainties')
    .addColumn('run_id', 'text', (column) => column.notNull())
    .addColumn('text_hash', 'text', (column) => column.notNull())
    .addColumn('nats', 'double precision', (column) => column.notNull())
    .addPrimaryKeyConstraint('study_uncertainties_key', ['run_id', 'text_hash'])
    .execute();
}

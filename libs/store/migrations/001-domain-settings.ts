import type { Database } from '../tables.js';

export async function createDomainSettings({ schema }: Database): Promise<void> {
  await schema
    .createTable('domain_settings')
    .addColumn('domain_id', 'text', (column) => column.primaryKey().notNull().references('domains.id'))
    .addColumn('settings', 'text', (column) => column.notNull())
    .execute();
  await schema
    .createTable('automatic_rounds')
    .addColumn('training_id', 'text', (column) => column.primaryKey().notNull().references('trainings.id'))
    .addColumn('holder', 'text', (column) => column.notNull())
    .execute();
}

import type { ColumnDefinitionBuilder } from 'kysely';
import type { Database } from '../tables.js';
import { createDomainSettings } from './001-domain-settings.js';
import { createOrders } from './001-orders.js';
import { createStudies } from './001-studies.js';
import { createVectors } from './001-vectors.js';
import { createErasures } from './001-erasures.js';

type Column = ColumnDefinitionBuilder;
const key = (column: Column) => column.primaryKey().notNull();
const required = (column: Column) => column.notNull();
const direction = (column: Column) => column.notNull().references('directions.id');

export async function firstTables(database: Database): Promise<void> {
  await createDirections(database);
  await createCorpora(database);
  await createDroppedRows(database);
  await createVersions(database);
  await createWork(database);
  await createErasures(database);
  await createDomainSettings(database);
  await createOrders(database);
  await createStudies(database);
  await createVectors(database);
}

async function createDirections({ schema }: Database): Promise<void> {
  await schema
    .createTable('domains')
    .addColumn('id', 'text', key)
    .addColumn('name', 'text', (column) => column.notNull().unique())
    .addColumn('created_at', 'text', required)
    .execute();
  await schema
    .createTable('directions')
    .addColumn('id', 'text', key)
    .addColumn('domain_id', 'text', (column) => column.notNull().references('domains.id'))
    .addColumn('source_language', 'text', required)
    .addColumn('target_language', 'text', required)
    .addColumn('model_id', 'text')
    .addColumn('model_revision', 'text')
    .addColumn('revision', 'integer', required)
    .addColumn('last_position', 'integer', required)
    .addColumn('live_version', 'integer', required)
    .addColumn('earlier_live', 'text', required)
    .addColumn('created_at', 'text', required)
    .addUniqueConstraint('directions_languages', ['domain_id', 'source_language', 'target_language'])
    .execute();
}

async function createCorpora({ schema }: Database): Promise<void> {
  await schema
    .createTable('imports')
    .addColumn('id', 'text', key)
    .addColumn('request', 'text', required)
    .addColumn('result', 'text')
    .addColumn('created_at', 'text', required)
    .execute();
  await schema
    .createTable('corpora')
    .addColumn('id', 'text', key)
    .addColumn('direction_id', 'text', direction)
    .addColumn('name', 'text', required)
    .addColumn('role', 'text', required)
    .addColumn('digest', 'text', required)
    .addColumn('created_at', 'text', required)
    .execute();
  await schema
    .createTable('segments')
    .addColumn('direction_id', 'text', direction)
    .addColumn('position', 'integer', required)
    .addColumn('corpus_id', 'text', (column) => column.notNull().references('corpora.id'))
    .addColumn('split', 'text', required)
    .addColumn('source', 'text', required)
    .addColumn('target', 'text', required)
    .addColumn('source_hash', 'text', required)
    .addColumn('pair_hash', 'text', required)
    .addColumn('memory_rank', 'integer', required)
    .addColumn('changed_at', 'text', required)
    .addColumn('details', 'text')
    .addPrimaryKeyConstraint('segments_key', ['direction_id', 'position'])
    .execute();
  const indexes = {
    segments_by_split: ['direction_id', 'split', 'position'],
    segments_by_source: ['direction_id', 'source_hash', 'pair_hash'],
  };
  for (const [name, columns] of Object.entries(indexes)) {
    await schema.createIndex(name).on('segments').columns(columns).execute();
  }
  await schema
    .createTable('terms')
    .addColumn('direction_id', 'text', direction)
    .addColumn('position', 'integer', required)
    .addColumn('corpus_id', 'text', (column) => column.notNull().references('corpora.id'))
    .addColumn('source', 'text', required)
    .addColumn('target', 'text', required)
    .addColumn('status', 'text', required)
    .addColumn('details', 'text')
    .addPrimaryKeyConstraint('terms_key', ['direction_id', 'position'])
    .execute();
  await schema
    .createTable('learned_sources')
    .addColumn('direction_id', 'text', direction)
    .addColumn('source_hash', 'text', required)
    .addPrimaryKeyConstraint('learned_sources_key', ['direction_id', 'source_hash'])
    .execute();
}

async function createDroppedRows({ schema }: Database): Promise<void> {
  await schema
    .createTable('dropped_rows')
    .addColumn('direction_id', 'text', direction)
    .addColumn('corpus_id', 'text', (column) => column.notNull().references('corpora.id'))
    .addColumn('import_id', 'text', required)
    .addColumn('position', 'integer', required)
    .addColumn('file', 'text', required)
    .addColumn('line', 'integer')
    .addColumn('reason', 'text', required)
    .addColumn('detail', 'text', required)
    .addColumn('source', 'text', required)
    .addColumn('target', 'text', required)
    .addColumn('details', 'text')
    .addPrimaryKeyConstraint('dropped_rows_key', ['import_id', 'position'])
    .execute();
  await schema.createIndex('dropped_rows_by_corpus').on('dropped_rows').column('corpus_id').execute();
}

async function createVersions({ schema }: Database): Promise<void> {
  await schema
    .createTable('trainings')
    .addColumn('id', 'text', key)
    .addColumn('direction_id', 'text', direction)
    .addColumn('recipe', 'text', required)
    .addColumn('data_fingerprint', 'text', required)
    .addColumn('last_position', 'integer', required)
    .addColumn('parent_version', 'integer', required)
    .addColumn('version', 'integer')
    .addColumn('state', 'text', required)
    .addColumn('created_at', 'text', required)
    .execute();
  await schema.createIndex('trainings_by_direction').on('trainings').column('direction_id').execute();
  await schema
    .createTable('versions')
    .addColumn('direction_id', 'text', direction)
    .addColumn('number', 'integer', required)
    .addColumn('training_id', 'text', (column) => column.notNull().references('trainings.id'))
    .addColumn('adapter_key', 'text', required)
    .addColumn('last_position', 'integer', required)
    .addColumn('provenance', 'text', required)
    .addColumn('evaluation', 'text')
    .addColumn('test_fingerprint', 'text')
    .addColumn('created_at', 'text', required)
    .addPrimaryKeyConstraint('versions_key', ['direction_id', 'number'])
    .execute();
  await schema
    .createTable('translations')
    .addColumn('direction_id', 'text', direction)
    .addColumn('version', 'integer', required)
    .addColumn('pipeline_revision', 'integer', required)
    .addColumn('text_hash', 'text', required)
    .addColumn('translation', 'text', required)
    .addPrimaryKeyConstraint('translations_key', [
      'direction_id',
      'version',
      'pipeline_revision',
      'text_hash',
    ])
    .execute();
}

async function createWork({ schema }: Database): Promise<void> {
  await schema
    .createTable('ledger')
    .addColumn('id', 'text', key)
    .addColumn('direction_id', 'text', direction)
    .addColumn('kind', 'text', required)
    .addColumn('activity', 'text', required)
    .addColumn('operation_id', 'text', required)
    .addColumn('attempt', 'integer', required)
    .addColumn('quantity', 'double precision', required)
    .addColumn('micros', 'bigint', required)
    .addColumn('created_at', 'text', required)
    .addUniqueConstraint('ledger_once', ['operation_id', 'activity', 'attempt'])
    .execute();
  await schema
    .createTable('outbox')
    .addColumn('id', 'text', key)
    .addColumn('operation_id', 'text', required)
    .addColumn('name', 'text', required)
    .addColumn('payload', 'text', required)
    .addColumn('created_at', 'text', required)
    .execute();
  await schema
    .createTable('tasks')
    .addColumn('id', 'text', key)
    .addColumn('operation_id', 'text', required)
    .addColumn('kind', 'text', required)
    .addColumn('shard', 'integer', required)
    .addColumn('domain', 'text', required)
    .addColumn('direction_id', 'text', (column) => column.references('directions.id'))
    .addColumn('state', 'text', required)
    .addColumn('attempt', 'integer', required)
    .addColumn('failures', 'integer', required)
    .addColumn('holder', 'text')
    .addColumn('lease_until', 'text')
    .addColumn('attempt_seconds', 'double precision', required)
    .addColumn('micros_per_hour', 'double precision', required)
    .addColumn('progress', 'text')
    .addColumn('error', 'text')
    .addColumn('created_at', 'text', required)
    .addUniqueConstraint('tasks_once', ['operation_id', 'kind', 'shard'])
    .execute();
}

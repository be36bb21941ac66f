import { InputError } from '../foundation/errors.js';
import { firstTables } from './migrations/001-first-tables.js';
import type { Database } from './tables.js';

/** Append only. Each uses what SQLite and PostgreSQL have in common. */
const MIGRATIONS = [firstTables];

export const FORMAT_VERSION = MIGRATIONS.length;

/** Brings the database to `FORMAT_VERSION` in one transaction. `name` is what an error calls it. */
export async function migrate(database: Database, name: string): Promise<void> {
  // Looks first, so that starting never waits for another process's write.
  if ((await storedFormat(database, name)) === FORMAT_VERSION) return;
  await database.transaction().execute(async (transaction) => {
    const found = await storedFormat(transaction, name);
    if (found === 0) {
      await transaction.schema.createTable('store_format').addColumn('version', 'integer').execute();
    }
    for (const migration of MIGRATIONS.slice(found)) await migration(transaction);
    await transaction.deleteFrom('store_format').execute();
    await transaction.insertInto('store_format').values({ version: FORMAT_VERSION }).execute();
  });
}

async function storedFormat(database: Database, name: string): Promise<number> {
  const tables = await database.introspection.getTables();
  if (!tables.some((table) => table.name === 'store_format')) return 0;
  const { version } = await database.selectFrom('store_format').select('version').executeTakeFirstOrThrow();
  if (version > FORMAT_VERSION) {
    throw new InputError(
      `${name} has format ${version}, written by a newer Attune; this one reads up to format ` +
        `${FORMAT_VERSION}. Upgrade Attune, or give another --home.`,
    );
  }
  return version;
}

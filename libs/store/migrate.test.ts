import { join } from 'node:path';
import { Kysely } from 'kysely';
import { expect, it } from 'vitest';
import { scratchFolder } from '../../test/support/scratch.js';
import { InputError } from '../foundation/errors.js';
import { FORMAT_VERSION } from './migrate.js';
import { sqliteDialect } from './sqlite-dialect.js';
import { Store } from './store.js';
import type { Tables } from './tables.js';

it('lets several open a new database at once', async () => {
  const path = join(scratchFolder(), 'attune.db');
  const stores = await Promise.all([1, 2, 3].map(() => Store.openSqlite(path)));
  await stores[0]!.directions.create({
    domain: 'a',
    from: 'en',
    to: 'de',
    model: { id: 'm', revision: 'r' },
  });
  expect(await stores[2]!.directions.list()).toMatchObject([{ domain: 'a', liveVersion: 0 }]);
  for (const store of stores) await store.close();
});

it('opens while another holds the write lock', async () => {
  const path = join(scratchFolder(), 'attune.db');
  const writer = await Store.openSqlite(path);
  await writer.transaction(async () => {
    const reader = await Store.openSqlite(path);
    expect(await reader.directions.list()).toEqual([]);
    await reader.close();
  });
  await writer.close();
});

it('refuses a newer format, naming both', async () => {
  const path = join(scratchFolder(), 'attune.db');
  await (await Store.openSqlite(path)).close();
  const database = new Kysely<Tables>({ dialect: sqliteDialect(path) });
  await database.updateTable('store_format').set({ version: 99 }).execute();
  await database.destroy();

  const opening = Store.openSqlite(path);
  await expect(opening).rejects.toThrow(InputError);
  await expect(opening).rejects.toThrow(new RegExp(`format 99.*up to format ${FORMAT_VERSION}.*Upgrade`));
});

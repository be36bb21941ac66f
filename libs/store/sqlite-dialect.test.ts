import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { Kysely, sql } from 'kysely';
import { describe, expect, it, onTestFinished } from 'vitest';
import { scratchFolder } from '../../test/support/scratch.js';
import { installedPath } from '../foundation/installation.js';
import { sqliteDialect } from './sqlite-dialect.js';

type Database = Kysely<{ cells: { value: unknown } }>;

function open(path: string): Database {
  const database: Database = new Kysely({ dialect: sqliteDialect(path) });
  onTestFinished(() => database.destroy());
  return database;
}

async function create(): Promise<{ database: Database; path: string }> {
  const path = join(scratchFolder(), 'test.db');
  const database = open(path);
  await sql`create table cells (value)`.execute(database);
  return { database, path };
}

const insert = (database: Database, value: unknown) =>
  database.insertInto('cells').values({ value }).execute();
const values = async (database: Database) =>
  (await database.selectFrom('cells').select('value').execute()).map((row) => row.value);

describe('writes', () => {
  it('commits those that met a busy database, and all that follow', async () => {
    const { database, path } = await create();
    const other = open(path);
    await values(other);
    let waiting!: Promise<unknown>;
    await database.transaction().execute(async (transaction) => {
      await insert(transaction, 'first');
      waiting = insert(other, 'waited');
      await sleep(50);
    });
    await waiting;
    await insert(other, 'later');
    expect(await values(open(path))).toEqual(['first', 'waited', 'later']);
  });

  it('lets a temporary table be written while another holds the lock, and commits what follows', async () => {
    const { database, path } = await create();
    await open(path)
      .withTables<{ own: { value: unknown } }>()
      .connection()
      .execute(async (other) => {
        await other.schema.createTable('own').temporary().addColumn('value', 'integer').execute();
        await database.transaction().execute(async (transaction) => {
          await insert(transaction, 1);
          for (const value of [2, 3]) await other.insertInto('own').values({ value }).execute();
          await other
            .updateTable('own')
            .set({ value: 4 })
            .where('value', '=', 3)
            .where('value', 'not in', other.selectFrom('cells').select('value'))
            .execute();
        });
        await other
          .insertInto('cells')
          .columns(['value'])
          .expression(other.selectFrom('own').select('value'))
          .execute();
      });
    expect(await values(database)).toEqual([1, 2, 4]);
  });

  it('keeps a transaction from readers without making them wait, and rolls it back on an error', async () => {
    const { database } = await create();
    const work = database.transaction().execute(async (transaction) => {
      await insert(transaction, 'draft');
      expect(await values(database)).toEqual([]);
      throw new Error('changed my mind');
    });
    await expect(work).rejects.toThrow('changed my mind');
    expect(await values(database)).toEqual([]);
  });

  it('loses none that two processes acknowledged before they were killed', async () => {
    const { database, path } = await create();
    const script = `
      import { Kysely } from 'kysely';
      import { sqliteDialect } from '${pathToFileURL(installedPath('dist/libs/store/sqlite-dialect.js')).href}';
      const database = new Kysely({ dialect: sqliteDialect(process.argv[1]) });
      for (let count = 0; ; count++) {
        await database.insertInto('cells').values({ value: process.pid + ':' + count }).execute();
        console.log(process.pid + ':' + count);
        await new Promise((resolve) => setTimeout(resolve, 1));
      }`;
    const write = async () => {
      const child = spawn(process.execPath, ['--input-type=module', '-e', script, path], {
        cwd: installedPath(),
      });
      const closed = once(child, 'close');
      const acknowledged = [];
      for await (const line of createInterface(child.stdout))
        if (acknowledged.push(line) === 150) child.kill('SIGKILL');
      await closed;
      return acknowledged;
    };
    const acknowledged = (await Promise.all([write(), write()])).flat();
    expect(acknowledged.length).toBeGreaterThanOrEqual(300);
    expect(await values(database)).toEqual(expect.arrayContaining(acknowledged));
  });

  it('syncs each commit to a write-ahead log', async () => {
    const { database } = await create();
    const { rows } = await sql`select * from pragma_journal_mode, pragma_synchronous`.execute(database);
    expect(rows).toEqual([{ journal_mode: 'wal', synchronous: 2 }]);
  });

  it('names a full disk, and commits no part of the transaction that met it', async () => {
    const { database } = await create();
    const work = database.transaction().execute(async (transaction) => {
      await sql`pragma max_page_count = 10`.execute(transaction);
      await insert(transaction, 'before');
      await expect(insert(transaction, 'x'.repeat(1e6))).rejects.toThrow(
        /disk is full.*test\.db.*Free some space/,
      );
      await insert(transaction, 'after');
    });
    await expect(work).rejects.toThrow(/rolled back/);
    await insert(database, 'next');
    expect(await values(database)).toEqual(['next']);
  });
});

describe('values', () => {
  it('stores booleans and whole numbers as integers, and fractions as reals', async () => {
    const { database } = await create();
    for (const value of [true, false, 7, Number.MAX_SAFE_INTEGER, 0.5]) await insert(database, value);
    const types = await database
      .selectFrom('cells')
      .select(sql`typeof(value)`.as('type'))
      .execute();
    expect(types.map(({ type }) => type)).toEqual(['integer', 'integer', 'integer', 'integer', 'real']);
    expect(await values(database)).toEqual([1, 0, 7, Number.MAX_SAFE_INTEGER, 0.5]);
  });

  it('refuses text with NUL rather than cutting it', async () => {
    const { database } = await create();
    await expect(insert(database, 'a\0b')).rejects.toThrow(/NUL/);
    expect(await values(database)).toEqual([]);
  });

  it('never stores text that is not UTF-8, and returns bytes as a Buffer', async () => {
    const { database } = await create();
    await sql`create table texts (value text)`.execute(database);
    await sql`insert into texts values (${'a\ud800'}), (${new Uint8Array([0xff, 0, 0xfe])})`.execute(
      database,
    );
    const { rows } = await sql<{ value: unknown }>`select value from texts`.execute(database);
    expect(rows.map((row) => row.value)).toStrictEqual(['a\ufffd', Buffer.from([0xff, 0, 0xfe])]);
  });
});

describe('files', () => {
  it('leaves everything in the main file when closed', async () => {
    const { database, path } = await create();
    await insert(database, 'kept');
    await database.destroy();
    copyFileSync(path, `${path}.copy`);
    expect(await values(open(`${path}.copy`))).toEqual(['kept']);
  });

  it('throws, and does not abort the process, when a connection is used after closing', async () => {
    const { database } = await create();
    const work = database.connection().execute(async (connection) => {
      await database.destroy();
      await insert(connection, 'late');
    });
    await expect(work).rejects.toThrow(/closed/);
  });

  it('names a file that is no database', async () => {
    const path = join(scratchFolder(), 'test.db');
    writeFileSync(path, 'not a database, though long enough to hold a header'.repeat(50));
    await expect(values(open(path))).rejects.toThrow(/test\.db is damaged/);
  });
});

import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  CreateTableNode,
  InsertQueryNode,
  SelectQueryNode,
  SqliteAdapter,
  SqliteIntrospector,
  SqliteQueryCompiler,
  TableNode,
  UpdateQueryNode,
  type CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  type Driver,
  type QueryResult,
  type RootOperationNode,
} from 'kysely';
import Database from 'libsql';
import { errorCode, errorMessage } from '../foundation/errors.js';

/** Another process holds the write lock for as long as it takes to store its import. */
const LOCK_PATIENCE_MS = 300_000;
const LOCK_RETRY_MS = 10;
/** Readers are shut out only for the moment in which another process recovers or removes the log. */
const READ_PATIENCE_MS = 10_000;

type Statement = Database.Statement<[unknown[]]>;

/** SQLite through libsql, with each of that library's traps closed. Nothing else may import libsql. */
export function sqliteDialect(path: string): Dialect {
  return {
    createDriver: () => new LibsqlDriver(path),
    createAdapter: () => new SqliteAdapter(),
    createQueryCompiler: () => new SqliteQueryCompiler(),
    createIntrospector: (database) => new SqliteIntrospector(database),
  };
}

/**
 * Rewrites the file and empties its log, since deleted rows linger in both. Neither step can run inside a
 * transaction, so this has a connection of its own, on which it prepares no statement.
 */
export async function compactSqlite(path: string): Promise<void> {
  const connection = new LibsqlConnection(path);
  try {
    await connection.compact();
  } catch (error) {
    const hint = 'Rewriting the database needs free disk space of about twice its size.';
    throw new Error(`${errorMessage(error)} ${hint}`, { cause: error });
  } finally {
    connection.close();
  }
}

/** A pool, as with PostgreSQL: an open transaction keeps no reader of the same process waiting. */
class LibsqlDriver implements Driver {
  readonly #path: string;
  readonly #all: LibsqlConnection[] = [];
  readonly #idle: LibsqlConnection[] = [];

  constructor(path: string) {
    this.#path = path;
  }

  async init(): Promise<void> {}

  async acquireConnection(): Promise<LibsqlConnection> {
    const idle = this.#idle.pop();
    if (idle) return idle;
    const connection = new LibsqlConnection(this.#path);
    this.#all.push(connection);
    await connection.configure();
    return connection;
  }

  async releaseConnection(connection: LibsqlConnection): Promise<void> {
    this.#idle.push(connection);
  }

  beginTransaction(connection: LibsqlConnection): Promise<void> {
    return connection.begin();
  }

  async commitTransaction(connection: LibsqlConnection): Promise<void> {
    connection.commit();
  }

  async rollbackTransaction(connection: LibsqlConnection): Promise<void> {
    connection.rollback();
  }

  async destroy(): Promise<void> {
    this.#idle.length = 0;
    for (const connection of this.#all.splice(0)) connection.close();
  }
}

class LibsqlConnection implements DatabaseConnection {
  readonly #path: string;
  #handle: Database.Database | undefined;
  readonly #temporaryTables = new Set<string>();
  #begun = false;
  /** Bulk inserts repeat one long statement, which takes as long to prepare as to run. */
  #lastInsert: { sql: string; statement: Statement } | undefined;

  constructor(path: string) {
    this.#path = path;
    this.#handle = new Database(path);
  }

  /** libsql aborts the process when a closed handle is used. */
  get #database(): Database.Database {
    if (!this.#handle) throw new Error(`The database ${this.#path} is closed.`);
    return this.#handle;
  }

  async configure(): Promise<void> {
    await this.#execWhenFree('pragma journal_mode = wal');
    await this.#execWhenFree(
      'pragma synchronous = full; pragma foreign_keys = on; pragma temp_store = file; pragma cache_size = -32000',
    );
  }

  /**
   * Once a prepared statement has met SQLITE_BUSY, libsql reports later writes as done and never commits them.
   * So every write first takes the lock through `exec`, which has no such fault.
   */
  async begin(): Promise<void> {
    await this.#execWhenFree('begin immediate');
    this.#begun = true;
  }

  commit(): void {
    this.#explained(() => this.#database.exec('commit'));
    this.#begun = false;
  }

  rollback(): void {
    this.#begun = false;
    if (this.#database.inTransaction) this.#database.exec('rollback');
  }

  async executeQuery<Row>(query: CompiledQuery): Promise<QueryResult<Row>> {
    if (this.#begun && !this.#database.inTransaction) {
      // SQLite ends a transaction itself on a full disk; what follows must not be committed piecemeal.
      throw new Error('The transaction was rolled back by an earlier error.');
    }
    const node = query.query;
    if (CreateTableNode.is(node) && node.temporary)
      this.#temporaryTables.add(node.table.table.identifier.name);
    if (this.#begun || SelectQueryNode.is(node) || this.#writesTemporaryTable(node)) return this.#run(query);
    await this.begin();
    try {
      const result = this.#run<Row>(query);
      this.commit();
      return result;
    } catch (error) {
      this.rollback();
      throw error;
    }
  }

  async compact(): Promise<void> {
    await this.configure();
    await this.#execWhenFree('vacuum');
    // A checkpoint that a reader holds up raises no error.
    const isLogEmpty = () => !statSync(`${this.#path}-wal`, { throwIfNoEntry: false })?.size;
    await this.#execWhenFree('pragma wal_checkpoint(truncate)', isLogEmpty);
  }

  streamQuery(): never {
    throw new Error('Read in pages: an open libsql cursor cannot be closed, and would hold its snapshot.');
  }

  /** libsql keeps the files open until its statements are garbage, so the log is folded in here instead. */
  close(): void {
    try {
      this.#database.exec('pragma busy_timeout = 0; pragma wal_checkpoint(truncate)');
    } catch {
      // Busy or full: the log is durable as it is, and the next process folds it in.
    }
    this.#database.close();
    this.#handle = undefined;
  }

  /** No other connection sees such a table, so the write needs no lock and cannot meet a busy database. */
  #writesTemporaryTable(node: RootOperationNode): boolean {
    const target = InsertQueryNode.is(node) ? node.into : UpdateQueryNode.is(node) ? node.table : undefined;
    return (
      target !== undefined && TableNode.is(target) && this.#temporaryTables.has(target.table.identifier.name)
    );
  }

  #run<Row>({ query, sql, parameters }: CompiledQuery): QueryResult<Row> {
    const values = parameters.map(toBindable);
    return this.#explained(() => {
      const database = this.#database;
      const statement =
        this.#lastInsert?.sql === sql ? this.#lastInsert.statement : database.prepare<[unknown[]]>(sql);
      this.#lastInsert = undefined;
      if (statement.reader) return { rows: statement.all(values).map(withBuffers) as Row[] };
      const { changes } = statement.run(values);
      if (InsertQueryNode.is(query)) this.#lastInsert = { sql, statement };
      return { rows: [], numAffectedRows: BigInt(changes) };
    });
  }

  /** Waits on a timer: SQLite's own wait would block the thread on which the lock's holder may be running. */
  async #execWhenFree(sql: string, isDone = () => true): Promise<void> {
    const deadline = Date.now() + LOCK_PATIENCE_MS;
    for (;;) {
      this.#database.exec('pragma busy_timeout = 0');
      try {
        this.#explained(() => this.#database.exec(sql));
        if (isDone()) return;
      } catch (error) {
        if (!errorCode(error)?.startsWith('SQLITE_BUSY')) throw error;
      } finally {
        this.#database.exec(`pragma busy_timeout = ${READ_PATIENCE_MS}`);
      }
      if (Date.now() > deadline) {
        throw new Error(
          `Another process keeps ${this.#path} locked. Let it finish or stop it, then try again.`,
        );
      }
      await sleep(LOCK_RETRY_MS);
    }
  }

  #explained<T>(action: () => T): T {
    try {
      return action();
    } catch (error) {
      throw explainSqliteError(error, this.#path);
    }
  }
}

function explainSqliteError(error: unknown, path: string): unknown {
  switch (errorCode(error)) {
    case 'SQLITE_FULL':
    case 'SQLITE_IOERR_SHMSIZE':
      return new Error(
        `The disk is full: could not write ${path} or its temporary files. ` +
          'Free some space and run the command again.',
        { cause: error },
      );
    case 'SQLITE_NOTADB':
    case 'SQLITE_CORRUPT':
      return new Error(`${path} is damaged. Restore it from a copy, or give another --home.`, {
        cause: error,
      });
    default:
      return error;
  }
}

function toBindable(value: unknown): string | number | bigint | Buffer | null {
  if (value === null || typeof value === 'bigint') return value;
  // libsql aborts the process on a boolean, and binds every number as REAL.
  if (typeof value === 'boolean') return BigInt(value);
  if (typeof value === 'number') return Number.isSafeInteger(value) ? BigInt(value) : value;
  // Bound as a blob, so that bytes never become text: libsql aborts on reading text that is not UTF-8.
  if (value instanceof Uint8Array) return Buffer.from(value.buffer, value.byteOffset, value.byteLength);
  if (typeof value !== 'string') throw new TypeError(`Cannot store a value of type ${typeof value}.`);
  if (value.includes('\0')) throw new TypeError('Cannot store text that holds NUL: it would be cut there.');
  return value;
}

function withBuffers(row: unknown): unknown {
  const columns = row as Record<string, unknown>;
  for (const name in columns) {
    const value = columns[name];
    if (value instanceof ArrayBuffer) columns[name] = Buffer.from(value);
  }
  return row;
}

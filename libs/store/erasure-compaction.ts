import { statSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'libsql';
import { errorCode, errorMessage } from '../foundation/errors.js';

const PATIENCE_MS = 300_000;
const RETRY_MS = 20;

/**
 * Rewrites a SQLite file and empties its log, since deleted rows linger in both. Neither step can run inside a
 * transaction, so this has a connection of its own, on which it prepares no statement.
 */
export async function compactSqlite(path: string): Promise<void> {
  const database = new Database(path);
  const deadline = Date.now() + PATIENCE_MS;
  const repeat = async (sql: string, isDone = () => true): Promise<void> => {
    for (;;) {
      try {
        database.exec(sql);
        if (isDone()) return;
      } catch (error) {
        if (!errorCode(error)?.startsWith('SQLITE_BUSY')) {
          const hint = 'It needs free disk space of about twice its size.';
          throw new Error(`Could not rewrite ${path}: ${errorMessage(error)}. ${hint}`, { cause: error });
        }
      }
      if (Date.now() > deadline)
        throw new Error(`Another process keeps ${path} in use. Let it finish or stop it.`);
      await sleep(RETRY_MS);
    }
  };
  try {
    await repeat('pragma busy_timeout = 0; pragma synchronous = full; pragma temp_store = file; vacuum');
    // A checkpoint that a reader holds up raises no error.
    await repeat(
      'pragma wal_checkpoint(truncate)',
      () => !statSync(`${path}-wal`, { throwIfNoEntry: false })?.size,
    );
  } finally {
    database.close();
  }
}

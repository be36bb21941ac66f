import type { ImportRequest, ImportSummary } from '../contracts/corpora.js';
import { InputError } from '../foundation/errors.js';
import { newId, now, parseNullable } from './rows.js';
import type { Database } from './tables.js';

export interface Import {
  request: ImportRequest;
  result: ImportSummary | null;
}

export class ImportRepository {
  constructor(private readonly database: Database) {}

  async create(request: ImportRequest): Promise<string> {
    const id = newId();
    await this.database
      .insertInto('imports')
      .values({ id, request: JSON.stringify(request), created_at: now() })
      .execute();
    return id;
  }

  async get(id: string): Promise<Import> {
    const row = await this.database
      .selectFrom('imports')
      .selectAll()
      .where('id', '=', id)
      .executeTakeFirstOrThrow(() => new InputError(`There is no import with the id ${id}.`));
    return { request: JSON.parse(row.request) as ImportRequest, result: parseNullable(row.result) };
  }

  async finish(id: string, result: ImportSummary): Promise<void> {
    await this.database
      .updateTable('imports')
      .set({ result: JSON.stringify(result) })
      .where('id', '=', id)
      .execute();
  }
}

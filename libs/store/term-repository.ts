import type { Database } from './tables.js';

export class TermRepository {
  constructor(private readonly database: Database) {}
}

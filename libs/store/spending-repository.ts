import type { Database } from './tables.js';

export class SpendingRepository {
  constructor(private readonly database: Database) {}
}

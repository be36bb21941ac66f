import type { Database } from './tables.js';

export class MemoryRepository {
  constructor(private readonly database: Database) {}
}

import type { Database } from './tables.js';

export class VectorRepository {
  constructor(private readonly database: Database) {}
}

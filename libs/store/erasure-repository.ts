import type { Database } from './tables.js';

export class ErasureRepository {
  constructor(private readonly database: Database) {}
}

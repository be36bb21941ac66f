import type { Database } from './tables.js';

export class DomainRepository {
  constructor(private readonly database: Database) {}
}

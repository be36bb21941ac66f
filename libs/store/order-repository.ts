import type { Database } from './tables.js';

export class OrderRepository {
  constructor(private readonly database: Database) {}
}

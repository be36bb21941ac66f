import type { Database } from './tables.js';

export class DeliveryRepository {
  constructor(private readonly database: Database) {}
}

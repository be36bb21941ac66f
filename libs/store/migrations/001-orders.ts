import type { Database } from '../tables.js';

export async function createOrders(_database: Database): Promise<void> {}

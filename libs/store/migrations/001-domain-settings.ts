import type { Database } from '../tables.js';

export async function createDomainSettings(_database: Database): Promise<void> {}

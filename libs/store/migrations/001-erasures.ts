import type { Database } from '../tables.js';

export async function createErasures(_database: Database): Promise<void> {}

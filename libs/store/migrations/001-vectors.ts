import type { Database } from '../tables.js';

export async function createVectors(_database: Database): Promise<void> {}

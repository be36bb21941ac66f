import type { Database } from '../tables.js';

export async function createStudies(_database: Database): Promise<void> {}

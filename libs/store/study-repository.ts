import type { Database } from './tables.js';

export class StudyRepository {
  constructor(private readonly database: Database) {}
}

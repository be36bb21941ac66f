import type { Evaluation, Provenance } from '../contracts/versions.js';
import { InputError } from '../foundation/errors.js';
import type { Direction } from './direction-repository.js';
import { now, parseNullable } from './rows.js';
import type { Database, Tables } from './tables.js';

export interface NewVersion {
  directionId: string;
  number: number;
  trainingId: string;
  adapterKey: string;
  /** The version was trained on the direction's pairs up to this position. */
  lastPosition: number;
  provenance: Provenance;
}

/** A trained version. Version 0, the base model, has no row. */
export interface Version extends NewVersion {
  evaluation: Evaluation | null;
  /** Of the test sets that `evaluation` was made on. */
  testFingerprint: string | null;
  /** The id of the erasure that took away text which the version had learned. */
  barredBy: string | null;
  createdAt: string;
}

export class VersionRepository {
  constructor(private readonly database: Database) {}

  /** Oldest first. */
  async list(directionId: string): Promise<Version[]> {
    const rows = await this.whole(directionId).orderBy('number').execute();
    return rows.map(toVersion);
  }

  async get(direction: Direction, number: number): Promise<Version> {
    const row = await this.whole(direction.id).where('number', '=', number).executeTakeFirst();
    if (row) return toVersion(row);
    throw new InputError(
      `${direction.domain} has no version ${number}: its newest is ${await this.newestNumber(direction.id)}. ` +
        `To list them: attune versions --domain ${direction.domain}`,
    );
  }

  /** As `get`, for a version that is to be served, promoted or trained on. */
  async getUsable(direction: Direction, number: number): Promise<Version> {
    const version = await this.get(direction, number);
    if (version.barredBy === null) return version;
    throw new InputError(
      `Version ${number} of ${direction.domain} is barred, and its file deleted: it learned from text that was ` +
        `forgotten (receipt ${version.barredBy}). To list the others: attune versions --domain ${direction.domain}`,
    );
  }

  async newestNumber(directionId: string): Promise<number> {
    const { newest } = await this.of(directionId)
      .select(({ fn }) => fn.max<number | null>('number').as('newest'))
      .executeTakeFirstOrThrow();
    return newest ?? 0;
  }

  async add(version: NewVersion): Promise<void> {
    await this.database
      .insertInto('versions')
      .values({
        direction_id: version.directionId,
        number: version.number,
        training_id: version.trainingId,
        adapter_key: version.adapterKey,
        last_position: version.lastPosition,
        provenance: JSON.stringify(version.provenance),
        created_at: now(),
      })
      .execute();
  }

  async setEvaluation(version: Version, evaluation: Evaluation, testFingerprint: string): Promise<void> {
    await this.database
      .updateTable('versions')
      .set({ evaluation: JSON.stringify(evaluation), test_fingerprint: testFingerprint })
      .where('direction_id', '=', version.directionId)
      .where('number', '=', version.number)
      .execute();
  }

  private whole(directionId: string) {
    return this.of(directionId)
      .selectAll()
      .select((row) =>
        row
          .selectFrom('barred_versions as barred')
          .select('erasure_id')
          .whereRef('barred.direction_id', '=', 'versions.direction_id')
          .whereRef('barred.number', '=', 'versions.number')
          .as('barred_by'),
      );
  }

  private of(directionId: string) {
    return this.database.selectFrom('versions').where('direction_id', '=', directionId);
  }
}

function toVersion(row: Tables['versions'] & { barred_by: string | null }): Version {
  return {
    directionId: row.direction_id,
    number: row.number,
    trainingId: row.training_id,
    adapterKey: row.adapter_key,
    lastPosition: row.last_position,
    provenance: JSON.parse(row.provenance) as Provenance,
    evaluation: parseNullable(row.evaluation),
    testFingerprint: row.test_fingerprint,
    barredBy: row.barred_by,
    createdAt: row.created_at,
  };
}

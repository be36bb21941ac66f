import type { StudyRequest, StudyResult } from '../contracts/studies.js';
import { InputError } from '../foundation/errors.js';
import type { RunOutcome } from '../study/outcome.js';
import { inChunks, newId, now, parseNullable } from './rows.js';
import type { Database } from './tables.js';

export interface Study {
  request: StudyRequest;
  result: StudyResult | null;
}

export class StudyRepository {
  constructor(private readonly database: Database) {}

  async create(request: StudyRequest): Promise<string> {
    const id = newId();
    await this.database
      .insertInto('studies')
      .values({ id, request: JSON.stringify(request), created_at: now() })
      .execute();
    return id;
  }

  async get(id: string): Promise<Study> {
    const row = await this.database
      .selectFrom('studies')
      .selectAll()
      .where('id', '=', id)
      .executeTakeFirstOrThrow(() => new InputError(`There is no study with the id ${id}.`));
    return { request: JSON.parse(row.request) as StudyRequest, result: parseNullable(row.result) };
  }

  async finish(id: string, result: StudyResult): Promise<void> {
    await this.database
      .updateTable('studies')
      .set({ result: JSON.stringify(result) })
      .where('id', '=', id)
      .execute();
  }

  async outcome(runId: string): Promise<RunOutcome | undefined> {
    const row = await this.database
      .selectFrom('study_runs')
      .selectAll()
      .where('id', '=', runId)
      .executeTakeFirst();
    return (
      row && {
        ...(JSON.parse(row.outcome) as Omit<RunOutcome, 'chrfCounts'>),
        chrfCounts: Int32Array.from(JSON.parse(row.chrf_counts) as number[]),
      }
    );
  }

  /** Needs no fence: whoever does a run comes to the same outcome, and the first is kept. */
  async addOutcome(runId: string, { chrfCounts, ...outcome }: RunOutcome): Promise<void> {
    await this.database
      .insertInto('study_runs')
      .values({
        id: runId,
        outcome: JSON.stringify(outcome),
        chrf_counts: JSON.stringify([...chrfCounts]),
        created_at: now(),
      })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  /** Nats by the hash of a text. */
  async uncertainties(runId: string): Promise<Map<string, number>> {
    const rows = await this.database
      .selectFrom('study_uncertainties')
      .select(['text_hash', 'nats'])
      .where('run_id', '=', runId)
      .execute();
    return new Map(rows.map((row) => [row.text_hash, row.nats]));
  }

  async addUncertainties(runId: string, measured: readonly { hash: string; nats: number }[]): Promise<void> {
    for (const chunk of inChunks(measured)) {
      await this.database
        .insertInto('study_uncertainties')
        .values(chunk.map(({ hash, nats }) => ({ run_id: runId, text_hash: hash, nats })))
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
  }
}

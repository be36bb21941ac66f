import type { TaskKind } from '../contracts/tasks.js';
import type { Cost } from '../contracts/versions.js';
import { newId, now } from './rows.js';
import type { Database } from './tables.js';

export interface ComputeEntry {
  directionId: string;
  operationId: string;
  activity: TaskKind;
  attempt: number;
  seconds: number;
  microsPerHour: number;
}

export interface WordsEntry {
  directionId: string;
  orderId: string;
  activity: 'translation' | 'post-editing';
  words: number;
  micros: number;
}

/** Append only: nothing here updates or deletes. */
export class LedgerRepository {
  constructor(private readonly database: Database) {}

  async bookCompute(entry: ComputeEntry): Promise<void> {
    await this.database
      .insertInto('ledger')
      .values({
        id: newId(),
        direction_id: entry.directionId,
        kind: 'compute',
        activity: entry.activity,
        operation_id: entry.operationId,
        attempt: entry.attempt,
        quantity: entry.seconds,
        micros: Math.round((entry.seconds * entry.microsPerHour) / 3600),
        created_at: now(),
      })
      .execute();
  }

  /** One delivery of an order. Call it in the transaction that has locked the direction and marks the rows delivered. */
  async bookWords({ directionId, orderId, activity, words, micros }: WordsEntry): Promise<void> {
    const { earlier } = await this.database
      .selectFrom('ledger')
      .select(({ fn }) => fn.countAll().as('earlier'))
      .where((row) => row.and({ operation_id: orderId, activity }))
      .executeTakeFirstOrThrow();
    await this.database
      .insertInto('ledger')
      .values({
        id: newId(),
        direction_id: directionId,
        kind: 'words',
        activity,
        operation_id: orderId,
        attempt: Number(earlier) + 1,
        quantity: words,
        micros,
        created_at: now(),
      })
      .execute();
  }

  /** All that is booked to the directions of a domain: words and compute, or only one `kind`. */
  async spentMicros(domainId: string, kind?: 'words' | 'compute'): Promise<number> {
    const { micros } = await this.database
      .selectFrom('ledger')
      .innerJoin('directions', 'directions.id', 'ledger.direction_id')
      .select(({ fn }) => fn.sum<number | string | null>('ledger.micros').as('micros'))
      .where('directions.domain_id', '=', domainId)
      .$if(kind !== undefined, (query) => query.where('ledger.kind', '=', kind!))
      .executeTakeFirstOrThrow();
    return Number(micros ?? 0);
  }

  /** Every attempt to train or score this version, whether it finished or not. */
  async costOfVersion(directionId: string, version: number): Promise<Cost> {
    const rows = await this.database
      .selectFrom('ledger')
      .innerJoin('trainings', 'trainings.id', 'ledger.operation_id')
      .select(['activity', 'quantity', 'micros'])
      .where('trainings.direction_id', '=', directionId)
      .where('trainings.version', '=', version)
      .execute();
    const secondsOf = (activity: TaskKind) => {
      const seconds = rows.reduce((sum, row) => sum + (row.activity === activity ? row.quantity : 0), 0);
      return Math.round(seconds * 1000) / 1000;
    };
    return {
      trainSeconds: secondsOf('train'),
      evaluateSeconds: secondsOf('evaluate'),
      micros: rows.reduce((sum, row) => sum + Number(row.micros), 0),
    };
  }
}

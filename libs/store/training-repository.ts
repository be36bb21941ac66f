import { InputError } from '../foundation/errors.js';
import type { Recipe } from '../training/recipe.js';
import type { DirectionRepository } from './direction-repository.js';
import { newId, now } from './rows.js';
import type { Database, Tables } from './tables.js';
import type { TaskRepository } from './task-repository.js';

export interface TrainingPlan {
  directionId: string;
  recipe: Recipe;
  dataFingerprint: string;
  /** Segments imported after this position play no part. */
  lastPosition: number;
  /** The version to go on from; 0 to start from the base model. */
  parentVersion: number;
  /** Null until it is trained; set from the start where an existing version only needs reporting or scoring. */
  version: number | null;
}

/** One request to train, evaluate and gate. A direction has at most one that is open. */
export interface Training extends TrainingPlan {
  id: string;
  state: Tables['trainings']['state'];
}

export class TrainingRepository {
  constructor(
    private readonly database: Database,
    private readonly directions: DirectionRepository,
    private readonly tasks: TaskRepository,
  ) {}

  async create(plan: TrainingPlan): Promise<string> {
    const id = newId();
    await this.database
      .insertInto('trainings')
      .values({
        id,
        direction_id: plan.directionId,
        recipe: JSON.stringify(plan.recipe),
        data_fingerprint: plan.dataFingerprint,
        last_position: plan.lastPosition,
        parent_version: plan.parentVersion,
        version: plan.version,
        state: 'open',
        created_at: now(),
      })
      .execute();
    return id;
  }

  async get(id: string): Promise<Training> {
    const row = await this.database
      .selectFrom('trainings')
      .selectAll()
      .where('id', '=', id)
      .executeTakeFirstOrThrow(() => new InputError(`There is no training with the id ${id}.`));
    return toTraining(row);
  }

  async findOpen(directionId: string): Promise<Training | undefined> {
    const row = await this.database
      .selectFrom('trainings')
      .selectAll()
      .where('direction_id', '=', directionId)
      .where('state', '=', 'open')
      .executeTakeFirst();
    return row && toTraining(row);
  }

  /** Queues a step of the training, unless that was cancelled while its event was on the way. */
  async recordTask(id: string, kind: 'train' | 'evaluate'): Promise<void> {
    const { directionId, state } = await this.get(id);
    if (state !== 'open') return;
    const { domain } = await this.directions.get(directionId);
    await this.tasks.record({ operationId: id, kind, domain, directionId });
  }

  async setVersion(id: string, version: number): Promise<void> {
    await this.database.updateTable('trainings').set({ version }).where('id', '=', id).execute();
  }

  async close(id: string, state: 'finished' | 'cancelled'): Promise<void> {
    await this.database.updateTable('trainings').set({ state }).where('id', '=', id).execute();
    await this.database.deleteFrom('automatic_rounds').where('training_id', '=', id).execute();
  }

  /** Makes an open training an automatic round, for the process `holder` to see through. */
  async holdRound(id: string, holder: string): Promise<void> {
    await this.database
      .insertInto('automatic_rounds')
      .values({ training_id: id, holder })
      .onConflict((conflict) => conflict.column('training_id').doUpdateSet({ holder }))
      .execute();
  }

  /** Whether it is an open automatic round. */
  async isRound(id: string): Promise<boolean> {
    const query = this.database.selectFrom('automatic_rounds').select('holder').where('training_id', '=', id);
    return (await query.executeTakeFirst()) !== undefined;
  }

  async roundsHeldBy(holder: string): Promise<string[]> {
    const query = this.database
      .selectFrom('automatic_rounds')
      .select('training_id')
      .where('holder', '=', holder);
    return (await query.execute()).map((row) => row.training_id);
  }

  /** The pairs to train on that came after `position` and after the newest version, live or not. */
  async countNewPairs(directionId: string, position = 0): Promise<number> {
    const { learned } = await this.database
      .selectFrom('versions')
      .select(({ fn }) => fn.max<number | null>('last_position').as('learned'))
      .where('direction_id', '=', directionId)
      .executeTakeFirstOrThrow();
    const { pairs } = await this.database
      .selectFrom('segments')
      .select(({ fn }) => fn.countAll().as('pairs'))
      .where((row) => row.and({ direction_id: directionId, split: 'pairs' }))
      .where('position', '>', Math.max(learned ?? 0, position))
      .executeTakeFirstOrThrow();
    return Number(pairs);
  }
}

function toTraining(row: Tables['trainings']): Training {
  return {
    id: row.id,
    directionId: row.direction_id,
    recipe: JSON.parse(row.recipe) as Recipe,
    dataFingerprint: row.data_fingerprint,
    lastPosition: row.last_position,
    parentVersion: row.parent_version,
    version: row.version,
    state: row.state,
  };
}

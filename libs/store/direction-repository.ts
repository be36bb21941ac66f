import type { DirectionSelector, DirectionView } from '../contracts/directions.js';
import { InputError } from '../foundation/errors.js';
import type { Languages } from '../foundation/pairs.js';
import { newId, now } from './rows.js';
import type { Database, Tables } from './tables.js';

export interface BaseModel {
  id: string;
  revision: string;
}

export interface Direction extends Languages {
  id: string;
  domain: string;
  /** Null until a model that has the direction is named. Data can be imported and exported before that. */
  model: BaseModel | null;
  /** Rises with every change to the terms or the memory. */
  revision: number;
  liveVersion: number;
  /** The versions that rollbacks return to, the next one last. */
  earlierLive: number[];
  createdAt: string;
}

export type NewDirection = Pick<Direction, 'domain' | 'from' | 'to' | 'model'>;

export function directionView({ domain, from, to, model }: Direction): DirectionView {
  return { domain, from, to, model: model?.id ?? null };
}

export function baseModelOf({ domain, from, to, model }: Direction): BaseModel {
  if (model) return model;
  throw new InputError(
    `${domain} has no base model for ${from} to ${to}, as the default one lacks that direction. ` +
      'Name one with --model in attune import or attune adapt.',
  );
}

export class DirectionRepository {
  constructor(private readonly database: Database) {}

  /** Those that fit every given field. */
  async list({ domain, from, to }: Partial<DirectionSelector> = {}): Promise<Direction[]> {
    let query = this.select().orderBy('domains.name').orderBy('directions.created_at');
    if (domain !== undefined) query = query.where('domains.name', '=', domain);
    if (from !== undefined) query = query.where('source_language', '=', from);
    if (to !== undefined) query = query.where('target_language', '=', to);
    return (await query.execute()).map(toDirection);
  }

  async get(id: string): Promise<Direction> {
    return toDirection(await this.select().where('directions.id', '=', id).executeTakeFirstOrThrow());
  }

  /** The one direction that `selector` names, if there is one; refuses a selector that fits several. */
  async find(selector: DirectionSelector): Promise<Direction | undefined> {
    const fitting = await this.list(selector);
    if (fitting.length > 1) {
      throw new InputError(
        `The domain ${selector.domain} has ${describe(fitting)}. Choose one with --from and --to.`,
      );
    }
    return fitting[0];
  }

  async require(selector: DirectionSelector): Promise<Direction> {
    const found = await this.find(selector);
    if (found) return found;
    const { domain, from, to } = selector;
    const all = await this.list();
    const siblings = all.filter((direction) => direction.domain === domain);
    if (siblings.length > 0) {
      const wanted = [from && `from ${from}`, to && `to ${to}`].filter(Boolean).join(' ');
      throw new InputError(`The domain ${domain} has no direction ${wanted}. It has ${describe(siblings)}.`);
    }
    const names = [...new Set(all.map((direction) => direction.domain))];
    throw new InputError(
      `There is no domain named ${domain}. ${names.length > 0 ? `The domains are: ${names.join(', ')}. ` : ''}` +
        `To create it: attune adapt FILE --domain ${domain} --from LANGUAGE --to LANGUAGE`,
    );
  }

  /** Returns the existing direction where another process was first. */
  async create(wanted: NewDirection): Promise<Direction> {
    await this.database
      .insertInto('domains')
      .values({ id: newId(), name: wanted.domain, created_at: now() })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    await this.database
      .insertInto('directions')
      .values({
        id: newId(),
        domain_id: this.database.selectFrom('domains').select('id').where('name', '=', wanted.domain),
        source_language: wanted.from,
        target_language: wanted.to,
        model_id: wanted.model?.id ?? null,
        model_revision: wanted.model?.revision ?? null,
        revision: 0,
        last_position: 0,
        live_version: 0,
        earlier_live: '[]',
        created_at: now(),
      })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
    return this.require(wanted);
  }

  /** Makes other transactions on this direction wait until this one ends, and returns its current state. */
  async lock(id: string): Promise<Direction> {
    await this.database
      .updateTable('directions')
      .set((row) => ({ live_version: row.ref('live_version') }))
      .where('id', '=', id)
      .execute();
    return this.get(id);
  }

  /** Call it in the transaction that changes the direction's terms or memory. */
  async raiseRevision(id: string): Promise<void> {
    await this.database
      .updateTable('directions')
      .set((row) => ({ revision: row('revision', '+', 1) }))
      .where('id', '=', id)
      .execute();
  }

  /** `locked` comes from `lock`, in the same transaction. */
  async promote(locked: Direction, version: number): Promise<void> {
    if (version === locked.liveVersion) return;
    await this.setLive(locked.id, version, [...locked.earlierLive, locked.liveVersion]);
  }

  /** Undoes the last promotion, and returns the version that is live again. */
  async rollBack(locked: Direction): Promise<number> {
    const version = locked.earlierLive.at(-1);
    if (version === undefined) {
      throw new InputError(
        `Nothing to roll back: ${locked.domain} serves its base model, and no version was live before it.`,
      );
    }
    await this.setLive(locked.id, version, locked.earlierLive.slice(0, -1));
    return version;
  }

  private async setLive(id: string, version: number, earlier: number[]): Promise<void> {
    await this.database
      .updateTable('directions')
      .set({ live_version: version, earlier_live: JSON.stringify(earlier) })
      .where('id', '=', id)
      .execute();
  }

  private select() {
    return this.database
      .selectFrom('directions')
      .innerJoin('domains', 'domains.id', 'directions.domain_id')
      .selectAll('directions')
      .select('domains.name');
  }
}

function toDirection(row: Tables['directions'] & { name: string }): Direction {
  return {
    id: row.id,
    domain: row.name,
    from: row.source_language,
    to: row.target_language,
    model: row.model_id === null ? null : { id: row.model_id, revision: row.model_revision! },
    revision: row.revision,
    liveVersion: row.live_version,
    earlierLive: JSON.parse(row.earlier_live) as number[],
    createdAt: row.created_at,
  };
}

function describe(directions: Languages[]): string {
  return directions.map(({ from, to }) => `${from} to ${to}`).join(', ');
}

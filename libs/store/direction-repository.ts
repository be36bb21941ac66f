import type { DirectionSelector, DirectionView } from '../contracts/directions.js';
import { InputError } from '../foundation/errors.js';
import { takesLanguage } from '../foundation/languages.js';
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
  domainId: string;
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

  /** Those that fit every given field. Where none has a language as it is spelled, `de` fits `de-DE`, and the reverse. */
  async list({ domain, from, to }: Partial<DirectionSelector> = {}): Promise<Direction[]> {
    let query = this.select().orderBy('domains.name').orderBy('directions.created_at');
    if (domain !== undefined) query = query.where('domains.name', '=', domain);
    const all = (await query.execute()).map(toDirection);
    const fitting = all.filter((direction) => takes(from, direction.from) && takes(to, direction.to));
    return closest(closest(fitting, 'to', to), 'from', from);
  }

  async get(id: string): Promise<Direction> {
    return toDirection(await this.select().where('directions.id', '=', id).executeTakeFirstOrThrow());
  }

  /** The one direction that `selector` names, if there is one; refuses a selector that fits several. */
  async find(selector: DirectionSelector): Promise<Direction | undefined> {
    const found = await this.list(selector);
    if (found.length > 1) {
      throw new InputError(
        `The domain ${selector.domain} has ${describeDirections(found)}. Choose one with --from and --to.`,
      );
    }
    return found[0];
  }

  async require(selector: DirectionSelector): Promise<Direction> {
    const found = await this.find(selector);
    if (found) return found;
    const { domain, from, to } = selector;
    const all = await this.list();
    const siblings = all.filter((direction) => direction.domain === domain);
    if (siblings.length > 0) {
      const wanted = [from && `from ${from}`, to && `to ${to}`].filter(Boolean).join(' ');
      throw new InputError(
        `The domain ${domain} has no direction ${wanted}. It has ${describeDirections(siblings)}.`,
      );
    }
    const names = [...new Set(all.map((direction) => direction.domain))];
    throw new InputError(
      `There is no domain named ${domain}. ${names.length > 0 ? `The domains are: ${names.join(', ')}. ` : ''}` +
        `To create it: attune import FILE --domain ${domain} --from LANGUAGE --to LANGUAGE, ` +
        'with --as pairs for translations or --as pool for untranslated text.',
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

  /** For a direction that has no base model yet. */
  async setModel(id: string, model: BaseModel): Promise<void> {
    await this.database
      .updateTable('directions')
      .set({ model_id: model.id, model_revision: model.revision })
      .where('id', '=', id)
      .where('model_id', 'is', null)
      .execute();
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

function takes(wanted: string | undefined, found: string): boolean {
  return wanted === undefined || takesLanguage(wanted, found);
}

/** In a domain that has the language exactly as it is wanted, only those directions. */
function closest(directions: Direction[], side: keyof Languages, wanted: string | undefined): Direction[] {
  const exactIn = new Set(directions.filter((one) => one[side] === wanted).map(({ domain }) => domain));
  return directions.filter((one) => one[side] === wanted || !exactIn.has(one.domain));
}

function toDirection(row: Tables['directions'] & { name: string }): Direction {
  return {
    id: row.id,
    domain: row.name,
    domainId: row.domain_id,
    from: row.source_language,
    to: row.target_language,
    model: row.model_id === null ? null : { id: row.model_id, revision: row.model_revision! },
    revision: row.revision,
    liveVersion: row.live_version,
    earlierLive: JSON.parse(row.earlier_live) as number[],
    createdAt: row.created_at,
  };
}

export function describeDirections(directions: readonly Languages[]): string {
  return directions.map(({ from, to }) => `${from} to ${to}`).join(', ');
}

import { resolveSettings, type DomainSettings, type OwnSettings } from '../contracts/domains.js';
import type { Database } from './tables.js';

export class DomainRepository {
  constructor(private readonly database: Database) {}

  /** With the default for all that is not set, which for an unknown domain is everything. */
  async settings(name: string): Promise<DomainSettings> {
    return resolveSettings(await this.ownSettings(name));
  }

  async ownSettings(name: string): Promise<OwnSettings> {
    const row = await this.database
      .selectFrom('domain_settings')
      .innerJoin('domains', 'domains.id', 'domain_id')
      .select('settings')
      .where('name', '=', name)
      .executeTakeFirst();
    return row ? (JSON.parse(row.settings) as OwnSettings) : {};
  }

  /** Call it in a transaction that has locked the domain. */
  async replaceSettings(id: string, own: OwnSettings): Promise<void> {
    const settings = JSON.stringify(own);
    await this.database
      .insertInto('domain_settings')
      .values({ domain_id: id, settings })
      .onConflict((conflict) => conflict.column('domain_id').doUpdateSet({ settings }))
      .execute();
  }

  /**
   * Makes other transactions on this domain's budget or settings wait until this one ends. `id` is a direction's
   * `domainId`. Lock the domain before any of its directions.
   */
  async lock(id: string): Promise<void> {
    await this.database
      .updateTable('domains')
      .set((row) => ({ created_at: row.ref('created_at') }))
      .where('id', '=', id)
      .execute();
  }
}

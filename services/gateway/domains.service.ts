import { Injectable } from '@nestjs/common';
import { resolveSettings, type DomainView, type SettingsChange } from '../../libs/contracts/domains.js';
import { MICROS_PER_DOLLAR, toMicros } from '../../libs/foundation/money.js';
import { queueAutomaticRound } from '../../libs/platform/automatic-rounds.js';
import { Settings } from '../../libs/platform/settings.js';
import { directionView, type Direction } from '../../libs/store/direction-repository.js';
import { Store } from '../../libs/store/store.js';
import { changeSettings } from './domains-settings.js';

@Injectable()
export class DomainsService {
  constructor(
    private readonly store: Store,
    private readonly settings: Settings,
  ) {}

  async list(): Promise<DomainView[]> {
    const names = new Set((await this.store.directions.list()).map(({ domain }) => domain));
    const views = [];
    for (const name of names) views.push(await this.get(name));
    return views;
  }

  async get(name: string): Promise<DomainView> {
    const { domains, ledger, orders } = this.store;
    const directions = await directionsOf(this.store, name);
    const { domainId } = directions[0]!;
    const own = await domains.ownSettings(name);
    const settings = resolveSettings(own);
    const cpuHour = settings.prices.cpuHour ?? this.settings.microsPerCoreHour / MICROS_PER_DOLLAR;
    const onOrder = await orders.committedMicros(domainId);
    const words = await ledger.spentMicros(domainId, 'words');
    const compute = await ledger.spentMicros(domainId, 'compute');
    const left = settings.budget === null ? null : toMicros(settings.budget) - words - compute - onOrder;
    return {
      name,
      directions: await Promise.all(directions.map((direction) => this.#viewOf(direction))),
      settings: { ...settings, prices: { ...settings.prices, cpuHour } },
      own,
      micros: { words, compute, onOrder, left },
    };
  }

  /** A budget under what is committed is taken: it cancels nothing, and lets no further order through. */
  async change(name: string, change: SettingsChange): Promise<DomainView> {
    await this.store.transaction(async (transaction) => {
      const { domains } = transaction;
      const directions = await directionsOf(transaction, name);
      const { domainId } = directions[0]!;
      await domains.lock(domainId);
      await domains.replaceSettings(domainId, changeSettings(await domains.ownSettings(name), change));
      if (change.autoTrainPairs) for (const one of directions) await queueAutomaticRound(transaction, one);
    });
    return this.get(name);
  }

  async #viewOf(direction: Direction): Promise<DomainView['directions'][number]> {
    const { trainings } = this.store;
    const open = await trainings.findOpen(direction.id);
    const round = open && (await trainings.isRound(open.id)) ? open.id : null;
    const newPairs = await trainings.countNewPairs(direction.id);
    return { ...directionView(direction), liveVersion: direction.liveVersion, newPairs, round };
  }
}

/** Settings make no domain, so that a cap cannot land on a misspelt name. */
async function directionsOf({ directions }: Store, domain: string): Promise<Direction[]> {
  const found = await directions.list({ domain });
  return found.length > 0 ? found : [await directions.require({ domain })];
}

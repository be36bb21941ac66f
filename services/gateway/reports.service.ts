import { Injectable } from '@nestjs/common';
import type {
  DirectionReport,
  DistanceReport,
  DomainReport,
  Report,
  ReportQuery,
} from '../../libs/contracts/reports.js';
import { errorMessage, InputError } from '../../libs/foundation/errors.js';
import { toMicros } from '../../libs/foundation/money.js';
import { Distances } from '../../libs/platform/distances.js';
import { advise, rank } from '../../libs/report/advice.js';
import { billOf } from '../../libs/report/bill.js';
import { forecastOf } from '../../libs/report/forecast.js';
import { directionView, type Direction } from '../../libs/store/direction-repository.js';
import { Store } from '../../libs/store/store.js';
import { DomainsService } from './domains.service.js';
import { readHistory } from './reports-versions.js';

/** Enough for a smooth density. */
const DISTANCE_SAMPLE = 1000;

/** Sets what each domain has spent against what that bought. It changes nothing. */
@Injectable()
export class ReportsService {
  constructor(
    private readonly store: Store,
    private readonly domains: DomainsService,
    private readonly distances: Distances,
  ) {}

  async report(query: ReportQuery): Promise<Report> {
    const { domain, from, to } = query;
    const directions = await this.store.directions.list({ domain, from, to });
    if (directions.length === 0) {
      // That refuses the name, and says which there are.
      if (domain !== undefined) await this.store.directions.require({ domain, from, to });
      if (from ?? to)
        throw new InputError('No domain has those languages. Leave out --from and --to to see all.');
    }
    const domains = [];
    for (const id of new Set(directions.map(({ domainId }) => domainId))) {
      const own = directions.filter(({ domainId }) => domainId === id);
      domains.push(await this.#domain(own, query));
    }
    const ranking = rank(domains.flatMap((report) => report.directions));
    return { createdAt: new Date().toISOString(), ranking, domains };
  }

  async #domain(directions: readonly Direction[], query: ReportQuery): Promise<DomainReport> {
    const { name: domain, settings, micros } = await this.domains.get(directions[0]!.domain);
    const { prices, stopBelow } = settings;
    const budget =
      settings.budget === null
        ? null
        : { micros: toMicros(settings.budget), leftMicros: Math.max(0, micros.left!) };
    const reports: DirectionReport[] = [];
    let trainingMicros = 0;
    for (const direction of directions) {
      const { pairWords, ...history } = await readHistory(this.store, direction);
      const { pairWordsOnOrder, ...orders } = await this.store.spending.orderTotals(direction.id);
      const forecast = forecastOf({ ...history, ...orders, fromWords: pairWords + pairWordsOnOrder }, prices);
      const wantsDistances = query.distances ?? query.format === 'html';
      reports.push({
        ...directionView(direction),
        ...history,
        ...orders,
        forecast,
        advice: advise(forecast, stopBelow, budget?.leftMicros),
        distances: wantsDistances ? await this.#distances(direction) : undefined,
      });
      const newest = history.versions.at(-1)!.version;
      trainingMicros += (await this.store.ledger.costOfVersion(direction.id, newest)).micros;
    }
    return { domain, budget, directions: reports, bill: billOf(prices, { ...query, trainingMicros }) };
  }

  async #distances(direction: Direction): Promise<DistanceReport> {
    const { segments, spending } = this.store;
    const lastPosition = await segments.lastPosition(direction.id, 'pool');
    const pool = await segments.sample(direction.id, 'pool', lastPosition, DISTANCE_SAMPLE);
    if (pool.length === 0) return { missing: 'The direction has no pool; attune import --as pool adds one.' };
    const ordered = await spending.samplePicked(direction.id, DISTANCE_SAMPLE);
    try {
      const cosines = await this.distances.of(direction, { pool: pool.map(({ source }) => source), ordered });
      return { cosines };
    } catch (error) {
      // The rest of a report needs neither a model nor general text, so it goes out without them.
      return { missing: errorMessage(error) };
    }
  }
}

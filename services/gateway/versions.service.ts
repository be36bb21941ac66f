import { Injectable } from '@nestjs/common';
import type { DirectionSelector } from '../../libs/contracts/directions.js';
import type { LiveChange, PromotionRequest, VersionView } from '../../libs/contracts/versions.js';
import { InputError } from '../../libs/foundation/errors.js';
import { directionView, type Direction } from '../../libs/store/direction-repository.js';
import { Store } from '../../libs/store/store.js';
import type { Version } from '../../libs/store/version-repository.js';

@Injectable()
export class VersionsService {
  constructor(private readonly store: Store) {}

  async list({ domain, from, to }: Partial<DirectionSelector>): Promise<VersionView[]> {
    const directions = await this.store.directions.list({ domain, from, to });
    // For its message, which names what there is.
    if (directions.length === 0 && domain !== undefined)
      await this.store.directions.require({ domain, from, to });
    const views = [];
    for (const direction of directions) {
      views.push(await this.#view(direction));
      for (const version of await this.store.versions.list(direction.id)) {
        views.push(await this.#view(direction, version));
      }
    }
    return views;
  }

  promote(request: PromotionRequest): Promise<LiveChange> {
    return this.#changeLive(request, async ({ directions, versions }, direction) => {
      const number = request.version ?? (await versions.newestNumber(direction.id));
      if (number === 0 && request.version === undefined) {
        throw new InputError(
          `${direction.domain} has no trained version to promote. Run: attune train --domain ${direction.domain}`,
        );
      }
      if (number !== 0 && number !== direction.liveVersion) {
        const version = await versions.getUsable(direction, number);
        if (!request.force) checkPassed(version);
      }
      await directions.promote(direction, number);
      return number;
    });
  }

  rollBack(selector: DirectionSelector): Promise<LiveChange> {
    return this.#changeLive(selector, ({ directions }, direction) => directions.rollBack(direction));
  }

  #changeLive(
    selector: DirectionSelector,
    change: (transaction: Store, locked: Direction) => Promise<number>,
  ): Promise<LiveChange> {
    return this.store.transaction(async (transaction) => {
      const { id } = await transaction.directions.require(selector);
      const direction = await transaction.directions.lock(id);
      const version = await change(transaction, direction);
      return { ...directionView(direction), version, previous: direction.liveVersion };
    });
  }

  /** Without `version`, the base model. */
  async #view(direction: Direction, version?: Version): Promise<VersionView> {
    const number = version?.number ?? 0;
    return {
      ...directionView(direction),
      version: number,
      live: number === direction.liveVersion,
      barredBy: version?.barredBy ?? null,
      createdAt: (version ?? direction).createdAt,
      training: version?.provenance ?? null,
      evaluation: version?.evaluation ?? null,
      cost: await this.store.ledger.costOfVersion(direction.id, number),
    };
  }
}

function checkPassed({ number, evaluation }: Version): void {
  if (evaluation?.gate.verdict === 'passed') return;
  const unmet = evaluation?.gate.checks.filter(
    ({ outcome }) => outcome !== 'passed' && outcome !== 'not-made',
  );
  const why =
    unmet?.map(({ reason }) => reason).join(' ') ?? 'Its scoring was interrupted; attune train finishes it.';
  throw new InputError(
    `Version ${number} has not passed the gate. ${why} To put it live anyway, add --force.`,
  );
}

import { Inject, Injectable } from '@nestjs/common';
import type { ImportRequest } from '../../libs/contracts/corpora.js';
import { InputError } from '../../libs/foundation/errors.js';
import type { Supervision } from '../../libs/foundation/progress.js';
import { checkDirection, defaultModel } from '../../libs/models/directions.js';
import { MODEL_SOURCE, type ModelSource } from '../../libs/platform/tokens.js';
import type { Direction, NewDirection } from '../../libs/store/direction-repository.js';
import { Store } from '../../libs/store/store.js';

/** Works out which direction an import is for, and checks the base model of a new one. It stores nothing. */
@Injectable()
export class ImportTarget {
  constructor(
    private readonly store: Store,
    @Inject(MODEL_SOURCE) private readonly models: ModelSource,
  ) {}

  async resolve(request: ImportRequest, supervision: Supervision): Promise<NewDirection> {
    const existing = await this.store.directions.find(request);
    if (existing) {
      if (request.model !== undefined && request.model !== existing.model?.id) {
        checkSameBase(existing, await this.models.resolveModel(request.model, supervision));
      }
      return existing;
    }

    const { domain, from, to } = request;
    if (from === undefined || to === undefined) {
      throw new InputError(
        `The first import into a direction of ${domain} needs its languages. Give --from and --to.`,
      );
    }
    if (from === to) throw new InputError(`--from and --to are both ${from}. Give two different languages.`);
    const model = await this.models.resolveModel(request.model ?? defaultModel({ from, to }), supervision);
    await checkDirection(model, { from, to });
    return { domain, from, to, model };
  }
}

export function checkSameBase(direction: Direction, wanted: Direction['model']): void {
  if (!direction.model || !wanted) return;
  const { id, revision } = direction.model;
  if (wanted.revision === revision) return;
  throw new InputError(
    `${direction.domain} (${direction.from} to ${direction.to}) is built on ${id}@${revision.slice(0, 7)}, not on ` +
      `${wanted.id}@${wanted.revision.slice(0, 7)}. Leave out --model, or give another --domain.`,
  );
}

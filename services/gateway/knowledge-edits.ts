import { Inject, Injectable } from '@nestjs/common';
import type { DirectionSelector } from '../../libs/contracts/directions.js';
import { InputError } from '../../libs/foundation/errors.js';
import { checkDirection, defaultModel } from '../../libs/models/directions.js';
import { Memories } from '../../libs/platform/memories.js';
import { MODEL_SOURCE, type ModelSource } from '../../libs/platform/tokens.js';
import type { Direction, NewDirection } from '../../libs/store/direction-repository.js';
import { Store } from '../../libs/store/store.js';

type Target = DirectionSelector & { model?: string };

/** The transaction in which a request changes terms or files a correction. */
@Injectable()
export class KnowledgeEdits {
  constructor(
    private readonly store: Store,
    private readonly memories: Memories,
    @Inject(MODEL_SOURCE) private readonly models: ModelSource,
  ) {}

  /** Creates the direction if it is new and `target` gives both languages. The next translation sees the edit. */
  async apply<Result>(
    target: Target,
    edit: (transaction: Store, direction: Direction) => Promise<Result>,
  ): Promise<Result> {
    const wanted = await this.#resolve(target);
    const { before, result } = await this.store.transaction(async (transaction) => {
      const { directions } = transaction;
      const locked = await directions.lock((await directions.create(wanted)).id);
      await directions.raiseRevision(locked.id);
      return { before: locked, result: await edit(transaction, locked) };
    });
    await this.memories.carryOver(before);
    return result;
  }

  async #resolve(target: Target): Promise<NewDirection> {
    const { domain, from, to, model: reference } = target;
    if (from === undefined || to === undefined || (await this.store.directions.find(target))) {
      const direction = await this.store.directions.require(target);
      if (reference === undefined || reference === direction.model?.id) return direction;
      throw new InputError(`--model is only for a new direction, and ${domain} has this one. Leave it out.`);
    }
    if (from === to) throw new InputError(`--from and --to are both ${from}. Give two different languages.`);
    const model = await this.models.resolveModel(reference ?? defaultModel({ from, to }));
    await checkDirection(model, { from, to });
    return { domain, from, to, model };
  }
}

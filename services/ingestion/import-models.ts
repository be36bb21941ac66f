import type { ImportRequest } from '../../libs/contracts/corpora.js';
import { InputError } from '../../libs/foundation/errors.js';
import type { Languages } from '../../libs/foundation/pairs.js';
import type { Supervision } from '../../libs/foundation/progress.js';
import { checkDirection, defaultModel } from '../../libs/models/directions.js';
import type { ModelFiles } from '../../libs/models/model-files.js';
import type { ModelSource } from '../../libs/platform/tokens.js';
import type { BaseModel, Direction } from '../../libs/store/direction-repository.js';
import { sameLanguages } from './import-languages.js';

/** Works out the base model of each direction of an import. It stores nothing. */
export class ImportModels {
  readonly #resolved = new Map<string, ModelFiles>();

  constructor(
    private readonly request: Pick<ImportRequest, 'model' | 'forTraining'>,
    private readonly existing: readonly Direction[],
    private readonly models: ModelSource,
    private readonly supervision: Supervision,
  ) {}

  /** Refuses what `of` would refuse, but downloads no model that the user did not name. */
  async check(languages: Languages): Promise<void> {
    if (this.request.model !== undefined) await this.of(languages);
    else if (!this.#stored(languages)?.model) this.#default(languages);
  }

  /** Null for a direction that the default model lacks, unless the import is for training. */
  async of(languages: Languages): Promise<BaseModel | null> {
    const { model: named } = this.request;
    const stored = this.#stored(languages);
    if (stored?.model) {
      if (named !== undefined && named !== stored.model.id) checkSameBase(stored, await this.#resolve(named));
      return stored.model;
    }
    const reference = named ?? this.#default(languages);
    if (reference === undefined) return null;
    const model = await this.#resolve(reference);
    await checkDirection(model, languages);
    return model;
  }

  #stored(languages: Languages): Direction | undefined {
    return this.existing.find((direction) => sameLanguages(direction, languages));
  }

  #default(languages: Languages): string | undefined {
    try {
      return defaultModel(languages);
    } catch (error) {
      if (this.request.forTraining || !(error instanceof InputError)) throw error;
      return undefined;
    }
  }

  async #resolve(reference: string): Promise<ModelFiles> {
    const model =
      this.#resolved.get(reference) ?? (await this.models.resolveModel(reference, this.supervision));
    this.#resolved.set(reference, model);
    return model;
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

import { Inject, Injectable } from '@nestjs/common';
import type { Compute } from '../compute/jobs.js';
import { InputError } from '../foundation/errors.js';
import { cosinesToMean } from '../sampling/geometry.js';
import type { Direction } from '../store/direction-repository.js';
import { Store } from '../store/store.js';
import { generalSources } from './general-text.js';
import { COMPUTE } from './tokens.js';
import { VersionFiles } from './version-files.js';

/** How far texts lie from general text, by SIF over the base model's embeddings, as `sif-tail` sees it. */
@Injectable()
export class Distances {
  constructor(
    private readonly store: Store,
    private readonly versionFiles: VersionFiles,
    @Inject(COMPUTE) private readonly compute: Compute,
  ) {}

  /**
   * Each text's cosine to the mean of the direction's general text, which the answer has too, as the set `general`.
   * A text of which the model knows nothing has 0.
   */
  async of(direction: Direction, sets: Record<string, string[]>): Promise<Record<string, number[]>> {
    const general = await generalSources(this.store, direction);
    if (general.length === 0) {
      throw new InputError(
        `There is no general text in ${direction.from} to compare with; attune import --as general adds some.`,
      );
    }
    const all = Object.entries({ general, ...sets });
    const { model, from, to } = await this.versionFiles.open(direction, 0);
    const texts = all.flatMap(([, set]) => set);
    const encoder = { kind: 'model', corpus: general } as const;
    const vectors = await this.compute.embed({ encoder, model, from, to, texts });
    const cosines = cosinesToMean(vectors, general.length).map((cosine) => cosine || 0);
    return Object.fromEntries(all.map(([name, set]) => [name, cosines.splice(0, set.length)]));
  }
}

import { Inject, Injectable } from '@nestjs/common';
import type { TranslationJob } from '../compute/jobs.js';
import type { Supervision } from '../foundation/progress.js';
import { baseModelOf, type Direction } from '../store/direction-repository.js';
import { Store } from '../store/store.js';
import { Blobs } from './blobs.js';
import { MODEL_SOURCE, type ModelSource } from './tokens.js';

export type RunnableVersion = Omit<TranslationJob, 'texts' | 'guides' | 'beam'>;

/** The one way from a version's number to its files, so that what is scored is what is served. */
@Injectable()
export class VersionFiles {
  constructor(
    private readonly store: Store,
    private readonly blobs: Blobs,
    @Inject(MODEL_SOURCE) private readonly models: ModelSource,
  ) {}

  async open(direction: Direction, number: number, supervision?: Supervision): Promise<RunnableVersion> {
    const version = number === 0 ? undefined : await this.store.versions.getUsable(direction, number);
    return {
      from: direction.from,
      to: direction.to,
      model: await this.models.reopenModel(baseModelOf(direction), supervision),
      adapterPath: version && this.blobs.localPath(version.adapterKey),
    };
  }
}

import { Module, type DynamicModule } from '@nestjs/common';
import type { Compute } from '../compute/jobs.js';
import { Store } from '../store/store.js';
import { Blobs } from './blobs.js';
import { Contradictions } from './contradictions.js';
import { Distances } from './distances.js';
import { Glossaries } from './glossaries.js';
import { Guides } from './guides.js';
import { Measurements } from './measurements.js';
import { Memories } from './memories.js';
import { Operations } from './operations.js';
import { Settings } from './settings.js';
import { StoredTranslations } from './stored-translations.js';
import { TaskWorker } from './task-worker.js';
import { COMPUTE, MODEL_SOURCE, type ModelSource } from './tokens.js';
import { Uploads } from './uploads.js';
import { VectorWork } from './vector-work.js';
import { VersionFiles } from './version-files.js';

/** What the services run on. Whoever opens these closes them. */
export interface Ports {
  settings: Settings;
  store: Store;
  blobs: Blobs;
  compute: Compute;
  models: ModelSource;
}

@Module({})
export class PlatformModule {
  static over({ settings, store, blobs, compute, models }: Ports): DynamicModule {
    const providers = [
      { provide: Settings, useValue: settings },
      { provide: Store, useValue: store },
      { provide: Blobs, useValue: blobs },
      { provide: COMPUTE, useValue: compute },
      { provide: MODEL_SOURCE, useValue: models },
      Contradictions,
      Distances,
      Glossaries,
      Guides,
      Measurements,
      Memories,
      Operations,
      StoredTranslations,
      TaskWorker,
      Uploads,
      VectorWork,
      VersionFiles,
    ];
    return { module: PlatformModule, global: true, providers, exports: providers };
  }
}

import { Inject, Injectable } from '@nestjs/common';
import type { Compute } from '../compute/jobs.js';
import type { Progress, Supervision } from '../foundation/progress.js';
import type { Direction } from '../store/direction-repository.js';
import { inChunks } from '../store/rows.js';
import { Store } from '../store/store.js';
import { COMPUTE } from './tokens.js';
import { VersionFiles } from './version-files.js';

/** Large enough to keep the model's batches full; an interruption loses one such chunk at most. */
const TEXTS_PER_SAVE = 600;

/** Translates test and general text, each text once for each version. */
@Injectable()
export class StoredTranslations {
  constructor(
    private readonly store: Store,
    private readonly versionFiles: VersionFiles,
    @Inject(COMPUTE) private readonly compute: Compute,
  ) {}

  /** One translation for each text, in order. `direction` was read before `texts`. `stage` names the work. */
  async translate(
    { direction, version, texts }: { direction: Direction; version: number; texts: readonly string[] },
    { stage, signal, onProgress }: Supervision & { stage: string },
  ): Promise<string[]> {
    const known = await this.store.translations.find(direction.id, version, texts);
    const missing = [...new Set(texts)].filter((text) => !known.has(text));
    let done = 0;
    const report = (progress: Progress) =>
      onProgress?.(
        progress.unit === 'segments'
          ? { stage, unit: 'segments', done: done + progress.done, total: missing.length }
          : progress,
      );
    for (const chunk of inChunks(missing, TEXTS_PER_SAVE)) {
      const runnable = await this.versionFiles.open(direction, version, { signal, onProgress });
      const translations = await this.compute.translate(
        { ...runnable, texts: chunk },
        { signal, onProgress: report },
      );
      const pairs = chunk.map((source, index) => ({ source, target: translations[index]!.text }));
      await this.store.transaction(async (transaction) => {
        // An erasure raises the revision, and what it took away meanwhile must not come back.
        const { revision } = await transaction.directions.lock(direction.id);
        if (revision === direction.revision)
          await transaction.translations.save(direction.id, version, pairs);
      });
      for (const { source, target } of pairs) known.set(source, target);
      done += chunk.length;
    }
    return texts.map((text) => known.get(text)!);
  }
}

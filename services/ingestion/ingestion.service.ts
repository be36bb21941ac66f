import { Injectable, type OnModuleInit } from '@nestjs/common';
import type { ImportRequest } from '../../libs/contracts/corpora.js';
import { checkTrainable } from '../../libs/contracts/trainable.js';
import { findQuoting } from '../../libs/formats/rows.js';
import { readTsv } from '../../libs/formats/tsv.js';
import { InputError } from '../../libs/foundation/errors.js';
import type { Attempt } from '../../libs/platform/attempt.js';
import { TaskWorker, type TaskHandler } from '../../libs/platform/task-worker.js';
import { Uploads } from '../../libs/platform/uploads.js';
import type { StagedRow } from '../../libs/store/staging-repository.js';
import { Store } from '../../libs/store/store.js';
import { checkSameBase, ImportTarget } from './import-target.js';
import { publish } from './publish.js';

/** Rows are staged when this much text has gathered. */
const BATCH_CHARACTERS = 1_000_000;
const BATCH_ROWS = 5000;
const VISIBLE = /[^\s\p{Cc}\p{Cf}]/u;

/** Reads an import's files into a staging table, then stores all of them in one transaction. */
@Injectable()
export class IngestionService implements TaskHandler, OnModuleInit {
  /** A second try would read the same files to the same end. */
  readonly maxFailures = 1;

  constructor(
    private readonly store: Store,
    private readonly uploads: Uploads,
    private readonly target: ImportTarget,
    private readonly worker: TaskWorker,
  ) {}

  onModuleInit(): void {
    this.worker.register('import', this);
  }

  async queue(importId: string): Promise<void> {
    const { request } = await this.store.imports.get(importId);
    await this.store.tasks.record({
      operationId: importId,
      kind: 'import',
      domain: request.domain,
      directionId: null,
    });
  }

  async run(attempt: Attempt): Promise<void> {
    const { request } = await this.store.imports.get(attempt.task.operationId);
    try {
      await this.store.withStaging(async (store) => {
        // The files come first, so that a bad one is refused before a model is downloaded.
        await this.#stage(store, request, attempt);
        const wanted = await this.target.resolve(request, attempt);
        attempt.signal.throwIfAborted();
        await attempt.complete(async (transaction) => {
          const { id } = await transaction.directions.create(wanted);
          const direction = await transaction.directions.lock(id);
          checkSameBase(direction, wanted.model);
          const result = await publish(transaction, direction, request.files);
          if (request.forTraining) checkTrainable(result.totals);
          await transaction.imports.finish(attempt.task.operationId, result);
        }, store);
      });
    } finally {
      // After an abort the files are for whoever takes the task next.
      if (!attempt.signal.aborted) for (const { upload } of request.files) await this.uploads.remove(upload);
    }
  }

  async #stage(store: Store, request: ImportRequest, { signal, onProgress }: Attempt): Promise<void> {
    const { staging, directions } = store;
    const { files } = request;
    const languages = (await directions.find(request)) ?? request;
    const total = files.reduce((sum, { upload }) => sum + upload.bytes, 0);
    let done = 0;
    async function* abortable(bytes: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
      for await (const chunk of bytes) {
        signal.throwIfAborted();
        yield chunk;
      }
    }
    async function* counted(bytes: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
      for await (const chunk of abortable(bytes)) {
        onProgress({ stage: 'Reading', done: (done += chunk.length), total, unit: 'bytes' });
        yield chunk;
      }
    }

    let position = 0;
    for (const [file, { name, role, upload }] of files.entries()) {
      const batch: StagedRow[] = [];
      let characters = 0;
      let hasPair = false;
      const quoting = await findQuoting(abortable(this.uploads.read(upload)), name);
      const rows = readTsv(counted(this.uploads.read(upload)), name, { quoting, languages });
      for await (const { source, target } of rows) {
        const isPair = VISIBLE.test(source) && VISIBLE.test(target);
        hasPair ||= isPair;
        batch.push({ position: ++position, file, role, source, target, dropped: isPair ? null : 'empty' });
        characters += source.length + target.length;
        if (characters < BATCH_CHARACTERS && batch.length < BATCH_ROWS) continue;
        await staging.add(batch.splice(0));
        characters = 0;
      }
      if (!hasPair) {
        throw new InputError(`${name} holds no pairs: every row has an empty side. Fill in both columns.`);
      }
      await staging.add(batch);
    }
  }
}

import { Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import type { ExportRequest, ImportRequest, ImportResult, Upload } from '../../libs/contracts/corpora.js';
import type { Operation } from '../../libs/contracts/tasks.js';
import { writeTsv } from '../../libs/formats/tsv.js';
import type { Pair } from '../../libs/foundation/pairs.js';
import { isGone } from '../../libs/platform/holder.js';
import { Operations } from '../../libs/platform/operations.js';
import { Uploads } from '../../libs/platform/uploads.js';
import { Store } from '../../libs/store/store.js';

@Injectable()
export class CorporaService implements BeforeApplicationShutdown {
  #hasUploaded = false;

  constructor(
    private readonly store: Store,
    private readonly uploads: Uploads,
    private readonly operations: Operations,
  ) {}

  async upload(content: AsyncIterable<Uint8Array>): Promise<Upload> {
    if (!this.#hasUploaded) {
      this.#hasUploaded = true;
      await this.uploads.removeThoseOfEndedProcesses();
      await this.#cancelInterruptedImports();
    }
    return this.uploads.receive(content);
  }

  async startImport(request: ImportRequest): Promise<Operation<ImportResult>> {
    const importId = await this.store.transaction(async ({ imports, outbox }) => {
      const id = await imports.create(request);
      await outbox.add(id, 'corpus.uploaded', { importId: id });
      return id;
    });
    this.operations.follow(importId);
    return this.importStatus(importId);
  }

  async importStatus(id: string): Promise<Operation<ImportResult>> {
    const { result } = await this.store.imports.get(id);
    return this.operations.status(id, result);
  }

  async export(request: ExportRequest): Promise<{ rows: number; tsv: AsyncIterable<string> }> {
    const { directions, segments } = this.store;
    const { id } = await directions.require(request);
    const [lastPosition, totals] = await Promise.all([segments.lastPosition(id), segments.totals(id)]);
    return { rows: totals[request.role], tsv: asTsv(segments.pages(id, request.role, lastPosition)) };
  }

  async beforeApplicationShutdown(): Promise<void> {
    if (!this.#hasUploaded) return;
    await this.uploads.removeOwn();
    // On a full disk this must not hide the command's own error; the next upload does it again.
    await this.#cancelInterruptedImports().catch(() => undefined);
  }

  /** An import's files last only as long as the process that took them: run again, the command uploads them anew. */
  async #cancelInterruptedImports(): Promise<void> {
    for (const task of await this.store.tasks.unfinished('import')) {
      const hasEnded = task.state === 'interrupted' || (task.holder !== null && isGone(task.holder));
      if (hasEnded) await this.store.transaction(({ tasks }) => tasks.cancel(task));
    }
  }
}

/** One string for each page, since a write for each row would take most of the time. */
async function* asTsv(pages: AsyncIterable<Pair[]>): AsyncIterable<string> {
  for await (const page of pages) {
    let text = '';
    for await (const line of writeTsv(page)) text += line;
    yield text;
  }
}

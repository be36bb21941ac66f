import { Injectable, type BeforeApplicationShutdown } from '@nestjs/common';
import type {
  CorpusView,
  DirectionImport,
  ImportRequest,
  ImportResult,
  ImportSummary,
  Upload,
} from '../../libs/contracts/corpora.js';
import type { DirectionSelector } from '../../libs/contracts/directions.js';
import { isTermRole } from '../../libs/contracts/roles.js';
import type { Operation } from '../../libs/contracts/tasks.js';
import { Contradictions } from '../../libs/platform/contradictions.js';
import { isGone } from '../../libs/platform/holder.js';
import { Operations } from '../../libs/platform/operations.js';
import { Uploads } from '../../libs/platform/uploads.js';
import { Store } from '../../libs/store/store.js';

const MALFORMED_SHOWN = 5;

@Injectable()
export class CorporaService implements BeforeApplicationShutdown {
  #hasUploaded = false;

  constructor(
    private readonly store: Store,
    private readonly uploads: Uploads,
    private readonly operations: Operations,
    private readonly contradictions: Contradictions,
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
    return this.operations.status(id, result && (await this.#report(id, result)));
  }

  async list(selector: DirectionSelector): Promise<CorpusView[]> {
    const { directions, corpora } = this.store;
    const found = await directions.list(selector);
    if (found.length === 0) await directions.require(selector);
    const views = [];
    for (const { id, domain, from, to } of found) {
      for (const corpus of await corpora.list(id)) views.push({ ...corpus, domain, from, to });
    }
    return views;
  }

  async beforeApplicationShutdown(): Promise<void> {
    if (!this.#hasUploaded) return;
    await this.uploads.removeOwn();
    // On a full disk this must not hide the command's own error; the next upload does it again.
    await this.#cancelInterruptedImports().catch(() => undefined);
  }

  /** Adds what quotes the user's text, which is looked up each time so that none of it outlasts an erasure. */
  async #report(id: string, summary: ImportSummary): Promise<ImportResult> {
    const directions = [];
    for (const direction of summary.directions) directions.push(await this.#withContradictions(direction));
    const malformed = summary.dropped.malformed
      ? await this.store.corpora.firstDropped(id, 'malformed', MALFORMED_SHOWN)
      : [];
    return { id, ...(directions.length === 1 ? directions[0] : {}), ...summary, directions, malformed };
  }

  async #withContradictions(imported: DirectionImport): Promise<DirectionImport> {
    const { files, totals } = imported;
    const isConcerned = files.some(
      ({ role, kept }) => kept > 0 && (isTermRole(role) || role === 'pairs' || role === 'corrections'),
    );
    if (!isConcerned || totals.pairs === 0 || totals.glossary + totals['do-not-translate'] === 0)
      return imported;
    return {
      ...imported,
      contradictions: await this.contradictions.of(await this.store.directions.require(imported)),
    };
  }

  /** An import's files last only as long as the process that took them: run again, the command uploads them anew. */
  async #cancelInterruptedImports(): Promise<void> {
    for (const task of await this.store.tasks.unfinished('import')) {
      const hasEnded = task.state === 'interrupted' || (task.holder !== null && isGone(task.holder));
      if (hasEnded) await this.store.transaction(({ tasks }) => tasks.cancel(task));
    }
  }
}

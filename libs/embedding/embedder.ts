import { hash } from 'node:crypto';
import type { Supervision } from '../foundation/progress.js';
import type { ModelFiles } from '../models/model-files.js';
import type { EmbeddingJob, Encoder } from './encoder.js';
import { prose } from './lookup-words.js';
import { openModelTokens } from './model-tokens.js';
import { SifEncoder } from './sif.js';
import type { Vectors } from './vectors.js';
import { openWordTable } from './word-table.js';

/** Runs embedding jobs in the calling process, one at a time. The last encoder stays open for the next shard. */
export class Embedder {
  #open: { key: string; encoder: Encoder } | undefined;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly openBert: (model: ModelFiles) => Promise<Encoder>) {}

  embed(job: EmbeddingJob, supervision: Supervision = {}): Promise<Vectors> {
    const vectors = this.#turn.then(async () => {
      supervision.signal?.throwIfAborted();
      return (await this.#encoderOf(job)).embed(prose(job.texts), supervision);
    });
    this.#turn = vectors.catch(() => undefined);
    return vectors;
  }

  /** Call it when no job is running. */
  async close(): Promise<void> {
    const encoder = this.#open?.encoder;
    this.#open = undefined;
    await encoder?.close();
  }

  async #encoderOf(job: EmbeddingJob): Promise<Encoder> {
    const key = hash('sha256', JSON.stringify([job.encoder, job.model.revision, job.from, job.to]));
    if (this.#open?.key !== key) {
      await this.close();
      this.#open = { key, encoder: await this.#openEncoder(job) };
    }
    return this.#open.encoder;
  }

  async #openEncoder({ encoder, model, from, to }: EmbeddingJob): Promise<Encoder> {
    switch (encoder.kind) {
      case 'model':
        return SifEncoder.fit(await openModelTokens(model, { from, to }), prose(encoder.corpus));
      case 'words':
        return SifEncoder.fit(await openWordTable(encoder.tablePath), prose(encoder.corpus));
      case 'bert':
        return this.openBert(encoder.model);
    }
  }
}

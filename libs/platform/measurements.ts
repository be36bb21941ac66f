import { Injectable } from '@nestjs/common';
import type { EncoderFile, EncoderRequest } from '../contracts/embedding.js';
import { countTexts, cutShards, joinShards, type Shard } from '../embedding/shards.js';
import type { Languages } from '../foundation/pairs.js';
import type { Supervision } from '../foundation/progress.js';
import type { ModelFiles } from '../models/model-files.js';
import type { Needs, Signals } from '../sampling/selection.js';
import type { Direction } from '../store/direction-repository.js';
import { Store } from '../store/store.js';
import { Blobs } from './blobs.js';
import { MOST_GENERAL_SOURCES } from './general-text.js';
import { Uploads } from './uploads.js';
import { measurementGone, VectorFiles, type MeasurementPlan } from './vector-files.js';
import { VectorWork } from './vector-work.js';

export interface Wanted {
  encoder: EncoderRequest;
  needs: Needs;
  /** What SIF is fitted on. Where it is empty, the texts that need vectors stand in for it. */
  general: readonly string[];
}

/** How other services have sentence vectors and the model's uncertainty measured. */
@Injectable()
export class Measurements {
  constructor(
    private readonly store: Store,
    private readonly blobs: Blobs,
    private readonly uploads: Uploads,
    private readonly work: VectorWork,
  ) {}

  /** Sets the embedding service to work, which ends in `vectors.ready`. It uses up the encoder's uploads. */
  async request(
    transaction: Store,
    { operationId, direction, ...wanted }: Wanted & { operationId: string; direction: Direction },
  ): Promise<void> {
    const { liveVersion } = await transaction.directions.lock(direction.id);
    await this.#sweep(transaction, direction.id, operationId);
    const plan = { ...planOf(wanted), version: liveVersion };
    const files = VectorFiles.of(this.blobs, direction.id, operationId);
    await files.write('plan', plan);
    for (const [index, shard] of plan.shards.entries()) {
      await files.write(`texts-${index + 1}`, textsOf(shard, wanted.needs));
    }
    if (plan.encoder.kind === 'words') {
      const { vectors, counts } = plan.encoder;
      await this.uploads.keep(vectors.upload, files.key('vectors'));
      if (counts) await this.uploads.keep(counts.upload, files.key('counts'));
    }
    await transaction.vectors.create(operationId, direction.id, plan.shards.length + 1);
    await transaction.outbox.add(operationId, 'vectors.requested', { operationId });
  }

  /** Call it after `vectors.ready`. */
  async read(operationId: string): Promise<Signals> {
    const files = await this.#filesOf(operationId);
    if (!files) throw measurementGone();
    return joinShards((await files.read('plan')).shards, (index) => files.read(`result-${index + 1}`));
  }

  /** Removes all that is stored for the operation, if anything is. Call it outside a transaction. */
  async discard(operationId: string): Promise<void> {
    const files = await this.#filesOf(operationId);
    if (!files) return;
    await this.store.vectors.remove(operationId);
    await files.remove();
  }

  /**
   * The same signals at once, without tasks. It reads the encoder's files at each call, and leaves them in place.
   * `operationId` names the operation, if any, whose `request` has taken those files.
   */
  async measure(
    request: Wanted & { model: ModelFiles; languages: Languages; adapterPath?: string; operationId?: string },
    supervision: Supervision = {},
  ): Promise<Signals> {
    const { model, languages, adapterPath, needs } = request;
    const work = { plan: planOf(request), files: new VectorFiles(this.blobs, this.uploads.scratchPrefix()) };
    const { shards } = work.plan;
    const kept = request.operationId === undefined ? undefined : await this.#filesOf(request.operationId);
    const inputs = {
      texts: (shard: number) => Promise.resolve(textsOf(shards[shard - 1]!, needs)),
      open: ({ upload, name }: EncoderFile, role: 'vectors' | 'counts') =>
        this.uploads.open(upload, name, kept?.key(role)),
    };
    try {
      await this.work.prepare(work, inputs, supervision);
      return await joinShards(shards, (index) => {
        const shard = shards[index]!;
        const job = { ...languages, model, adapterPath, signal: shard.signal, texts: textsOf(shard, needs) };
        const progress = { done: countTexts(shards.slice(0, index)), total: countTexts(shards) };
        return this.work.measure(work, job, { ...supervision, progress });
      });
    } finally {
      await work.files.remove();
    }
  }

  async #filesOf(operationId: string): Promise<VectorFiles | undefined> {
    const directionId = await this.store.vectors.directionOf(operationId);
    return directionId === undefined ? undefined : VectorFiles.of(this.blobs, directionId, operationId);
  }

  /** Removes what a crash or a cancellation has left of the direction's other measurements. */
  async #sweep({ vectors, tasks }: Store, directionId: string, ownId: string): Promise<void> {
    for (const id of await VectorFiles.operationIds(this.blobs, directionId)) {
      const isCancelled = (await tasks.current(id))?.state === 'cancelled';
      if (id === ownId || ((await vectors.directionOf(id)) !== undefined && !isCancelled)) continue;
      await vectors.remove(id);
      await VectorFiles.of(this.blobs, directionId, id).remove();
    }
  }
}

function planOf({ encoder, needs, general }: Wanted): Omit<MeasurementPlan, 'version'> {
  const isFitted = encoder.kind !== 'bert' && needs.vectors.length > 0;
  const texts = !isFitted ? [] : general.length > 0 ? general : needs.vectors;
  const length = Math.min(texts.length, MOST_GENERAL_SOURCES);
  const corpus = Array.from({ length }, (_, index) => texts[Math.floor((index * texts.length) / length)]!);
  return { encoder, corpus, shards: cutShards(needs, encoder.kind) };
}

function textsOf({ signal, start, end }: Shard, needs: Needs): string[] {
  return needs[signal].slice(start, end);
}

import { isAbsolute } from 'node:path';
import { Inject, Injectable } from '@nestjs/common';
import type { Compute } from '../compute/jobs.js';
import type { EncoderFile } from '../contracts/embedding.js';
import type { EncoderSpec } from '../embedding/encoder.js';
import type { Shard } from '../embedding/shards.js';
import type { InputFile } from '../formats/units.js';
import { InputError } from '../foundation/errors.js';
import type { Supervision } from '../foundation/progress.js';
import { Blobs } from './blobs.js';
import { COMPUTE } from './tokens.js';
import type { MeasurementPlan, VectorFiles } from './vector-files.js';
import type { RunnableVersion } from './version-files.js';

/** So that a translation without a chance has a finite surprise. */
const LEAST_CONFIDENCE = 1e-9;

export interface MeasurementWork {
  plan: Omit<MeasurementPlan, 'version'>;
  files: VectorFiles;
}

/** The steps of a measurement, whether tasks take them or a study does. */
@Injectable()
export class VectorWork {
  constructor(
    private readonly blobs: Blobs,
    @Inject(COMPUTE) private readonly compute: Compute,
  ) {}

  /** Does once what every shard needs: reads the user's files, or fetches the sentence encoder. */
  async prepare(
    { plan: { encoder, corpus, shards }, files }: MeasurementWork,
    inputs: {
      texts(shard: number): Promise<string[]>;
      open(file: EncoderFile, role: 'vectors' | 'counts'): InputFile;
    },
    supervision: Supervision,
  ): Promise<void> {
    const count = shards.filter(({ signal }) => signal === 'vectors').length;
    if (count === 0) return;
    if (encoder.kind === 'bert') {
      const { id, revision } = await resolveSentenceModel(encoder.model, supervision);
      await files.write('sentence-model', { id, revision });
    } else if (encoder.kind === 'words') {
      const { buildWordTable } = await import('../embedding/word-table-builder.js');
      const sources = {
        vectors: inputs.open(encoder.vectors, 'vectors'),
        counts: encoder.counts && inputs.open(encoder.counts, 'counts'),
        corpus,
        async *texts() {
          for (let shard = 1; shard <= count; shard++) yield inputs.texts(shard);
        },
      };
      await files.write('word-table', await buildWordTable(sources, supervision));
    }
  }

  /** One row for each text. Progress counts on from `progress.done`, so that it spans the shards. */
  async measure(
    work: MeasurementWork,
    job: RunnableVersion & { signal: Shard['signal']; texts: string[] },
    { progress, signal, onProgress }: Supervision & { progress: { done: number; total: number } },
  ): Promise<Float32Array> {
    const { model, from, to, adapterPath, texts } = job;
    const stage = job.signal === 'vectors' ? 'Embedding' : 'Scoring uncertainty';
    const report = (done: number) =>
      onProgress?.({ stage, done: progress.done + done, total: progress.total, unit: 'segments' });
    const supervision: Supervision = {
      signal,
      onProgress: (step) => (step.unit === 'segments' ? report(step.done) : onProgress?.(step)),
    };
    report(0);
    if (job.signal === 'vectors') {
      const encoder = await this.#spec(work, supervision);
      return (await this.compute.embed({ encoder, model, from, to, texts }, supervision)).data;
    }
    const outputs = await this.compute.translate(
      { model, from, to, adapterPath, texts, beam: 1 },
      supervision,
    );
    return Float32Array.from(outputs, ({ confidence }) =>
      Math.log(1 / Math.max(confidence, LEAST_CONFIDENCE)),
    );
  }

  async #spec({ plan, files }: MeasurementWork, supervision: Supervision): Promise<EncoderSpec> {
    const { encoder, corpus } = plan;
    if (encoder.kind === 'model') return { kind: 'model', corpus };
    if (encoder.kind === 'words') {
      return { kind: 'words', corpus, tablePath: this.blobs.localPath(files.key('word-table')) };
    }
    const { id, revision } = await files.read('sentence-model');
    const model = await resolveSentenceModel(isAbsolute(id) ? id : `${id}@${revision}`, supervision);
    if (model.revision === revision) return { kind: 'bert', model };
    throw new InputError(`The files in ${id} changed while they were in use. Run the command again.`);
  }
}

async function resolveSentenceModel(reference: string | undefined, supervision: Supervision) {
  return (await import('../models/hub/resolve.js')).resolveSentenceModel(reference, supervision);
}

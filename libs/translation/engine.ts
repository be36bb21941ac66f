import type {
  PairScore,
  ScoringJob,
  TrainingJob,
  TrainingOutcome,
  Translation,
  TranslationJob,
} from '../compute/jobs.js';
import { Embedder } from '../embedding/embedder.js';
import type { EmbeddingJob } from '../embedding/encoder.js';
import type { Vectors } from '../embedding/vectors.js';
import { DerivedCache } from '../foundation/derived-cache.js';
import { InputError } from '../foundation/errors.js';
import type { Languages } from '../foundation/pairs.js';
import type { Supervision } from '../foundation/progress.js';
import { remembered } from '../foundation/remembered.js';
import { NO_ADAPTER, readAdapter, writeAdapter } from '../models/adapter.js';
import { assetsDirectory } from '../models/hub/cache.js';
import { LoadedModel, type OpenSearcher } from '../models/loaded-model.js';
import type { ModelFiles } from '../models/model-files.js';
import { openNetwork } from '../models/open-network.js';
import { openTokenizer, type Tokenizer } from '../models/tokenizer.js';
import { OnnxBackend } from '../tensor/onnx/onnx-backend.js';
import type { Backend } from '../tensor/operations.js';
import { PIPELINE_REVISION } from '../text/revision.js';
import { trainAdapter } from '../training/train-adapter.js';
import { PairScorer } from './pair-scores.js';
import { targetVocabulary, type TargetVocabulary } from './target-vocabulary.js';
import { encodePairs } from './training-pairs.js';
import { Translator } from './translator.js';

interface Direction {
  model: LoadedModel;
  tokenizer: Tokenizer;
  vocabulary: TargetVocabulary;
}

interface Version {
  translator: Translator;
  searcher: OpenSearcher;
}

/** Each holds an adapter, an output layer and attention caches. */
const IDLE_VERSIONS_KEPT = 4;

/** Translates, scores, embeds and trains in the calling process, loading models as jobs name them. */
export class Engine {
  readonly #cache = new DerivedCache(assetsDirectory());
  readonly #backend: Backend;
  readonly #models = new Map<string, LoadedModel>();
  readonly #directions = new Map<string, Promise<Direction>>();
  readonly #versions = new Map<string, Promise<Version>>();
  readonly #scorers = new Map<string, Promise<PairScorer>>();
  /** Running jobs by version, from the least to the most recently used. */
  readonly #jobCounts = new Map<string, number>();
  readonly #embedder = new Embedder(async (model) => {
    const { BertEncoder } = await import('../embedding/bert.js');
    return BertEncoder.open(this.#backend, model);
  });

  constructor({ threads }: { threads: number }) {
    this.#backend = new OnnxBackend({ threads, precision: 'int8', cache: this.#cache });
  }

  async translate(job: TranslationJob, supervision: Supervision = {}): Promise<Translation[]> {
    const key = `${directionKey(job)} ${job.adapterPath ?? ''}`;
    this.#countJob(key, 1);
    try {
      const { translator } = await remembered(this.#versions, key, () => this.#openVersion(job));
      return await translator.translate(job.texts, { ...supervision, beam: job.beam, guides: job.guides });
    } finally {
      this.#countJob(key, -1);
      await this.#evictIdleVersions(IDLE_VERSIONS_KEPT);
    }
  }

  async scorePairs(job: ScoringJob, supervision: Supervision = {}): Promise<(PairScore | null)[]> {
    const scorer = await remembered(this.#scorers, directionKey(job), async () => {
      const { model, tokenizer, vocabulary } = await this.#direction(job);
      return PairScorer.compile(model, tokenizer, vocabulary.common);
    });
    return scorer.score(job.pairs, supervision);
  }

  embed(job: EmbeddingJob, supervision: Supervision = {}): Promise<Vectors> {
    return this.#embedder.embed(job, supervision);
  }

  async train(job: TrainingJob, supervision: Supervision = {}): Promise<TrainingOutcome> {
    const { model, tokenizer, vocabulary } = await this.#direction(job);
    const { backend, network } = model;
    const [fresh, earlier, general, validation] = await Promise.all([
      encodePairs(tokenizer, job.pairs),
      encodePairs(tokenizer, job.earlierPairs),
      encodePairs(tokenizer, job.general),
      encodePairs(tokenizer, job.validation),
    ]);
    const skipped = { ...fresh.skipped };
    for (const [reason, count] of Object.entries(earlier.skipped))
      skipped[reason] = (skipped[reason] ?? 0) + count;
    if (fresh.examples.length + earlier.examples.length === 0) throw nothingUsable('training', skipped);
    if (validation.examples.length === 0) throw nothingUsable('validation', validation.skipped);

    const { adapter, ...outcome } = await trainAdapter(
      {
        backend,
        network,
        data: {
          fresh: fresh.examples,
          earlier: earlier.examples,
          general: general.examples,
          validation: validation.examples,
        },
        recipe: job.recipe,
        commonTokens: vocabulary.common,
        startFrom: job.startFromPath === undefined ? undefined : readAdapter(job.startFromPath, network),
        checkpointPath: job.checkpointPath,
      },
      supervision,
    );
    await writeAdapter(job.outputPath, network, adapter);
    return { ...outcome, skipped, pipelineRevision: PIPELINE_REVISION };
  }

  /** Call it when no job is running. */
  async close(): Promise<void> {
    await this.#evictIdleVersions(0);
    await this.#embedder.close();
    for (const scorer of this.#scorers.values()) await (await scorer).release();
    this.#scorers.clear();
    for (const model of this.#models.values()) await model.close();
    this.#models.clear();
    this.#directions.clear();
  }

  async #openVersion(job: TranslationJob): Promise<Version> {
    const { model, tokenizer, vocabulary } = await this.#direction(job);
    const adapter = job.adapterPath === undefined ? NO_ADAPTER : readAdapter(job.adapterPath, model.network);
    const searcher = await model.openSearcher(adapter, [...vocabulary.shortlist, tokenizer.unknownToken]);
    return { searcher, translator: new Translator(tokenizer, searcher) };
  }

  #direction(job: Languages & { model: ModelFiles }): Promise<Direction> {
    return remembered(this.#directions, directionKey(job), async () => {
      const tokenizer = await openTokenizer(job.model, job);
      const { revision } = job.model;
      const model = this.#models.get(revision) ?? new LoadedModel(this.#backend, openNetwork(job.model));
      this.#models.set(revision, model);
      return { model, tokenizer, vocabulary: await targetVocabulary(model, tokenizer, this.#cache) };
    });
  }

  #countJob(key: string, change: number): void {
    const count = (this.#jobCounts.get(key) ?? 0) + change;
    this.#jobCounts.delete(key);
    this.#jobCounts.set(key, count);
  }

  async #evictIdleVersions(kept: number): Promise<void> {
    const idle = [...this.#jobCounts].filter(([, count]) => count === 0).map(([key]) => key);
    const evicted = idle.slice(0, Math.max(0, idle.length - kept)).map(async (key) => {
      const version = this.#versions.get(key);
      this.#versions.delete(key);
      this.#jobCounts.delete(key);
      await (await version)?.searcher.release();
    });
    await Promise.all(evicted);
  }
}

function directionKey({ model, from, to }: Languages & { model: ModelFiles }): string {
  return `${model.revision} ${from} ${to}`;
}

function nothingUsable(set: string, skipped: Record<string, number>): InputError {
  const reasons = Object.entries(skipped).map(([reason, count]) => `${reason}: ${count}`);
  return new InputError(
    `The model can use none of the ${set} pairs (${reasons.join(', ') || 'there are none'}). ` +
      'Check that the columns hold the languages that you named, or import more pairs.',
  );
}

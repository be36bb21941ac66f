import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { crc32 } from 'node:zlib';
import type {
  Compute,
  Lane,
  PairScore,
  ScoringJob,
  TrainingJob,
  TrainingOutcome,
  Translation,
  TranslationJob,
} from '../../libs/compute/jobs.js';
import type { EmbeddingJob } from '../../libs/embedding/encoder.js';
import type { Vectors } from '../../libs/embedding/vectors.js';
import { writeFileAtomically } from '../../libs/foundation/atomic-file.js';
import type { Pair } from '../../libs/foundation/pairs.js';
import type { Supervision } from '../../libs/foundation/progress.js';
import { Random } from '../../libs/foundation/random.js';
import { PIPELINE_REVISION } from '../../libs/text/revision.js';

/** How many of a sentence's words a model gets right. A sentence is in the domain if it starts with `pump`. */
export interface Skill {
  domain: number;
  general: number;
}

export const BASE_SKILL: Skill = { domain: 4, general: 6 };

const VECTOR_WIDTH = 32;

/** Distinct sentences of eight words, whose right translation is the same in capitals. */
export function madeUpPairs(count: number, seed: number, firstWord = 'pump'): Pair[] {
  const random = new Random(seed);
  const word = () => Array.from({ length: 5 }, () => String.fromCharCode(97 + random.below(26))).join('');
  return Array.from({ length: count }, () => {
    const source = [firstWord, ...Array.from({ length: 7 }, word)].join(' ');
    return { source, target: source.toUpperCase() };
  });
}

/** Stands in for the engine: an adapter is a file that holds a `Skill`. */
export class FakeCompute implements Compute {
  readonly cores = 2;
  readonly trainings: TrainingJob[] = [];
  readonly translations: TranslationJob[] = [];
  readonly scorings: ScoringJob[] = [];
  readonly embeddings: EmbeddingJob[] = [];
  /** Of the next version to be trained. */
  skill: Skill = { domain: 6, general: 6 };
  /** Runs in the middle of each training, once its checkpoint is written. */
  midTraining: (signal: AbortSignal) => Promise<unknown> = async () => undefined;
  midTranslating: (job: TranslationJob, signal: AbortSignal) => Promise<unknown> = async () => undefined;
  midEmbedding: (job: EmbeddingJob, signal: AbortSignal) => Promise<unknown> = async () => undefined;

  async translate(job: TranslationJob, { signal }: Supervision = {}): Promise<Translation[]> {
    await this.midTranslating(job, signal!);
    this.translations.push(job);
    const skill = job.adapterPath ? (JSON.parse(readFileSync(job.adapterPath, 'utf8')) as Skill) : BASE_SKILL;
    return job.texts.map((source) => {
      const right = source.startsWith('pump') ? skill.domain : skill.general;
      const words = source.split(' ').map((word, index) => (index < right ? word.toUpperCase() : word));
      return { text: words.join(' '), confidence: 1, warnings: [] };
    });
  }

  /** A target is likely when it holds its source's last word, in any case. Other text is all fairly likely. */
  async scorePairs(job: ScoringJob): Promise<(PairScore | null)[]> {
    this.scorings.push(job);
    return job.pairs.map(({ source, target }) => {
      const isMadeUp = /^[A-Z]+(?: [A-Z]{5}){7}$/.test(target);
      const fits = target.includes(source.slice(source.lastIndexOf(' ') + 1).toUpperCase());
      return { mean: !isMadeUp || fits ? -1 : -6, tokens: 20 };
    });
  }

  /** Each word adds to a column that its hash picks, so texts that share words lie close. */
  async embed(job: EmbeddingJob, { signal }: Supervision = {}): Promise<Vectors> {
    await this.midEmbedding(job, signal!);
    this.embeddings.push(job);
    const data = new Float32Array(job.texts.length * VECTOR_WIDTH);
    for (const [row, text] of job.texts.entries()) {
      for (const word of text.toLowerCase().match(/\p{L}+/gu) ?? [])
        data[row * VECTOR_WIDTH + (crc32(word) % VECTOR_WIDTH)]!++;
    }
    return { width: VECTOR_WIDTH, data };
  }

  async train(job: TrainingJob, { signal, onProgress }: Supervision = {}): Promise<TrainingOutcome> {
    const resumedAtStep = existsSync(job.checkpointPath) ? 5 : 0;
    await writeFileAtomically(job.checkpointPath, 'step 5');
    this.trainings.push(job);
    onProgress?.({ stage: 'Training', done: 5, total: 10, unit: 'steps' });
    await Promise.all([this.midTraining(signal!), sleep(20)]);
    await writeFileAtomically(job.outputPath, JSON.stringify(this.skill));
    const validationLoss = { start: 2, best: 1 };
    return {
      steps: 10,
      bestStep: 10,
      resumedAtStep,
      validationLoss,
      skipped: {},
      pipelineRevision: PIPELINE_REVISION,
    };
  }

  openLanes(): Lane[] {
    return Array.from({ length: this.cores }, () => this);
  }

  async close(): Promise<void> {}
}

export async function untilAborted(signal: AbortSignal): Promise<never> {
  if (!signal.aborted) await once(signal, 'abort');
  throw signal.reason;
}

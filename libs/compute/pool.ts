import { availableParallelism, totalmem } from 'node:os';
import type { EmbeddingJob } from '../embedding/encoder.js';
import type { Vectors } from '../embedding/vectors.js';
import { InputError } from '../foundation/errors.js';
import type { Progress, Supervision } from '../foundation/progress.js';
import { Child } from './child.js';
import { deal } from './dealing.js';
import type {
  Compute,
  Lane,
  PairScore,
  ScoringJob,
  TrainingJob,
  TrainingOutcome,
  Translation,
  TranslationJob,
} from './jobs.js';

export interface PoolOptions {
  /** By default, all that this process may use. */
  cores?: number;
  /** How long a worker without jobs keeps its models loaded. */
  idleMilliseconds?: number;
}

/** Has a worker do the part of a job that `indices` name. */
type RunShare<Result> = (
  worker: Child,
  threads: number,
  indices: number[],
  supervision: Supervision,
) => Promise<Result[]>;

const MAX_WORKERS = 8;
/** A busy worker takes up to about 450 MB; this leaves most of the machine to others. */
const MEMORY_PER_WORKER = 2 ** 30;
/** Below this much text for each worker, dealing a job out costs more than it gains. */
const MIN_SHARE_CHARACTERS = 2000;
/** A change of width starts new workers, so a few stray small jobs do not bring one about. */
const SMALL_JOBS_BEFORE_WIDENING = 8;

/**
 * Runs jobs in child processes, under one budget of cores. Many narrow workers give the most throughput, and
 * one wide worker the least delay: a large job is dealt over the former, and a small one goes to the latter.
 */
export class ComputePool implements Compute {
  readonly cores: number;
  readonly #idleMilliseconds: number;
  readonly #maxWorkers: number;
  readonly #narrowThreads: number;
  /** All of one width, since both kinds together would take too much memory. */
  #workers: Child[] = [];
  readonly #children = new Set<Child>();
  /** Small jobs still to be served narrow, since the last large one. */
  #narrowJobsLeft = 0;
  #largeJobs = 0;
  #training: Promise<void> | undefined;
  #isClosed = false;

  constructor({ cores = availableParallelism(), idleMilliseconds = 120_000 }: PoolOptions = {}) {
    if (!Number.isInteger(cores) || cores < 1) {
      throw new InputError(`The number of cores must be a whole number, 1 or more; found ${cores}.`);
    }
    this.cores = cores;
    this.#idleMilliseconds = idleMilliseconds;
    const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
    const affordable = Math.min(MAX_WORKERS, Math.max(1, Math.round(memory / MEMORY_PER_WORKER)));
    this.#narrowThreads = Math.ceil(cores / affordable);
    this.#maxWorkers = Math.floor(cores / this.#narrowThreads);
  }

  /** Starts a child now, so that its start-up overlaps the caller's. The first job, of either kind, takes it. */
  warmUp(): void {
    if (!this.#workers[0]?.isOpen) this.#workers[0] = this.#spawn();
  }

  translate(job: TranslationJob, supervision: Supervision = {}): Promise<Translation[]> {
    return this.#run(job.texts, supervision, (worker, threads, indices, share) => {
      const texts = indices.map((index) => job.texts[index]!);
      const guides = job.guides && indices.map((index) => job.guides![index] ?? null);
      return worker.run({ kind: 'translate', job: { ...job, texts, guides }, threads }, share);
    });
  }

  scorePairs(job: ScoringJob, supervision: Supervision = {}): Promise<(PairScore | null)[]> {
    const targets = job.pairs.map(({ target }) => target);
    return this.#run(targets, supervision, (worker, threads, indices, share) => {
      const pairs = indices.map((index) => job.pairs[index]!);
      return worker.run({ kind: 'score', job: { ...job, pairs }, threads }, share);
    });
  }

  async embed(job: EmbeddingJob, supervision: Supervision = {}): Promise<Vectors> {
    const rows = await this.#run(job.texts, supervision, async (worker, threads, indices, share) => {
      const texts = indices.map((index) => job.texts[index]!);
      const { width, data } = await worker.run({ kind: 'embed', job: { ...job, texts }, threads }, share);
      return texts.map((_, row) => data.subarray(row * width, (row + 1) * width));
    });
    const width = rows[0]?.length ?? 0;
    const data = new Float32Array(rows.length * width);
    for (const [row, vector] of rows.entries()) data.set(vector, row * width);
    return { width, data };
  }

  /** Trainings take turns, since each uses every core. */
  async train(job: TrainingJob, supervision: Supervision = {}): Promise<TrainingOutcome> {
    supervision.signal?.throwIfAborted();
    while (this.#training) await endOrAbort(this.#training, supervision.signal);
    const child = this.#takeUnusedWorker() ?? this.#spawn();
    this.#training = child.ended.then(() => (this.#training = undefined));
    try {
      return await child.run({ kind: 'train', job, threads: this.cores }, supervision);
    } finally {
      await child.stop();
    }
  }

  openLanes(): Lane[] {
    // The lanes take every core, and the memory of these workers.
    this.#retireWorkers();
    return Array.from({ length: this.#maxWorkers }, () => this.#openLane());
  }

  /** Aborts all jobs; a training writes its checkpoint first. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#children].map((child) => child.stop()));
  }

  /** One result for each text. */
  async #run<Result>(texts: string[], supervision: Supervision, run: RunShare<Result>): Promise<Result[]> {
    supervision.signal?.throwIfAborted();
    if (texts.length === 0) return [];
    if (!this.#training && this.#isLarge(texts)) return this.#runDealt(texts, supervision, run);

    if (this.#largeJobs === 0) this.#narrowJobsLeft--;
    const isNarrow = this.#training !== undefined || this.#largeJobs > 0 || this.#narrowJobsLeft >= 0;
    const threads = isNarrow ? this.#narrowThreads : this.cores;
    return run(this.#worker(0, threads), threads, [...texts.keys()], supervision);
  }

  #isLarge(texts: string[]): boolean {
    const characters = texts.reduce((sum, text) => sum + text.length, 0);
    const workers = this.#maxWorkers;
    return workers > 1 && texts.length >= 2 * workers && characters >= MIN_SHARE_CHARACTERS * workers;
  }

  async #runDealt<Result>(
    texts: string[],
    { signal, onProgress }: Supervision,
    run: RunShare<Result>,
  ): Promise<Result[]> {
    const shares = deal(texts, this.#maxWorkers);
    const reporters = onProgress && sumProgress(shares.length, texts.length, onProgress);
    const results = Array.from<Result>({ length: texts.length });
    const siblings = new AbortController();
    const abort = (): void => siblings.abort(signal?.reason);
    signal?.addEventListener('abort', abort);
    this.#largeJobs++;
    this.#narrowJobsLeft = SMALL_JOBS_BEFORE_WIDENING;

    const runShare = async (indices: number[], place: number): Promise<void> => {
      const threads = this.#narrowThreads;
      const share = { signal: siblings.signal, onProgress: reporters?.[place] };
      const own = await run(this.#worker(place, threads), threads, indices, share);
      for (const [at, index] of indices.entries()) results[index] = own[at]!;
    };
    await Promise.all(
      shares.map((indices, place) =>
        runShare(indices, place).catch((error: unknown) => siblings.abort(error)),
      ),
    );
    this.#largeJobs--;
    signal?.removeEventListener('abort', abort);
    siblings.signal.throwIfAborted();
    return results;
  }

  /** The worker in this place, started anew if it has crashed or ended. */
  #worker(place: number, threads: number): Child {
    if (this.#workers.some((worker) => (worker.threads ?? threads) !== threads)) this.#retireWorkers();
    const worker = this.#workers[place];
    return worker?.isOpen ? worker : (this.#workers[place] = this.#spawn());
  }

  #retireWorkers(): void {
    for (const worker of this.#workers) worker.retire();
    this.#workers = [];
  }

  #openLane(): Lane {
    const threads = this.#narrowThreads;
    let child = this.#spawn();
    let isClosed = false;
    const worker = (): Child => {
      if (isClosed) throw new Error('The lane is closed.');
      return child.isOpen ? child : (child = this.#spawn());
    };
    return {
      translate: async (job, supervision = {}) =>
        worker().run({ kind: 'translate', job, threads }, supervision),
      train: async (job, supervision = {}) => worker().run({ kind: 'train', job, threads }, supervision),
      close: () => {
        isClosed = true;
        return child.stop();
      },
    };
  }

  #takeUnusedWorker(): Child | undefined {
    const [first] = this.#workers;
    return first?.isOpen && first.threads === undefined ? this.#workers.shift() : undefined;
  }

  #spawn(): Child {
    if (this.#isClosed) throw new Error('The compute pool is closed.');
    const child = new Child(this.#idleMilliseconds);
    this.#children.add(child);
    void child.ended.then(() => this.#children.delete(child));
    return child;
  }
}

/** A listener for each share of a job. Segments are summed; other stages are the same in every worker. */
function sumProgress(
  shares: number,
  total: number,
  onProgress: (progress: Progress) => void,
): ((progress: Progress) => void)[] {
  const done = Array.from({ length: shares }, () => 0);
  return done.map((_, place) => (progress) => {
    if (progress.unit === 'segments') {
      done[place] = progress.done;
      onProgress({ ...progress, done: done.reduce((sum, count) => sum + count), total });
    } else if (place === 0) {
      onProgress(progress);
    }
  });
}

async function endOrAbort(end: Promise<void>, signal: AbortSignal | undefined): Promise<void> {
  await new Promise<void>((resolve) => {
    const wake = (): void => {
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    signal?.addEventListener('abort', wake);
    void end.then(wake);
  });
  signal?.throwIfAborted();
}

import { Inject, Injectable, type OnModuleInit } from '@nestjs/common';
import type { Compute } from '../../libs/compute/jobs.js';
import { studyFiles, type StudyRequest, type StudyResult } from '../../libs/contracts/studies.js';
import { InputError } from '../../libs/foundation/errors.js';
import { checkDirection, defaultModel } from '../../libs/models/directions.js';
import type { ModelFiles } from '../../libs/models/model-files.js';
import type { Attempt } from '../../libs/platform/attempt.js';
import { Blobs } from '../../libs/platform/blobs.js';
import { generalSources } from '../../libs/platform/general-text.js';
import { isGone, THIS_PROCESS } from '../../libs/platform/holder.js';
import { Measurements } from '../../libs/platform/measurements.js';
import { TaskWorker, type TaskHandler } from '../../libs/platform/task-worker.js';
import { COMPUTE, MODEL_SOURCE, type ModelSource } from '../../libs/platform/tokens.js';
import { Uploads } from '../../libs/platform/uploads.js';
import { Store } from '../../libs/store/store.js';
import { planStudy, type StudyPlan } from '../../libs/study/plan.js';
import type { StudySplit } from '../../libs/study/split.js';
import { summarise } from '../../libs/study/summary.js';
import { readStudyData } from './study-data.js';
import { StudyModel } from './study-model.js';
import { StudyReplay } from './study-replay.js';
import { StudyRunner, type StudyOutcome } from './study-runner.js';
import { StudySignals } from './study-signals.js';

/** Adapters are filed under the process that made them, so that leftovers can be told. */
const PREFIX = 'studies';

interface Work {
  request: StudyRequest;
  plan: StudyPlan;
  split: StudySplit;
  model: ModelFiles;
}

/** Replays the loop on pairs whose translations are hidden until bought. It makes no version and books nothing. */
@Injectable()
export class StudyService implements TaskHandler, OnModuleInit {
  /** A crashed lane costs little: the next attempt finds the finished runs. */
  readonly maxFailures = 2;

  constructor(
    private readonly store: Store,
    private readonly blobs: Blobs,
    private readonly uploads: Uploads,
    private readonly measurements: Measurements,
    private readonly worker: TaskWorker,
    @Inject(COMPUTE) private readonly compute: Compute,
    @Inject(MODEL_SOURCE) private readonly models: ModelSource,
  ) {}

  onModuleInit(): void {
    this.worker.register('study', this);
  }

  queue(studyId: string): Promise<void> {
    return this.store.tasks.record({ operationId: studyId, kind: 'study', domain: '', directionId: null });
  }

  async run(attempt: Attempt): Promise<void> {
    const { operationId: id, failures } = attempt.task;
    const { request } = await this.store.studies.get(id);
    try {
      const result = await this.#study(request, attempt);
      await attempt.complete(async ({ studies }) => {
        await studies.finish(id, result);
        await this.#removeUploads(request);
      });
    } catch (error) {
      const isLastTry = error instanceof InputError || failures + 1 >= this.maxFailures;
      if (isLastTry && !attempt.signal.aborted) await this.#removeUploads(request);
      throw error;
    }
  }

  async #study(request: StudyRequest, attempt: Attempt): Promise<StudyResult> {
    const plan = planStudy(request);
    const reference = request.model ?? defaultModel(request);
    // The files come first, so that a bad one is refused before a model is downloaded.
    const { counts, ...split } = await readStudyData(request, plan, {
      uploads: this.uploads,
      signal: attempt.signal,
    });
    const model = await this.models.resolveModel(reference, attempt);
    await checkDirection(model, request);

    const { base, runs, reusedRuns } = await this.#runAll({ request, plan, split, model }, attempt);
    const { test, validation, pool, poolWords } = split;
    return {
      id: attempt.task.operationId,
      from: request.from,
      to: request.to,
      model: model.id,
      unit: plan.unit,
      incremental: plan.incremental,
      seeds: plan.seeds,
      data: { ...counts, test: test.length, validation: validation.length, pool: pool.length, poolWords },
      base: { bleu: base.bleu, chrf: base.chrf, ter: base.ter },
      runs: runs.map(({ chrfCounts: _counts, ...run }) => run),
      reusedRuns,
      summary: summarise({ base: base.chrf, runs }),
    };
  }

  async #runAll({ request, plan, split, model }: Work, attempt: Attempt): Promise<StudyOutcome> {
    const { from, to, encoder } = request;
    const { studies } = this.store;
    const stopping = new AbortController();
    const signal = AbortSignal.any([attempt.signal, stopping.signal]);
    const { test, validation, pool } = split;
    const heldOut = [...test, ...validation].map(({ source }) => source);
    const general = await generalSources(undefined, { from, to });
    const replay = await StudyReplay.open({ model, from, to }, heldOut, signal);
    // Texts are measured a few at a time, so SIF must not be fitted on those in hand.
    const fitted = general.length > 0 ? general : pool.map(({ source }) => source);
    const signals = new StudySignals(studies, (needs, adapterPath) =>
      this.measurements.measure(
        { model, languages: { from, to }, adapterPath, encoder, needs, general: fitted },
        { signal },
      ),
    );

    await this.#removeLeftovers();
    const scratch = `${PREFIX}/${THIS_PROCESS}.${attempt.task.id}`;
    const folder = this.blobs.localPath(scratch);
    const base = StudyModel.base({
      model,
      from,
      to,
      beam: plan.beam,
      test,
      validation,
      replay,
      folder,
      signal,
    });
    const { onProgress } = attempt;
    const runner = new StudyRunner({
      plan,
      pool,
      heldOut,
      general,
      base,
      signals,
      studies,
      signal,
      onProgress,
    });
    const lanes = this.compute.openLanes();
    try {
      return await runner.run(lanes, (error) => stopping.abort(error));
    } finally {
      await Promise.all(lanes.map((lane) => lane.close()));
      await this.blobs.remove(scratch);
    }
  }

  async #removeLeftovers(): Promise<void> {
    for (const name of await this.blobs.list(PREFIX)) {
      if (isGone(name.split('.')[0]!)) await this.blobs.remove(`${PREFIX}/${name}`);
    }
  }

  async #removeUploads(request: StudyRequest): Promise<void> {
    for (const { upload } of studyFiles(request)) await this.uploads.remove(upload);
  }
}

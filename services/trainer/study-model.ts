import { hash } from 'node:crypto';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Lane } from '../../libs/compute/jobs.js';
import type { Languages, Pair } from '../../libs/foundation/pairs.js';
import type { ModelFiles } from '../../libs/models/model-files.js';
import { standardMetrics } from '../../libs/scoring/standard.js';
import { newId } from '../../libs/store/rows.js';
import type { RunOutcome } from '../../libs/study/outcome.js';
import { PIPELINE_REVISION } from '../../libs/text/revision.js';
import type { Recipe } from '../../libs/training/recipe.js';
import type { StudyReplay } from './study-replay.js';

/** What all the models of a study share. */
export interface Bench extends Languages {
  model: ModelFiles;
  beam: number | undefined;
  test: Pair[];
  validation: Pair[];
  replay: StudyReplay;
  /** For adapters and checkpoints. */
  folder: string;
  signal: AbortSignal;
}

interface Lesson {
  parent: StudyModel;
  pairs: Pair[];
  recipe: Recipe;
}

type Trained = Pick<RunOutcome, 'trainSeconds' | 'validationLoss'> & { adapterPath?: string };

/**
 * The base model, or what a lesson makes of another. It is named by all that decides its scores, and trained only
 * when its weights are needed, so that a run whose outcome is stored costs nothing.
 */
export class StudyModel {
  /** What it has learned, its ancestors' pairs included. */
  readonly pairs: Pair[];
  #trained: Trained | undefined;

  private constructor(
    readonly id: string,
    private readonly bench: Bench,
    private readonly lesson?: Lesson,
  ) {
    this.pairs = lesson ? [...lesson.parent.pairs, ...lesson.pairs] : [];
  }

  static base(bench: Bench): StudyModel {
    const { model, from, to, beam, test, validation, replay } = bench;
    const signatures = Object.values(standardMetrics(to)).map((metric) => metric.signature(1));
    const setting = [model.revision, from, to, PIPELINE_REVISION, beam, signatures];
    return new StudyModel(digest([setting, test, validation, replay.shipped]), bench);
  }

  taught(pairs: Pair[], recipe: Recipe): StudyModel {
    if (pairs.length === 0) return this;
    const settings = Object.entries(recipe).filter(([, value]) => value !== undefined);
    const id = digest([this.id, pairs, settings.sort(([first], [second]) => (first < second ? -1 : 1))]);
    return new StudyModel(id, this.bench, { parent: this, pairs, recipe });
  }

  async adapterPath(lane: Lane): Promise<string | undefined> {
    return (await this.#train(lane)).adapterPath;
  }

  async score(lane: Lane): Promise<RunOutcome> {
    const { model, from, to, beam, test, signal } = this.bench;
    const { adapterPath, ...training } = await this.#train(lane);
    const texts = test.map(({ source }) => source);
    const translations = await lane.translate({ model, from, to, adapterPath, texts, beam }, { signal });
    const [hypotheses, references] = [translations.map(({ text }) => text), test.map(({ target }) => target)];
    const { bleu, chrf, ter } = standardMetrics(to);
    const chrfStatistics = chrf.statistics(hypotheses, [references]);
    return {
      bleu: bleu.score(bleu.statistics(hypotheses, [references])),
      chrf: chrf.score(chrfStatistics),
      ter: ter.score(ter.statistics(hypotheses, [references])),
      ...training,
      chrfCounts: chrfStatistics.counts,
    };
  }

  /** Removes its adapter and those of its ancestors. */
  async discard(): Promise<void> {
    if (this.#trained?.adapterPath) await rm(this.#trained.adapterPath, { force: true });
    this.#trained = undefined;
    await this.lesson?.parent.discard();
  }

  async #train(lane: Lane): Promise<Trained> {
    if (!this.lesson) return { trainSeconds: 0, validationLoss: null };
    if (this.#trained) return this.#trained;
    const { parent, pairs, recipe } = this.lesson;
    const { model, from, to, validation, replay, folder, signal } = this.bench;
    const name = join(folder, newId());
    const job = {
      model,
      from,
      to,
      pairs,
      earlierPairs: parent.pairs,
      validation,
      general: await replay.pairsFor(this.pairs.length, lane),
      startFromPath: await parent.adapterPath(lane),
      recipe,
      checkpointPath: `${name}.checkpoint`,
      outputPath: `${name}.safetensors`,
    };
    const startedAt = performance.now();
    const { validationLoss } = await lane.train(job, { signal });
    const trainSeconds = Math.round(performance.now() - startedAt) / 1000;
    await rm(job.checkpointPath, { force: true });
    await parent.discard();
    this.#trained = { adapterPath: job.outputPath, trainSeconds, validationLoss: validationLoss.best };
    return this.#trained;
  }
}

function digest(content: unknown): string {
  return hash('sha256', JSON.stringify(content)).slice(0, 24);
}

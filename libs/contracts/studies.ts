import { z } from 'zod';
import { STRATEGIES, type Strategy } from '../sampling/names.js';
import type { Budget } from '../sampling/selection.js';
import { PRESET_NAMES } from '../study/presets.js';
import { recipeSchema } from '../training/recipe.js';
import { importRequestSchema } from './corpora.js';
import { directionSelectorSchema, modelReferenceSchema } from './directions.js';
import { encoderFiles, encoderRequestSchema } from './embedding.js';
import type { ImportCounts } from './import-counts.js';
import { orderRequestSchema } from './orders.js';
import type { Scores } from './versions.js';

export const MOST_STUDY_RUNS = 1000;
export const MOST_STUDY_TEST = 2000;
export const MOST_STUDY_POOL = 100_000;

const budgetsSchema = z.array(z.int().min(1)).min(1).max(MOST_STUDY_RUNS);
const importFileSchema = importRequestSchema.shape.files.element;
const filesSchema = z
  .array(importFileSchema.pick({ name: true, upload: true }))
  .min(1)
  .max(10_000);
const { from, to } = directionSelectorSchema.required().shape;

/** What is left out comes from the preset, or else has a default: see `planStudy`. */
export const studyRequestSchema = z.strictObject({
  from,
  to,
  model: modelReferenceSchema.optional(),
  /** Read together, as two line-aligned files must be. */
  files: filesSchema,
  test: filesSchema.optional(),
  /** For all the files. */
  reading: importFileSchema.omit({ name: true, role: true, upload: true }).default({}),
  keep: importRequestSchema.shape.keep,
  preset: z.enum(PRESET_NAMES).optional(),
  words: budgetsSchema.optional(),
  segments: budgetsSchema.optional(),
  strategies: z.array(z.enum(STRATEGIES)).min(1).optional(),
  epochs: z.array(recipeSchema.shape.epochs.unwrap()).min(1).max(MOST_STUDY_RUNS).optional(),
  repeats: z.int().min(1).max(MOST_STUDY_RUNS).optional(),
  /** Of the first repeat; each further one takes the next number. */
  seed: z.int().min(0).max(999_999_999).optional(),
  incremental: z.boolean().optional(),
  testSize: z.int().min(10).max(MOST_STUDY_TEST).optional(),
  poolSize: z.int().min(1).max(MOST_STUDY_POOL).optional(),
  percentiles: orderRequestSchema.shape.percentiles,
  beam: z.int().min(1).max(16).optional(),
  recipe: recipeSchema.optional(),
  encoder: encoderRequestSchema,
});

export type StudyRequest = z.infer<typeof studyRequestSchema>;
/** As a client sends it. */
export type StudyBody = z.input<typeof studyRequestSchema>;

/** All that the request has uploaded. */
export function studyFiles({ files, test = [], encoder }: StudyRequest): StudyRequest['files'] {
  return [...files, ...test, ...encoderFiles(encoder)];
}

/** With its 95% interval, whose ends are null where the study gives none. */
export interface Estimate {
  mean: number;
  low: number | null;
  high: number | null;
}

export interface StudyRun extends Scores {
  /** Equal for runs that train and score alike, in whatever study. */
  id: string;
  strategy: Strategy;
  /** Null where the trainer chose. */
  epochs: number | null;
  seed: number;
  /** In the study's unit. */
  budget: number;
  /** The budget where that is in words, else the words bought. */
  words: number;
  /** In all, earlier steps of an incremental study included. */
  bought: { words: number; segments: number };
  /** On one lane; in an incremental study, of this step alone. */
  trainSeconds: number;
  validationLoss: number | null;
}

/** The means over the repeats of one strategy, number of epochs and budget. */
export interface StudyCell extends Pick<
  StudyRun,
  'strategy' | 'epochs' | 'budget' | 'bought' | 'trainSeconds'
> {
  bleu: Estimate;
  chrf: Estimate;
  ter: Estimate;
  /** In chrF, over random with the same seeds, epochs and budget; null for random itself. */
  gain: Estimate | null;
}

/** One strategy over all budgets, with the epochs that did best on the validation pairs. */
export interface StrategySummary {
  strategy: Strategy;
  epochs: number | null;
  /** In chrF, over random with its own best epochs; null for random itself. */
  gain: Estimate | null;
  /** The share of random's words that reaches the same chrF; null where the two curves share no chrF. */
  wordsShare: Estimate | null;
}

export interface StudySummary {
  cells: StudyCell[];
  strategies: StrategySummary[];
  /** Each point foretold from the smaller budgets of its own curve; null with under three budgets. */
  backtest: { forecasts: number; held: number; width: number; error: number; noChangeError: number } | null;
}

export interface StudyResult {
  id: string;
  from: string;
  to: string;
  model: string;
  unit: Budget['unit'];
  incremental: boolean;
  seeds: number[];
  data: ImportCounts & {
    test: number;
    /** The same for every run, and not counted as bought. */
    validation: number;
    pool: number;
    poolWords: number;
  };
  base: Scores;
  runs: StudyRun[];
  /** How many of the runs an earlier study, or an earlier try at this one, had done. */
  reusedRuns: number;
  summary: StudySummary;
}

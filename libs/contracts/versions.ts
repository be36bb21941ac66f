import { z } from 'zod';
import type { TrainingOutcome } from '../compute/jobs.js';
import { recipeSchema, type Recipe } from '../training/recipe.js';
import { directionSelectorSchema, type DirectionView } from './directions.js';

/** Version 0 is the base model. */
export const versionNumberSchema = z.int32().min(0);

export const trainingRequestSchema = directionSelectorSchema.extend({ recipe: recipeSchema.optional() });

export type TrainingRequest = z.infer<typeof trainingRequestSchema>;

export const promotionRequestSchema = directionSelectorSchema.extend({
  /** The newest unless given. */
  version: versionNumberSchema.optional(),
  /** Needed for a version that has not passed the gate. */
  force: z.boolean().default(false),
});

export type PromotionRequest = z.infer<typeof promotionRequestSchema>;

export interface Scores {
  bleu: number;
  chrf: number;
  ter: number;
}

/** The chrF of a version less that of the base model, by a paired bootstrap. */
export interface Gain {
  chrf: number;
  /** 95%. */
  interval: { low: number; high: number };
  /** One-sided. */
  p: number;
}

export interface GeneralScores {
  /** With `drift` the references are the base model's own translations, so the base scores perfectly. */
  kind: 'references' | 'drift';
  origin: 'imported' | 'shipped';
  segments: number;
  base: Scores;
  adapted: Scores;
}

/** Every score of one evaluation is over the same segments. */
export interface Measurements {
  testSegments: number;
  base: Scores;
  adapted: Scores;
  gain: Gain;
  /** The version that was live at the time, unless that was the base model or this version itself. */
  live: { version: number; scores: Scores } | null;
  /** Null where the direction has no general text to test on. */
  general: GeneralScores | null;
  signatures: Record<keyof Scores, string>;
}

export type Verdict = 'passed' | 'not-yet-proven' | 'failed';

export interface GateCheck {
  name: 'domain' | 'live' | 'general' | 'drift';
  outcome: Verdict | 'not-made';
  reason: string;
}

export interface Gate {
  verdict: Verdict;
  checks: GateCheck[];
  /** For a gain that is not yet proven: the size of a test set that would settle it. */
  testSegmentsNeeded: number | null;
}

export interface Change {
  source: string;
  reference: string;
  base: string;
  adapted: string;
}

export interface Evaluation extends Measurements {
  gate: Gate;
  /** A few test segments that the version translates differently. */
  changes: Change[];
}

/** How a version was made. */
export interface Provenance extends TrainingOutcome {
  /** The version that training went on from. */
  parent: number;
  /** Training pairs in all, and those that the parent had not seen. */
  pairs: number;
  newPairs: number;
  replay: 'imported' | 'shipped' | 'base-translations' | 'none';
  recipe: Recipe;
  dataFingerprint: string;
  modelRevision: string;
}

export interface Cost {
  trainSeconds: number;
  evaluateSeconds: number;
  /** Millionths of a dollar. */
  micros: number;
}

export interface VersionView extends DirectionView {
  version: number;
  live: boolean;
  /** The id of the erasure that barred it, if one did. */
  barredBy: string | null;
  createdAt: string;
  /** Null for version 0. */
  training: Provenance | null;
  /** Null for version 0, and until a version has been scored. */
  evaluation: Evaluation | null;
  cost: Cost;
}

export interface TrainingResult extends DirectionView, Evaluation {
  version: number;
  /** Whether the version is live now. */
  promoted: boolean;
  liveVersion: number;
  /** True when nothing was new, so that an existing version is reported. */
  reused: boolean;
  pairs: number;
  trainSeconds: number;
  training: Provenance;
  cost: Cost;
}

export interface LiveChange extends DirectionView {
  version: number;
  previous: number;
}

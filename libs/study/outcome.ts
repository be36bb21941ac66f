import type { StudyRun } from '../contracts/studies.js';
import type { MetricKey } from '../scoring/standard.js';

/** What is kept of one model of a study, the base included. */
export interface RunOutcome extends Record<MetricKey, number> {
  /** On one lane. */
  trainSeconds: number;
  /** Nats a target token; null for the base model. */
  validationLoss: number | null;
  /** [test segment, chrF's counts] */
  chrfCounts: Int32Array;
}

export type ScoredRun = StudyRun & Pick<RunOutcome, 'chrfCounts'>;

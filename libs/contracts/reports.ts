import { z } from 'zod';
import type { Interval } from '../scoring/intervals.js';
import { directionSelectorSchema, type DirectionView } from './directions.js';
import type { Scores, Verdict } from './versions.js';

const REPORT_FORMATS = ['json', 'csv', 'html'] as const;

export type ReportFormat = (typeof REPORT_FORMATS)[number];

const amount = (most: number) => z.string().trim().min(1).pipe(z.coerce.number<string>().min(0).max(most));

/** Without a domain, the report covers all. */
export const reportQuerySchema = directionSelectorSchema.partial().extend({
  format: z.enum(REPORT_FORMATS).default('json'),
  /** Translated in a month, in each domain. */
  characters: amount(1e13).default(1_000_000),
  /** That a hosted engine bills in a month. */
  trainingHours: amount(1e5).default(3),
  /** A page has them unless this says otherwise. */
  distances: z.stringbool().optional(),
});

export type ReportQuery = z.infer<typeof reportQuerySchema>;

/** All money is in millionths of a dollar. */
export interface Spending {
  /** Of translation and post-editing, test rows included. */
  wordsBought: number;
  wordsMicros: number;
  computeMicros: number;
}

export interface ReportedVersion {
  version: number;
  live: boolean;
  barred: boolean;
  /** Null for the base model, and for a version that has not been scored. */
  verdict: Verdict | null;
  /** The source words of the pairs that it was trained on. */
  words: number;
  /** On the segments that the report compares; null where too few of its translations of them are stored. */
  scores: Scores | null;
  /** All that had been spent when the version was made. */
  cumulative: Spending;
}

/** The score to expect of one version, at 80%. */
export interface CurveSample extends Interval {
  words: number;
  /** The cumulative cost at that many words. */
  micros: number;
}

export interface Forecast {
  /** The number of versions that the curve was fitted to. */
  points: number;
  /** The words of the last of them. */
  lastWords: number;
  /** Where the next words start: after all pairs in hand and on order. */
  fromWords: number;
  words: number;
  micros: number;
  postEditedMicros: number;
  /** In chrF, at 80%. */
  gain: Interval;
  /** At the end of the next words. */
  reached: CurveSample;
  /** From the first point to twice the last, or to `reached` if that is further. */
  curve: CurveSample[];
}

export interface Advice {
  verdict: 'buy' | 'stop' | 'too-early';
  reason: string;
}

export const DISTANCE_SETS = ['general', 'pool', 'ordered'] as const;

/** The cosines of sampled segments to the mean of general text, or why there are none. */
export type DistanceReport =
  | { cosines: Partial<Record<(typeof DISTANCE_SETS)[number], number[]>> }
  | { missing: string };

export interface DirectionReport extends DirectionView {
  testSegments: number;
  /** Those test segments that every version with `scores` has translated. */
  comparedSegments: number;
  /** From version 0. */
  versions: ReportedVersion[];
  spent: Spending;
  onOrder: { words: number; micros: number };
  /** Of delivered drafts: the word edits made, and the words of the results. */
  postEdit: { edits: number; words: number } | null;
  forecast: Forecast | null;
  advice: Advice;
  distances?: DistanceReport;
}

export interface Tariff {
  /** For a month, whatever the volume, training included. */
  fixedMicros: number;
  millionCharactersMicros: number;
  /** For a month, at the bill's volume. */
  micros: number;
}

export interface HostedBill extends Tariff {
  name: string;
  /** At which volumes Attune is the cheaper, against `breakEvenCharacters`. */
  attuneCheaper: 'always' | 'never' | 'above' | 'below';
  breakEvenCharacters: number | null;
}

export interface Bill {
  characters: number;
  trainingHours: number;
  attune: Tariff;
  hosted: HostedBill[];
}

export interface DomainReport {
  domain: string;
  budget: { micros: number; leftMicros: number } | null;
  directions: DirectionReport[];
  bill: Bill;
}

export interface RankedDirection extends Pick<DirectionReport, 'domain' | 'from' | 'to'> {
  /** Of the forecast's next words; null without a forecast. */
  gain: Interval | null;
  micros: number | null;
  /** Also null where words cost nothing. */
  chrfPer100Dollars: number | null;
  advice: Advice['verdict'];
}

export interface Report {
  createdAt: string;
  /** Where the next dollar does most comes first. */
  ranking: RankedDirection[];
  domains: DomainReport[];
}

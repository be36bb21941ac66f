import { z } from 'zod';
import { OPTIONAL_RULES } from '../cleaning/names.js';
import {
  directionSelectorSchema,
  modelReferenceSchema,
  targetsSchema,
  type DirectionView,
} from './directions.js';
import type { DropReason, ImportCounts } from './import-counts.js';
import type { ContradictionReport } from './glossary.js';
import { EXPORT_ROLES, ROLES, type Role, type SegmentSet } from './roles.js';
import { storedTextSchema } from './stored-text.js';

export const uploadSchema = z.object({
  id: z.string().regex(/^[0-9a-f-]+\/[0-9a-f]+$/),
  /** The SHA-256 of the file, in hex. */
  digest: z.string().regex(/^[0-9a-f]{64}$/),
  bytes: z.int().min(0),
});

export type Upload = z.infer<typeof uploadSchema>;

const optionSchema = z.string().min(1).max(256);

/** Files of one role with the same options are read together, as two line-aligned ones must be. */
const importFileSchema = z.strictObject({
  /** Its ending names the format. */
  name: storedTextSchema(4096),
  role: z.enum(ROLES),
  upload: uploadSchema,
  format: optionSchema.optional(),
  encoding: optionSchema.optional(),
  delimiter: optionSchema.optional(),
  columns: z.array(optionSchema).min(1).max(1000).readonly().optional(),
  sheet: optionSchema.optional(),
  unwrap: z.boolean().optional(),
});

export type ImportFile = z.infer<typeof importFileSchema>;

/** All the files are stored, in every direction, or none. */
export const importRequestSchema = directionSelectorSchema.extend({
  to: targetsSchema.optional(),
  model: modelReferenceSchema.optional(),
  files: z.array(importFileSchema).min(1).max(10_000),
  /** Rules to switch off. */
  keep: z.array(z.enum(OPTIONAL_RULES)).default([]),
  /** Takes an order's drafts as accepted wherever a file without statuses brings them back unchanged. */
  acceptUnchanged: z.boolean().default(false),
  /** Refuses the import unless each direction then has a base model, and enough pairs to train and test on. */
  forTraining: z.boolean().default(false),
});

export type ImportRequest = z.infer<typeof importRequestSchema>;
/** As a client sends it. */
export type ImportBody = z.input<typeof importRequestSchema>;

export interface FileImport extends ImportCounts {
  /** With its path inside an archive. */
  name: string;
  role: Role;
  /** What cleaning found in the file as a whole. */
  notes: string[];
}

/** What one import brought of an order. */
export interface OrderDelivery {
  id: string;
  /** Rows that came back for the first time, and what was booked for them. */
  delivered: number;
  words: number;
  micros: number;
  /** Rows whose earlier translation was replaced, at no charge. */
  corrected: number;
  /** Delivered rows that were paid for, but dropped. */
  unused: number;
  /** Rows that were ordered to be held out, but a version has since learned a near-copy. */
  movedToTraining: number;
  /** Rows that are still on order. */
  outstanding: number;
  /** Of the delivered and corrected rows that had drafts. `rate` is `edits` over the translations' `words`. */
  postEdit: { segments: number; unchanged: number; edits: number; words: number; rate: number } | null;
}

export interface DirectionImport extends DirectionView, ImportCounts {
  files: FileImport[];
  /** Segments stored earlier that are now set aside, as near-copies of a new held-out one. */
  withheld: number;
  /** Preferred targets of earlier glossaries that this one replaces. */
  retired: number;
  /** The new pairs that were not checked for misalignment, where there are any. */
  unchecked?: { pairs: number; cause: string };
  orders: OrderDelivery[];
  /** The training of the automatic round that the new pairs have made due. */
  round: string | null;
  /** What the direction holds now. */
  totals: Record<SegmentSet | 'glossary' | 'do-not-translate', number>;
  /** Where the import brought terms or pairs, and the direction has both. */
  contradictions?: ContradictionReport;
}

/** What is stored of an import. It quotes no text, so an erasure need not look here. */
export interface ImportSummary extends ImportCounts {
  domain: string;
  /** Summed over the directions. */
  files: FileImport[];
  orders: OrderDelivery[];
  directions: DirectionImport[];
}

export interface DroppedPlace {
  file: string;
  /** Null for a retired term. */
  line: number | null;
  reason: DropReason | 'retired';
  detail: string;
}

/** The fields of an import's only direction stand at the top as well. */
export type ImportResult = ImportSummary &
  Partial<DirectionImport> & {
    id: string;
    /** The first few units that could not be read. */
    malformed: DroppedPlace[];
  };

const formatSchema = {
  /** Picks the format by its ending. */
  name: z.string().min(1).max(4096).default('export.tsv'),
  format: optionSchema.optional(),
};

export const exportRequestSchema = directionSelectorSchema.extend({
  role: z.enum(EXPORT_ROLES),
  ...formatSchema,
});
export const droppedRequestSchema = z.strictObject(formatSchema);

export type ExportRequest = z.infer<typeof exportRequestSchema>;
export type DroppedRequest = z.infer<typeof droppedRequestSchema>;

export interface CorpusView {
  id: string;
  domain: string;
  from: string;
  to: string;
  name: string;
  role: Role;
  /** Segments or terms that are stored. */
  rows: number;
  /** Rows that are listed as dropped. */
  dropped: number;
  createdAt: string;
}

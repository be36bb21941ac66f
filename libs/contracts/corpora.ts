import { z } from 'zod';
import { directionSelectorSchema, modelReferenceSchema, type DirectionView } from './directions.js';
import { EXPORT_ROLES, ROLES, type Role, type SegmentSet } from './roles.js';

export const uploadSchema = z.object({
  id: z.string().regex(/^[0-9a-f-]+\/[0-9a-f]+$/),
  /** The SHA-256 of the file, in hex. */
  digest: z.string().regex(/^[0-9a-f]{64}$/),
  bytes: z.int().min(0),
});

export type Upload = z.infer<typeof uploadSchema>;

/** All the files are stored, or none. */
export const importRequestSchema = directionSelectorSchema.extend({
  model: modelReferenceSchema.optional(),
  files: z
    .array(z.strictObject({ name: z.string().min(1).max(4096), role: z.enum(ROLES), upload: uploadSchema }))
    .min(1)
    .max(10_000),
  /** Refuses the import unless the direction then has enough pairs to train and test on. */
  forTraining: z.boolean().default(false),
});

export type ImportRequest = z.infer<typeof importRequestSchema>;

export type DropReason = 'empty' | 'duplicate' | 'alreadyImported' | 'heldOut' | 'alreadyTrainedOn';

export interface ImportCounts {
  read: number;
  kept: number;
  dropped: Partial<Record<DropReason, number>>;
}

export interface ImportResult extends DirectionView, ImportCounts {
  files: (ImportCounts & { name: string; role: Role })[];
  /** Segments stored earlier that are no longer trained on, because a new test segment has the same source. */
  withheld: number;
  /** What the direction holds now. */
  totals: Record<SegmentSet, number>;
}

export const exportRequestSchema = directionSelectorSchema.extend({ role: z.enum(EXPORT_ROLES) });

export type ExportRequest = z.infer<typeof exportRequestSchema>;

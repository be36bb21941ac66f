import type { Supervision } from '../foundation/progress.js';
import type { ModelFiles } from '../models/model-files.js';

/** Injects a `Compute`. */
export const COMPUTE = Symbol('Compute');

/** Injects a `ModelSource`. */
export const MODEL_SOURCE = Symbol('ModelSource');

/** Where base models come from. */
export interface ModelSource {
  resolveModel(reference: string, supervision?: Supervision): Promise<ModelFiles>;
  reopenModel(pinned: Pick<ModelFiles, 'id' | 'revision'>, supervision?: Supervision): Promise<ModelFiles>;
  listCachedModels(): Promise<(ModelFiles & { bytes: number })[]>;
}

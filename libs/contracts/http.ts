import type { Progress } from '../foundation/progress.js';
import type { Fault } from './faults.js';

/** A request that accepts this type is answered with JSON lines: any progress, then a result or an error. */
export const PROGRESS_STREAM_TYPE = 'application/x-ndjson';

export type ProgressLine<Result> = { progress: Progress } | { result: Result } | { error: Fault };

/** The header of an export that gives its number of rows. */
export const ROW_COUNT_HEADER = 'attune-rows';

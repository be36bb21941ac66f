import { PassThrough } from 'node:stream';
import { StreamableFile } from '@nestjs/common';
import { toFault } from '../contracts/faults.js';
import { PROGRESS_STREAM_TYPE, type ProgressLine } from '../contracts/http.js';
import type { Supervision } from '../foundation/progress.js';

/** Answers with the work's progress as it happens, and then its result or its error. */
export function streamProgress<Result>(work: (supervision: Supervision) => Promise<Result>): StreamableFile {
  const lines = new PassThrough();
  const encode = (line: ProgressLine<Result>) => `${JSON.stringify(line)}\n`;
  work({
    onProgress: (progress) => {
      // A slow reader misses some progress, rather than having it pile up.
      if (lines.writable && !lines.writableNeedDrain) lines.write(encode({ progress }));
    },
  }).then(
    (result) => lines.end(encode({ result })),
    (error: unknown) => lines.end(encode({ error: toFault(error) })),
  );
  return new StreamableFile(lines, { type: PROGRESS_STREAM_TYPE });
}

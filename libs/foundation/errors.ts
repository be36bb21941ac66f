/**
 * A fault in what the user gave: exit code 2, HTTP 4xx, and never retried.
 * The message names what was found, what was expected and the way out.
 */
export class InputError extends Error {
  override readonly name: string = 'InputError';
}

/** The `code` of a Node system error, such as `ENOENT`. */
export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
}

export function errorMessage(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Rewords a full disk, whose system message names neither the place nor the way out. */
export function explainWriteError(error: unknown, path: string): unknown {
  const code = errorCode(error);
  if (code !== 'ENOSPC' && code !== 'EDQUOT') return error;
  return new Error(`The disk is full: could not write ${path}. Free some space and run the command again.`, {
    cause: error,
  });
}

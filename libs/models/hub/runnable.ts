import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { errorCode, errorMessage, InputError } from '../../foundation/errors.js';
import type { ModelKind } from './kinds.js';

/** Undefined for a missing file, a link to one, or a folder. */
export async function fileSize(path: string): Promise<number | undefined> {
  try {
    const found = await stat(path);
    return found.isFile() ? found.size : undefined;
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

export async function missingFiles({ files }: ModelKind, directory: string): Promise<string[]> {
  const sizes = await Promise.all(files.map((name) => fileSize(join(directory, name))));
  return files.filter((_, index) => !sizes[index]);
}

/** Refuses a model that Attune cannot run, going by those of the kind's small files that `names` holds. */
export async function checkRunnable(
  kind: ModelKind,
  { id, directory }: { id: string; directory: string },
  names = kind.files,
): Promise<void> {
  for (const [name, check] of Object.entries(kind.checks)) {
    if (names.includes(name)) check(id, await readSettings(join(directory, name)));
  }
}

/** The contents of one of a model's JSON files. */
export async function readSettings(path: string): Promise<unknown> {
  try {
    return JSON.parse(new TextDecoder().decode(await readFile(path)));
  } catch (error) {
    throw new InputError(
      `Cannot read ${path} (${errorMessage(error)}). Replace it with the model's own file.`,
    );
  }
}

import { createReadStream, createWriteStream, type Stats } from 'node:fs';
import { access, constants, realpath, stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { writeFileAtomically } from '../libs/foundation/atomic-file.js';
import { errorCode, explainWriteError, InputError } from '../libs/foundation/errors.js';

const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  ENOTDIR: 'part of the path is not a folder',
  EEXIST: 'part of the path is not a folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENAMETOOLONG: 'the name is too long',
  ELOOP: 'its links form a loop',
};

function refusal(verb: 'read' | 'write', path: string, code: string | undefined): InputError | undefined {
  const cause = code && CAUSES[code];
  return cause ? new InputError(`Cannot ${verb} ${path}: ${cause}. Check the path.`) : undefined;
}

/** Refuses a path that cannot be read, before any work is done. Pipes are welcome. */
export async function checkReadable(path: string): Promise<Stats> {
  try {
    await access(path, constants.R_OK);
  } catch (error) {
    throw refusal('read', path, errorCode(error)) ?? error;
  }
  const stats = await stat(path);
  if (stats.isDirectory()) throw refusal('read', path, 'EISDIR')!;
  return stats;
}

export async function readText(path: string): Promise<string> {
  await checkReadable(path);
  const { text } = await import('node:stream/consumers');
  return text(createReadStream(path));
}

/** Writes to `path`, whole or not at all; without one, to standard output. */
export async function writeOutput(
  path: string | undefined,
  content: AsyncIterable<string | Uint8Array>,
): Promise<void> {
  try {
    if (path === undefined) return await pipeline(content, process.stdout, { end: false });
    const existing = await stat(path).catch(() => undefined);
    // A rename would replace a device, a pipe or a link, where the user means to write through it.
    if (existing && !existing.isFile()) return await pipeline(content, createWriteStream(path));
    await writeFileAtomically(existing ? await realpath(path) : path, content);
  } catch (error) {
    const name = path ?? 'standard output';
    throw refusal('write', name, errorCode(error)) ?? explainWriteError(error, name);
  }
}

import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFileAtomically } from '../../foundation/atomic-file.js';
import { InputError } from '../../foundation/errors.js';
import type { Supervision } from '../../foundation/progress.js';
import type { ModelFiles } from '../model-files.js';
import { assetsDirectory } from './cache.js';
import { digestFile } from './checksum.js';
import type { ModelKind } from './kinds.js';
import { checkRunnable, missingFiles } from './runnable.js';

export async function isFolder(path: string): Promise<boolean> {
  return (await stat(path).catch(() => undefined))?.isDirectory() ?? false;
}

export async function openFolder(
  kind: ModelKind,
  directory: string,
  supervision: Supervision,
): Promise<ModelFiles> {
  const missing = await missingFiles(kind, directory);
  const present = kind.files.filter((name) => !missing.includes(name));
  await checkRunnable(kind, { id: directory, directory }, present);
  if (missing.length > 0) {
    throw new InputError(
      `In the folder ${directory}, these are missing or empty: ${missing.join(', ')}. A model folder holds ` +
        `${kind.files.join(', ')}, as ${kind.writer}.`,
    );
  }
  return { id: directory, revision: await folderRevision(kind, directory, supervision), directory };
}

/**
 * A digest of the files' contents, so that a restored or copied folder keeps its revision.
 * It is remembered for as long as the file system says that no file was touched.
 */
async function folderRevision(
  { files }: ModelKind,
  directory: string,
  { signal }: Supervision,
): Promise<string> {
  const paths = files.map((name) => join(directory, name));
  const states = await Promise.all(paths.map((path) => stat(path, { bigint: true })));
  const stamp = states
    .map(({ ino, size, mtimeNs, ctimeNs }) => [ino, size, mtimeNs, ctimeNs].join(':'))
    .join(',');
  const memoPath = join(assetsDirectory(), 'folders', shortDigest(directory));
  const [rememberedStamp, remembered] = (await readFile(memoPath, 'utf8').catch(() => '')).split(' ');
  if (rememberedStamp === stamp && remembered) return remembered;

  const digests = await Promise.all(paths.map((path) => digestFile(createHash('sha256'), path, signal)));
  const revision = shortDigest(digests.join(''));
  // A read-only cache costs time, not correctness.
  await writeFileAtomically(memoPath, `${stamp} ${revision}`).catch(() => undefined);
  return revision;
}

/** As long as a hub commit. */
function shortDigest(text: string): string {
  return createHash('sha256').update(text).digest('hex').slice(0, 40);
}

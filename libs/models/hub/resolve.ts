import { isAbsolute, join } from 'node:path';
import { InputError } from '../../foundation/errors.js';
import type { Supervision } from '../../foundation/progress.js';
import type { ModelFiles } from '../model-files.js';
import { absolutePath, CachedRepository, hubCacheDirectory } from './cache.js';
import { BASE_MODEL, type ModelKind, SENTENCE_MODEL } from './kinds.js';
import { isFolder, openFolder } from './local-folder.js';
import { checkRunnable, fileSize, missingFiles } from './runnable.js';

export interface CachedModel extends ModelFiles {
  bytes: number;
}

// Ids and revisions become paths in the cache, so no part may start with a dot or hold the separator `--`.
const HUB_ID = /^(?!.*--)\w[\w.-]*\/\w[\w.-]*$/;
const REVISION = /^\w[\w.+-]*(\/\w[\w.+-]*)*$/;

/** `reference` is a folder, `org/name` or `org/name@revision`. Uses the network only for a model that is not cached. */
export function resolveModel(reference: string, supervision: Supervision = {}): Promise<ModelFiles> {
  return resolve(BASE_MODEL, reference, supervision);
}

/** As `resolveModel`, for a BERT sentence encoder; by default a multilingual one. */
export function resolveSentenceModel(
  reference = SENTENCE_MODEL.example,
  supervision: Supervision = {},
): Promise<ModelFiles> {
  return resolve(SENTENCE_MODEL, reference, supervision);
}

async function resolve(kind: ModelKind, reference: string, supervision: Supervision): Promise<ModelFiles> {
  const path = absolutePath(reference);
  if (reference !== '' && (await isFolder(path))) return openFolder(kind, path, supervision);
  const [id = '', ...revision] = reference.split('@');
  return openFromHub(kind, id, revision.length > 0 ? revision.join('@') : 'main', supervision);
}

/** The very files that `resolveModel` once gave. */
export async function reopenModel(
  { id, revision }: Pick<ModelFiles, 'id' | 'revision'>,
  supervision: Supervision = {},
): Promise<ModelFiles> {
  if (!isAbsolute(id)) return openFromHub(BASE_MODEL, id, revision, supervision);
  if (!(await isFolder(id)))
    throw new InputError(`The base model's folder, ${id}, is gone. Put it back there.`);
  const files = await openFolder(BASE_MODEL, id, supervision);
  if (files.revision === revision) return files;
  throw new InputError(
    `The files in ${id} have changed since they became a base model, and versions trained on the old ones would ` +
      'not fit them. Put the old files back, or adapt the new model under another domain name.',
  );
}

/** Every cached revision of a base model that Attune can run, whichever program downloaded it. */
export async function listCachedModels(): Promise<CachedModel[]> {
  const models: CachedModel[] = [];
  for (const repository of await CachedRepository.all()) {
    if (!HUB_ID.test(repository.id)) continue;
    for (const commit of await repository.commits()) {
      const files = await openCached(BASE_MODEL, repository, commit).catch((error: unknown) => {
        if (!(error instanceof InputError)) throw error;
      });
      if (!files) continue;
      const sizes = await Promise.all(BASE_MODEL.files.map((name) => fileSize(join(files.directory, name))));
      models.push({ ...files, bytes: sizes.reduce<number>((total, size) => total + (size ?? 0), 0) });
    }
  }
  return models;
}

async function openFromHub(
  kind: ModelKind,
  id: string,
  revision: string,
  supervision: Supervision,
): Promise<ModelFiles> {
  if (!HUB_ID.test(id)) {
    throw new InputError(
      `The model "${id}" is neither a folder nor a hub id. Give the path of a folder, or an id like ${kind.example}.`,
    );
  }
  if (!REVISION.test(revision)) {
    throw new InputError(`"${revision}" is no revision of ${id}. After the @, give a branch, tag or commit.`);
  }
  const repository = new CachedRepository(id);
  const cached = await openCached(kind, repository, revision);
  if (cached) return cached;
  if (/^(1|on|yes|true)$/i.test(process.env.HF_HUB_OFFLINE ?? '')) {
    throw new InputError(
      `${id}@${revision} is not in the cache, ${hubCacheDirectory()}, and HF_HUB_OFFLINE forbids a download. ` +
        `Unset it, or give ${kind.option} a folder.`,
    );
  }
  // The HTTP client takes longer to load than a cached model takes to find.
  const { downloadModel } = await import('./download.js');
  const commit = await downloadModel(kind, repository, revision, supervision);
  return { id, revision: commit, directory: repository.snapshotPath(commit) };
}

async function openCached(
  kind: ModelKind,
  repository: CachedRepository,
  revision: string,
): Promise<ModelFiles | undefined> {
  const commit = await repository.commitOf(revision);
  if (!commit) return undefined;
  const directory = repository.snapshotPath(commit);
  if ((await missingFiles(kind, directory)).length > 0) return undefined;
  await checkRunnable(kind, { id: repository.id, directory });
  return { id: repository.id, revision: commit, directory };
}

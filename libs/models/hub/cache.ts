import { randomUUID } from 'node:crypto';
import { link, mkdir, readdir, readFile, rename, symlink } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, relative, resolve } from 'node:path';
import { writeFileAtomically } from '../../foundation/atomic-file.js';
import { errorCode } from '../../foundation/errors.js';

const FOLDER_PREFIX = 'models--';

export function hubCacheDirectory(): string {
  return pathSetting('HF_HUB_CACHE') ?? pathSetting('HUGGINGFACE_HUB_CACHE') ?? join(hubHome(), 'hub');
}

/** For what Attune derives from models and can make again, such as quantised weights. */
export function assetsDirectory(): string {
  return join(pathSetting('HF_ASSETS_CACHE') ?? join(hubHome(), 'assets'), 'attune');
}

function hubHome(): string {
  return (
    pathSetting('HF_HOME') ?? join(pathSetting('XDG_CACHE_HOME') ?? join(homedir(), '.cache'), 'huggingface')
  );
}

function pathSetting(name: string): string | undefined {
  const value = process.env[name];
  return value ? absolutePath(value) : undefined;
}

/** No shell has expanded the `~` in a setting or in `--model=~/x`. */
export function absolutePath(path: string): string {
  return resolve(path.replace(/^~(?=$|[/\\])/, homedir));
}

export function isCommit(revision: string): boolean {
  return /^[0-9a-f]{40}$/.test(revision);
}

/**
 * One model's folder, laid out as huggingface_hub does: `blobs/CHECKSUM` holds a file,
 * `snapshots/COMMIT/NAME` links to it, and `refs/BRANCH` holds a commit.
 */
export class CachedRepository {
  readonly id: string;
  readonly directory: string;

  constructor(id: string) {
    this.id = id;
    this.directory = join(hubCacheDirectory(), FOLDER_PREFIX + id.replace('/', '--'));
  }

  static async all(): Promise<CachedRepository[]> {
    const folders = (await namesIn(hubCacheDirectory())).filter((name) => name.startsWith(FOLDER_PREFIX));
    return folders.map((name) => new CachedRepository(name.slice(FOLDER_PREFIX.length).replace('--', '/')));
  }

  blobPath(checksum: string): string {
    return join(this.directory, 'blobs', checksum);
  }

  snapshotPath(commit: string): string {
    return join(this.directory, 'snapshots', commit);
  }

  async commits(): Promise<string[]> {
    return (await namesIn(join(this.directory, 'snapshots'))).filter(isCommit);
  }

  /** The commit that a branch or tag had when it was last downloaded. */
  async commitOf(revision: string): Promise<string | undefined> {
    if (isCommit(revision)) return revision;
    const stored = await readFile(join(this.directory, 'refs', revision), 'utf8').catch(() => '');
    return isCommit(stored.trim()) ? stored.trim() : undefined;
  }

  async recordCommit(revision: string, commit: string): Promise<void> {
    if (revision !== commit) await writeFileAtomically(join(this.directory, 'refs', revision), commit);
  }

  async addToSnapshot(commit: string, name: string, checksum: string): Promise<void> {
    const path = join(this.snapshotPath(commit), name);
    const blob = this.blobPath(checksum);
    const staged = `${path}.${randomUUID()}.tmp`;
    await mkdir(dirname(path), { recursive: true });
    await symlink(relative(dirname(path), blob), staged).catch((error: unknown) => {
      // Windows allows symbolic links in developer mode only.
      if (errorCode(error) !== 'EPERM') throw error;
      return link(blob, staged);
    });
    await rename(staged, path);
  }
}

async function namesIn(directory: string): Promise<string[]> {
  try {
    return (await readdir(directory)).sort();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return [];
    throw error;
  }
}

import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import type { Store } from '../store/store.js';
import { namesIn } from './blobs.js';

/** The working files of a direction's trainings. Each has a folder, as one may still write after the next has begun. */
export class Checkpoints {
  readonly #folder: string;

  constructor(
    home: string,
    private readonly directionId: string,
  ) {
    this.#folder = join(home, 'checkpoints', directionId);
  }

  folderOf(trainingId: string): string {
    return join(this.#folder, trainingId);
  }

  /** The ids of the trainings that have files, and will not go on. */
  async abandoned({ trainings }: Store): Promise<string[]> {
    const ids = await namesIn(this.#folder);
    const open = await trainings.findOpen(this.directionId);
    return ids.filter((id) => id !== open?.id);
  }

  async remove(trainingIds: readonly string[]): Promise<void> {
    for (const id of trainingIds)
      await rm(this.folderOf(id), { recursive: true, force: true, maxRetries: 3 });
  }
}

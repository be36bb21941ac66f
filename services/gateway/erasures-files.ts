import { Injectable } from '@nestjs/common';
import type { FilePlace } from '../../libs/contracts/erasures.js';
import { Blobs } from '../../libs/platform/blobs.js';
import { isGone } from '../../libs/platform/holder.js';
import { Settings } from '../../libs/platform/settings.js';
import { Checkpoints } from '../../libs/platform/training-checkpoints.js';
import { isInUse } from '../../libs/platform/uploads.js';
import type { Store } from '../../libs/store/store.js';

/** What one place holds that must go. */
interface Leftovers {
  count: number;
  remove(): Promise<void>;
}

interface Scope {
  store: Store;
  /** The directions in which something was erased. */
  directionIds: string[];
}

/** The files that an erasure removes. They follow from the database alone, so any process can finish the job. */
@Injectable()
export class ErasureFiles {
  readonly #places: Record<FilePlace, (scope: Scope) => AsyncIterable<Leftovers>> = {
    adapters: (scope) => this.#adapters(scope),
    checkpoints: (scope) => this.#checkpoints(scope),
    memoryIndexes: (scope) => this.#derived('memory', scope),
    vectors: (scope) => this.#derived('vectors', scope),
    uploads: (scope) => this.#uploads(scope),
  };

  constructor(
    private readonly blobs: Blobs,
    private readonly settings: Settings,
  ) {}

  async count(scope: Scope): Promise<Record<FilePlace, number>> {
    const counts = { adapters: 0, checkpoints: 0, memoryIndexes: 0, vectors: 0, uploads: 0 };
    for (const place of Object.keys(this.#places) as FilePlace[]) {
      for await (const { count } of this.#places[place](scope)) counts[place] += count;
    }
    return counts;
  }

  /** Call it in a transaction that has locked the directions, so that no version arrives meanwhile. */
  async remove(scope: Scope): Promise<void> {
    for (const place of Object.values(this.#places)) {
      for await (const leftovers of place(scope)) await leftovers.remove();
    }
  }

  /** Also one whose version was never recorded, as after a crash. */
  async *#adapters({ store, directionIds }: Scope): AsyncIterable<Leftovers> {
    for (const id of directionIds) {
      const clean = (await store.versions.list(id)).filter(({ barredBy }) => barredBy === null);
      const kept = new Set(clean.map(({ adapterKey }) => adapterKey));
      yield this.#blobs((await this.#keysUnder(`adapters/${id}`)).filter((key) => !kept.has(key)));
    }
  }

  async *#checkpoints({ store, directionIds }: Scope): AsyncIterable<Leftovers> {
    for (const id of directionIds) {
      const checkpoints = new Checkpoints(this.settings.home, id);
      const abandoned = await checkpoints.abandoned(store);
      yield { count: abandoned.length, remove: () => checkpoints.remove(abandoned) };
    }
  }

  /** All of it goes, since it can be made again from what is left. */
  async *#derived(folder: string, { directionIds }: Scope): AsyncIterable<Leftovers> {
    for (const id of directionIds) yield this.#blobs(await this.#keysUnder(`${folder}/${id}`));
  }

  /** An upload has no domain, and may be packed or in any encoding, so all go that nothing awaits. */
  async *#uploads({ store }: Scope): AsyncIterable<Leftovers> {
    const awaited = new Set((await store.erasures.awaitedUploads()).map((id) => `uploads/${id}`));
    for (const holder of await this.blobs.list('uploads')) {
      const keys = await this.#keysUnder(`uploads/${holder}`);
      const isIdle = (key: string) => !awaited.has(key) && !isInUse(key);
      yield this.#blobs(isGone(holder) ? keys : keys.filter(isIdle));
    }
  }

  async #keysUnder(prefix: string): Promise<string[]> {
    return (await this.blobs.list(prefix)).map((name) => `${prefix}/${name}`);
  }

  #blobs(keys: string[]): Leftovers {
    const remove = async () => {
      for (const key of keys) await this.blobs.remove(key);
    };
    return { count: keys.length, remove };
  }
}

import { Injectable } from '@nestjs/common';
import { RevisionCache } from '../memory/revision-cache.js';
import type { Direction } from '../store/direction-repository.js';
import { Store } from '../store/store.js';
import { Glossary } from '../terms/glossary.js';

/** Of all directions together. */
const MAX_CACHED_TERMS = 300_000;

/** Each direction's glossary, as of the revision that the caller has read. */
@Injectable()
export class Glossaries {
  readonly #cache = new RevisionCache<{ glossary?: Glossary; size: number }>(
    MAX_CACHED_TERMS,
    ({ size }) => size + 1,
  );

  constructor(private readonly store: Store) {}

  /** Undefined for a direction without terms. */
  async of(direction: Direction): Promise<Glossary | undefined> {
    const { glossary } = await this.#cache.get(direction, async () => {
      const terms = await this.store.terms.list(direction.id);
      return { glossary: terms.length > 0 ? new Glossary(terms, direction) : undefined, size: terms.length };
    });
    return glossary;
  }
}

import { Injectable } from '@nestjs/common';
import type { Guide } from '../compute/jobs.js';
import type { Supervision } from '../foundation/progress.js';
import { Pacer } from '../memory/pacer.js';
import type { Direction } from '../store/direction-repository.js';
import { Store } from '../store/store.js';
import { Glossaries } from './glossaries.js';
import { Memories } from './memories.js';

/** Each is used unless false. */
export interface GuideSources {
  glossary?: boolean;
  memory?: boolean;
}

/** Gathers what a direction's glossary and memory know about texts. Nothing that scores a version may use it. */
@Injectable()
export class Guides {
  constructor(
    private readonly store: Store,
    private readonly glossaries: Glossaries,
    private readonly memories: Memories,
  ) {}

  /** One for each text; null where neither has anything to say. */
  async of(
    direction: Direction,
    texts: readonly string[],
    sources: GuideSources,
    supervision: Supervision = {},
  ): Promise<(Guide | null)[]> {
    const glossary = sources.glossary === false ? undefined : await this.glossaries.of(direction);
    const memory = sources.memory === false ? undefined : await this.memories.of(direction, supervision);
    const pacer = new Pacer(supervision.signal);
    const found = [];
    for (const text of texts) {
      const positions = memory?.lookUp(text, direction.from).map(({ position }) => position) ?? [];
      found.push({ terms: glossary?.termsIn(text) ?? [], positions });
      await pacer.giveWay();
    }
    const wanted = new Set(found.flatMap(({ positions }) => positions));
    const pairs = await this.store.memory.pairsAt(direction.id, [...wanted]);
    return found.map(({ terms, positions }) => {
      const matches = positions.flatMap((position) => pairs.get(position) ?? []);
      return terms.length + matches.length > 0 ? { terms, matches } : null;
    });
  }
}

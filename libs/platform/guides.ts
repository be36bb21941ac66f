import { Injectable } from '@nestjs/common';
import type { Guide } from '../compute/jobs.js';
import type { Pair } from '../foundation/pairs.js';
import type { Supervision } from '../foundation/progress.js';
import { countTags, withCorrections } from '../memory/exact-matches.js';
import { Pacer } from '../memory/pacer.js';
import { isCorrection } from '../memory/shard.js';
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
      const { exact, others = [] } = memory?.lookUp(text, direction.from) ?? {};
      found.push({ text, terms: glossary?.termsIn(text) ?? [], exact, others });
      await pacer.giveWay();
    }
    const hits = found.flatMap(({ exact, others }) => (exact ? [exact, ...others] : others));
    const pairs = await this.store.memory.pairsAt(direction.id, [
      ...new Set(hits.map(({ position }) => position)),
    ]);

    const guides = [];
    for (const { text, terms, exact, others } of found) {
      let matches = others.flatMap(({ position }) => pairs.get(position) ?? []);
      const winner = exact && pairs.get(exact.position);
      if (winner) {
        const whole = isCorrection(exact) ? winner : await this.#taggedAlike(direction, text, winner);
        matches = withCorrections(whole, matches, direction);
        await pacer.giveWay();
      }
      guides.push(terms.length + matches.length > 0 ? { terms, matches } : null);
    }
    return guides;
  }

  /** The index knows only the newest of the sources that differ in their tags, and an older one may have the text's. */
  async #taggedAlike({ id }: Direction, text: string, winner: Pair): Promise<Pair> {
    const tags = countTags(text);
    if (tags === 0 || tags === countTags(winner.source)) return winner;
    const rivals = await this.store.memory.rivals(id, text);
    const { source, target } = rivals.find((rival) => countTags(rival.source) === tags) ?? winner;
    return { source, target };
  }
}

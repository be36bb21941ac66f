import { Injectable } from '@nestjs/common';
import type { ContradictionReport } from '../contracts/glossary.js';
import { ContradictionCounter } from '../memory/contradiction-counter.js';
import { Pacer } from '../memory/pacer.js';
import type { Direction } from '../store/direction-repository.js';
import { Store } from '../store/store.js';
import { Glossary } from '../terms/glossary.js';

/** In a sample of this size, a term that one pair in a thousand holds is met about twenty times. */
const MAX_CHECKED_PAIRS = 20_000;

/** Holds a direction's glossary against its training and validation pairs. */
@Injectable()
export class Contradictions {
  constructor(private readonly store: Store) {}

  /** Give the store of an open transaction to include what that has written. */
  async of(direction: Direction, store = this.store): Promise<ContradictionReport> {
    const terms = await store.terms.list(direction.id);
    const counter = new ContradictionCounter(new Glossary(terms, direction));
    const { pairs, validation } = await store.segments.totals(direction.id);
    const totalPairs = pairs + validation;
    if (terms.length > 0) {
      const pacer = new Pacer();
      for await (const page of store.memory.sample(direction.id, MAX_CHECKED_PAIRS / totalPairs)) {
        for (const pair of page) {
          counter.add(pair);
          await pacer.giveWay();
        }
      }
    }
    return { ...counter.report(), totalPairs };
  }
}

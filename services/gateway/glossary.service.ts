import { Injectable } from '@nestjs/common';
import type { DirectionSelector } from '../../libs/contracts/directions.js';
import type {
  GlossaryChange,
  GlossaryCheck,
  GlossaryQuery,
  GlossaryView,
  TermAddition,
  TermRemoval,
} from '../../libs/contracts/glossary.js';
import { InputError } from '../../libs/foundation/errors.js';
import type { Term } from '../../libs/foundation/terms.js';
import { planAddition, termKey } from '../../libs/memory/term-edits.js';
import { Contradictions } from '../../libs/platform/contradictions.js';
import { directionView, type Direction } from '../../libs/store/direction-repository.js';
import { Store } from '../../libs/store/store.js';
import type { StoredTerm } from '../../libs/store/term-repository.js';
import { KnowledgeEdits } from './knowledge-edits.js';

@Injectable()
export class GlossaryService {
  constructor(
    private readonly store: Store,
    private readonly edits: KnowledgeEdits,
    private readonly contradictions: Contradictions,
  ) {}

  async list(query: GlossaryQuery): Promise<GlossaryView> {
    const direction = await this.store.directions.require(query);
    const fold = (text: string) => termKey(text).toLowerCase();
    const search = fold(query.search ?? '');
    const terms = (await this.store.terms.list(direction.id)).filter(
      ({ source, target }) => fold(source).includes(search) || fold(target).includes(search),
    );
    return { ...directionView(direction), terms };
  }

  /** Safe to repeat. */
  add(request: TermAddition): Promise<GlossaryChange> {
    return this.edits.apply(request, async ({ terms, segments }, direction) => {
      const directionId = direction.id;
      const held = rowsOf(request.terms, await terms.listStored(directionId));
      const { added, removed } = planAddition(held, request.terms, request.replace ?? false);
      await terms.remove(directionId, removed);
      if (added.length > 0) {
        await terms.add(directionId, await segments.runningCorpus(directionId, 'glossary'), added);
      }
      return describeChange(direction, { held, added, removed });
    });
  }

  async remove(request: TermRemoval): Promise<GlossaryChange> {
    const { source, target } = request;
    await this.store.directions.require(request);
    return this.edits.apply(request, async ({ terms }, direction) => {
      const held = rowsOf([request], await terms.listStored(direction.id));
      const removed = held.filter((row) => target === undefined || termKey(row.target) === termKey(target));
      if (removed.length === 0) {
        const missing = `${JSON.stringify(source)}${held.length > 0 ? ` with the target ${JSON.stringify(target)}` : ''}`;
        throw new InputError(
          `The glossary of ${direction.domain} has no term ${missing}. attune glossary list shows what it has.`,
        );
      }
      await terms.remove(direction.id, removed);
      return describeChange(direction, { held, added: [], removed });
    });
  }

  async check(selector: DirectionSelector): Promise<GlossaryCheck> {
    const direction = await this.store.directions.require(selector);
    return { ...directionView(direction), ...(await this.contradictions.of(direction)) };
  }
}

/** The rows that have one of the sources. */
function rowsOf(wanted: readonly { source: string }[], rows: StoredTerm[]): StoredTerm[] {
  const keys = new Set(wanted.map(({ source }) => termKey(source)));
  return rows.filter(({ source }) => keys.has(termKey(source)));
}

function describeChange(
  direction: Direction,
  { held, added, removed }: { held: StoredTerm[]; added: Term[]; removed: StoredTerm[] },
): GlossaryChange {
  const gone = new Set(removed);
  const toTerm = ({ source, target, status }: Term) => ({ source, target, status });
  const terms = [...held.filter((row) => !gone.has(row)), ...added].map(toTerm);
  return { ...directionView(direction), added, removed: removed.map(toTerm), terms };
}

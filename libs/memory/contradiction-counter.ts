import type { Contradiction, ContradictionReport } from '../contracts/glossary.js';
import type { Pair } from '../foundation/pairs.js';
import type { Term } from '../foundation/terms.js';
import type { Glossary } from '../terms/glossary.js';
import { withoutTags } from '../text/inline-codes.js';
import { protectCodes } from '../text/protection.js';

type Tally = Omit<Contradiction, 'source' | 'example'> & { example?: Pair };

/** Counts how far pairs follow a glossary. A pair counts once for each term that it holds. */
export class ContradictionCounter {
  /** By the first of a source's rows. */
  readonly #tallies = new Map<Term, Tally>();
  #checkedPairs = 0;

  constructor(private readonly glossary: Glossary) {}

  add({ source, target }: Pair): void {
    this.#checkedPairs++;
    // A term inside a placeholder, a link or code is never translated, so it is no use of the term.
    const prose = protectCodes(withoutTags(source)).skeleton;
    const matches = new Map(this.glossary.find(prose).map((match) => [match.terms[0]!, match]));
    for (const [first, match] of matches) {
      const tally = this.#tallies.get(first) ?? { terms: match.terms, pairs: 0, contradicting: 0 };
      this.#tallies.set(first, tally);
      tally.pairs++;
      if (this.glossary.usesTerm(target, match)) continue;
      tally.contradicting++;
      if (!tally.example || source.length < tally.example.source.length) tally.example = { source, target };
    }
  }

  report(): Omit<ContradictionReport, 'totalPairs'> {
    const tallies = [...this.#tallies.values()];
    const contradicted = tallies
      .flatMap(({ example, ...tally }) =>
        example ? { source: tally.terms[0]!.source, ...tally, example } : [],
      )
      .sort((a, b) => b.contradicting - a.contradicting || a.pairs - b.pairs);
    return {
      checkedPairs: this.#checkedPairs,
      uses: tallies.reduce((sum, { pairs }) => sum + pairs, 0),
      followed: tallies.reduce((sum, { pairs, contradicting }) => sum + pairs - contradicting, 0),
      contradicted,
    };
  }
}

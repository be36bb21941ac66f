import type { Tokenizer } from '../models/tokenizer.js';
import { type Glossary, isWithin, type TermMatch } from '../terms/glossary.js';
import { foldScript, foldTypography, spells } from '../text/folding.js';
import { type Edit, MARKS, type Passage, spanAt } from '../text/passage.js';
import { isTag } from '../text/word-tags.js';
import { findWords } from '../text/words.js';
import type { Goal } from './phrase-steering.js';
import { toPhrase } from './phrase.js';

/** A term of the source that has a target to write. */
export interface Wanted extends TermMatch {
  /** As listed. */
  source: string;
  /** The first preferred one. */
  target: string;
  /** All that will do. */
  allowed: string[];
}

/** What a glossary asks of one sentence. */
export class Terminology {
  readonly matches: TermMatch[];
  readonly wanted: Wanted[];
  readonly #forbidden: string[];

  constructor(
    private readonly glossary: Glossary,
    private readonly tokenizer: Tokenizer,
    private readonly source: Passage,
  ) {
    const spans = spanAt(source);
    // A term may have a tag among its words.
    const text = source.skeleton.replaceAll(MARKS, (mark, offset: number) =>
      isTag(spans.get(offset)!) ? ' ' : mark,
    );
    this.matches = glossary.find(text);
    this.wanted = this.matches.flatMap((match) => {
      const allowed = match.terms.filter(({ status }) => status !== 'forbidden');
      const first = allowed.find(({ status }) => status === 'preferred') ?? allowed[0];
      return first
        ? {
            ...match,
            source: first.source,
            target: withAcronyms(first.target, text.slice(match.start, match.end)),
            allowed: allowed.map(({ target }) => target),
          }
        : [];
    });
    const terms = this.matches.flatMap((match) => match.terms);
    this.#forbidden = [
      ...new Set(terms.flatMap(({ status, target }) => (status === 'forbidden' ? target : []))),
    ];
  }

  /** Spans for what the model need not or cannot write: names to keep, and targets with letters that it lacks. */
  settled(): Edit[] {
    const { writes } = this.tokenizer;
    const { skeleton } = this.source;
    return this.wanted.flatMap((term) => {
      const written = skeleton.slice(term.start, term.end);
      if (term.terms.some(({ status }) => status === 'keep'))
        return {
          start: term.start,
          end: term.end,
          span: { text: written.replaceAll(MARKS, ''), role: 'atom' as const },
        };
      const isAlone = this.wanted.length === 1 && !/[\p{L}\p{N}]/u.test(skeleton.replace(written, ''));
      const isListedForm = term.terms.some(({ source }) => source.toLowerCase() === written.toLowerCase());
      return (isAlone && isListedForm) || !spells(writes, foldScript(term.target).replaceAll(/[\s‘’]/g, ''))
        ? this.pin(term)
        : [];
    });
  }

  goals(): Goal[] {
    const phrase = (target: string) => toPhrase(target, (word) => this.glossary.stemLength(word));
    const goals = new Map<string, Goal>();
    for (const { terms, target, start, end } of this.wanted) {
      const shown = foldTypography(foldScript(this.source.skeleton.slice(start, end)), this.tokenizer.reads);
      const preferred = terms.flatMap((term) =>
        term.status === 'preferred' ? withAcronyms(term.target, shown) : [],
      );
      const goal = goals.get(target) ?? {
        phrases: [...new Set([target, ...preferred])].map(phrase),
        times: 0,
        sources: [target],
      };
      goals.set(target, { ...goal, times: goal.times + 1, sources: [...goal.sources, shown] });
    }
    const avoided = this.#forbidden.map((target) => ({ phrases: [phrase(target)], times: 0, sources: [] }));
    // Where a wanted phrase begins as a forbidden one does, the later goal has the last word.
    return [...avoided, ...goals.values()].filter(({ phrases }) => phrases.every(({ length }) => length > 0));
  }

  /** The terms that a translation lacks, and whether it has a forbidden one. */
  check(translation: Passage): { missing: Wanted[]; hasForbidden: boolean } {
    if (this.matches.length === 0) return { missing: [], hasForbidden: false };
    const words = findWords(translation.skeleton.replaceAll(MARKS, ' '));
    const find = (target: string) => this.glossary.findTarget(words, target);
    const uses = this.wanted.map(({ allowed }) => allowed.flatMap(find));
    const strays = this.#forbidden.filter((target) =>
      find(target).some((found) => !isWithin(found, uses.flat())),
    );
    const missing = this.wanted.filter(
      ({ terms }, index) => uses[index]!.length === 0 || terms.some(({ target }) => strays.includes(target)),
    );
    return { missing, hasForbidden: strays.length > 0 };
  }

  isOwnTarget({ start, end, target }: Wanted): boolean {
    return this.source.skeleton.slice(start, end).toLowerCase() === target.toLowerCase();
  }

  /** Shows the model the target in the term's place. It mostly copies that, and makes it agree. */
  hint(term: Wanted): Edit {
    return { start: term.start, end: term.end, text: this.#inPlace(term) };
  }

  /** Takes the term out of the model's hands. The target comes back as listed. */
  pin(term: Wanted): Edit {
    return {
      start: term.start,
      end: term.end,
      span: { text: this.#inPlace(term), role: 'atom', isTerm: true },
    };
  }

  #inPlace({ start, target }: Wanted): string {
    const { skeleton } = this.source;
    const isInitial = /\p{Lu}/u.test(skeleton[start]!) && start === skeleton.search(/\p{L}/u);
    return isInitial && !/^\S+\p{Lu}/u.test(target)
      ? target.replace(/^./u, (first) => first.toUpperCase())
      : target;
  }
}

/** A glossary in lower case has `covid` for what a text spells `COVID`, on both sides. */
function withAcronyms(target: string, source: string): string {
  const acronyms = new Set(source.match(/\p{Lu}{2,}/gu));
  return target.replaceAll(/\p{L}+/gu, (word) =>
    acronyms.has(word.toUpperCase()) ? word.toUpperCase() : word,
  );
}

import type { Languages, Pair } from '../foundation/pairs.js';
import { isMarkup } from './inline-codes.js';
import { visibleText } from './keys.js';
import { findLiterals } from './literals.js';
import { localise, notationOf } from './numbers.js';
import { edit, type Edit, originalText, type Passage, peel, type Span, spanAt } from './passage.js';
import { protectCodes } from './protection.js';
import { queues } from './queues.js';
import { isTag } from './word-tags.js';

/** A stored translation, made to fit a text. */
export interface Reuse {
  text: string;
  /** False where numbers, identifiers or placeholders were exchanged. */
  isExact: boolean;
  pair: Pair;
}

interface Pattern {
  pair: Pair;
  source: Passage;
  target: Passage;
}

/** What stands for a file's inline code in stored text. */
const MARKER = /^<\/?\d+\/?>$/;
/** Of pairs that differ only in their values, later ones seldom serve where the first few do not. */
const PATTERNS_OF_A_SHAPE = 8;

/**
 * Finds the translation of a source that is the text, or differs from it only in what is copied: tags,
 * placeholders, numbers and identifiers. An exact match comes first, then the pair that was given first.
 */
export class Reusable {
  readonly #byText = new Map<string, Pair>();
  readonly #byShape = new Map<string, Pattern[]>();

  constructor(
    pairs: Iterable<Pair>,
    private readonly languages: Languages,
  ) {
    for (const pair of pairs) {
      const [source, target] = [protectCodes(pair.source), protectCodes(pair.target)];
      const key = visibleText(pair.source);
      if (!this.#byText.has(key) && markersOf(source) === markersOf(target)) this.#byText.set(key, pair);
      const pattern = { pair, source: peel(source)[1], target: peel(target)[1] };
      this.#add(pattern);
      if (pattern.source.spans.some(isTag))
        this.#add({ pair, source: withoutTags(pattern.source), target: withoutTags(pattern.target) });
    }
  }

  find(text: string): Reuse | undefined {
    const pair = this.#byText.get(visibleText(text));
    if (pair) {
      const [start, end] = [text.length - text.trimStart().length, text.trimEnd().length];
      return { text: text.slice(0, start) + pair.target.trim() + text.slice(end), isExact: true, pair };
    }
    const [before, core, after] = peel(protectCodes(text));
    const fitting = (this.#byShape.get(this.#shapeOf(core)) ?? []).flatMap(
      (one) => this.#fit(one, core) ?? [],
    );
    const best = fitting.find(({ isExact }) => isExact) ?? fitting[0];
    return best && { ...best, text: originalText(before) + best.text + originalText(after) };
  }

  #add(pattern: Pattern): void {
    const shape = this.#shapeOf(pattern.source);
    const patterns = this.#byShape.get(shape) ?? [];
    if (patterns.length < PATTERNS_OF_A_SHAPE) this.#byShape.set(shape, [...patterns, pattern]);
  }

  /** The text with a blank for each literal, and the kinds of its spans. */
  #shapeOf(passage: Passage): string {
    const literals = findLiterals(passage.skeleton, notationOf(this.languages.from));
    const blanks = literals.map((literal) => ({ ...literal, text: `\0${literal.kind}` }));
    const roles = passage.spans.map((span) => (isTag(span) ? span.role : ''));
    return `${visibleText(edit(passage, blanks).skeleton)} ${roles.join()}`;
  }

  #fit({ pair, source, target }: Pattern, text: Passage): Reuse | undefined {
    const { passage, isComplete } = exchangeLiterals({ source, target }, text, this.languages);
    const spans = exchangeSpans(target.spans, source.spans, text.spans);
    if (!isComplete || !spans) return undefined;
    const isExact =
      visibleText(source.skeleton) === visibleText(text.skeleton) &&
      source.spans.every((span, index) => isMarkup(span) || span.text === text.spans[index]!.text);
    return { text: originalText({ skeleton: passage.skeleton, spans }), isExact, pair };
  }
}

function markersOf({ spans }: Passage): string {
  return spans
    .flatMap(({ text }) => (MARKER.test(text) ? text : []))
    .sort()
    .join();
}

function withoutTags(passage: Passage): Passage {
  const spans = spanAt(passage);
  const skeleton = passage.skeleton.replaceAll('\uFFFC', (mark, offset: number) =>
    isTag(spans.get(offset)!) ? '' : mark,
  );
  return { skeleton, spans: passage.spans.filter((span) => !isTag(span)) };
}

/** Undefined unless the translation has just the spans of its source. */
function exchangeSpans(target: Span[], old: Span[], fresh: Span[]): Span[] | undefined {
  const places = queues([...old.keys()], (place) => old[place]!.text);
  const spans = target.flatMap(({ text }) => fresh[places.get(text)?.pop() ?? -1] ?? []);
  return spans.length === target.length && spans.length === old.length ? spans : undefined;
}

export interface Exchange {
  passage: Passage;
  /** Whether each change had one certain place, and nothing is left that may depend on an old value. */
  isComplete: boolean;
  /** The keys of the translation's numbers that may be wrong for the new source. */
  stale: string[];
}

/** Writes a new source's literals into the translation of an old one. An old one without a successor is taken out. */
export function exchangeLiterals(
  stored: { source: Passage; target: Passage },
  text: Passage,
  languages: Languages,
): Exchange {
  const [from, to] = [notationOf(languages.from), notationOf(languages.to)];
  const written = ({ skeleton }: Passage) =>
    findLiterals(skeleton, from).map((one) => ({ ...one, text: skeleton.slice(one.start, one.end) }));
  const [olds, news] = [written(stored.source), written(text)];
  const isParallel =
    olds.length === news.length && olds.every(({ kind }, index) => kind === news[index]!.kind);
  const [oldsByKey, newTexts] = [queues(olds, ({ key }) => key), new Set(news.map((one) => one.text))];
  const places = queues(findLiterals(stored.target.skeleton, to), ({ key }) => key);
  const edits: Edit[] = [];
  const stale: string[] = [];
  let isComplete = isParallel;
  for (const [index, old] of olds.entries()) {
    const fresh = isParallel ? news[index]!.text : newTexts.has(old.text) ? old.text : '';
    const found = places.get(old.key)?.pop();
    if (fresh === old.text) continue;
    stale.push(old.key);
    if (found) edits.push({ start: found.start, end: found.end, text: localise(fresh, from, to) });
    // A number with separators needs the model's knowledge of the language, and a twin has no certain place.
    if (!found || oldsByKey.get(old.key)!.length > 1 || (old.kind === 'number' && /\D/.test(fresh)))
      isComplete = false;
  }
  // Such as a length that the translator also gave in metres.
  const derived = stale.length > 0 ? [...places.values()].flat().filter(({ kind }) => kind === 'number') : [];
  return {
    passage: edit(stored.target, edits),
    isComplete: isComplete && derived.length === 0,
    stale: [...stale, ...derived.map(({ key }) => key)],
  };
}

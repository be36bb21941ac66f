import type { Pair } from '../foundation/pairs.js';
import { visibleText } from './keys.js';
import { findLiterals } from './literals.js';
import { edit, type Edit, MARKS, originalText, type Passage, peel, type Span, spanAt } from './passage.js';
import { protect } from './protection.js';

/** A stored translation, made to fit a text. */
export interface Reuse {
  text: string;
  /** False where numbers, identifiers or placeholders were exchanged. */
  isExact: boolean;
}

/** What stands for a file's inline code in stored text. */
const MARKER = /^<\/?\d+\/?>$/;
const isMarkup = ({ text }: Span): boolean => text.startsWith('<');
const parse = (text: string): Passage => protect(text, () => true);

/**
 * The pair's translation, if its source is the text, or differs from it only in what is copied: tags,
 * placeholders, numbers and identifiers. Those of the text take their places.
 */
export function reuse(text: string, pair: Pair): Reuse | undefined {
  const [before, core, after] = peel(parse(text));
  const wrap = (inner: string): string => originalText(before) + inner + originalText(after);
  const stored = { source: parse(pair.source), target: parse(pair.target) };
  if (visibleText(text) === visibleText(pair.source) && haveSameMarkers(stored.source, stored.target)) {
    const start = text.length - text.trimStart().length;
    return {
      text: text.slice(0, start) + pair.target.trim() + text.slice(text.trimEnd().length),
      isExact: true,
    };
  }

  let [source, target] = [peel(stored.source)[1], peel(stored.target)[1]];
  if (!core.spans.some(isMarkup)) [source, target] = [withoutMarkup(source), withoutMarkup(target)];
  if (shapeOf(source) !== shapeOf(core)) return undefined;
  const exchanged = exchangeLiterals(target, source.skeleton, core.skeleton);
  const spans = exchangeSpans(target.spans, source.spans, core.spans);
  if (!exchanged.isComplete || !spans) return undefined;
  const isExact =
    visibleText(source.skeleton) === visibleText(core.skeleton) &&
    core.spans.every(
      (span, index) => isMarkup(source.spans[index]!) || span.text === source.spans[index]!.text,
    );
  return { text: wrap(originalText({ skeleton: exchanged.passage.skeleton, spans })), isExact };
}

function haveSameMarkers(source: Passage, target: Passage): boolean {
  const markers = ({ spans }: Passage): string =>
    spans
      .flatMap(({ text }) => (MARKER.test(text) ? text : []))
      .sort()
      .join();
  return markers(source) === markers(target);
}

export function withoutMarkup(passage: Passage): Passage {
  const spans = spanAt(passage);
  const skeleton = passage.skeleton.replaceAll(MARKS, (mark, offset: number) => {
    const span = spans.get(offset)!;
    return isMarkup(span) ? (span.role === 'break' ? ' ' : '') : mark;
  });
  return { skeleton, spans: passage.spans.filter((span) => !isMarkup(span)) };
}

/** The text with a blank for each literal, and the kinds of its spans. */
function shapeOf(passage: Passage): string {
  const blanks = findLiterals(passage.skeleton).map((literal) => ({ ...literal, text: '\0' }));
  const roles = passage.spans.map(({ role }) => (role === 'open' || role === 'close' ? role : ''));
  return `${visibleText(edit(passage, blanks).skeleton)} ${roles.join()}`;
}

/** Undefined unless the translation has just the spans of its source. */
function exchangeSpans(target: Span[], old: Span[], fresh: Span[]): Span[] | undefined {
  const left = new Map(old.entries());
  const spans = target.flatMap((span) => {
    const [place] = [...left].find(([, { text }]) => text === span.text) ?? [];
    return place !== undefined && left.delete(place) ? fresh[place]! : [];
  });
  return spans.length === target.length && left.size === 0 ? spans : undefined;
}

/**
 * Writes a new source's numbers and identifiers into the translation of an old one. `isComplete` says that
 * each change had one certain place; an old value without a successor is taken out.
 */
export function exchangeLiterals(
  translation: Passage,
  oldSource: string,
  newSource: string,
): { passage: Passage; isComplete: boolean } {
  const [olds, news, written] = [oldSource, newSource, translation.skeleton].map(findLiterals);
  const isParallel = olds!.length === news!.length;
  const edits: Edit[] = [];
  let isComplete = isParallel;
  for (const [index, old] of olds!.entries()) {
    const fresh = isParallel ? news![index] : news!.find(({ key }) => key === old.key);
    const place = written!.findIndex(({ key }) => key === old.key);
    const [found] = place < 0 ? [] : written!.splice(place, 1);
    if (fresh?.key === old.key) continue;
    const text = fresh ? newSource.slice(fresh.start, fresh.end) : '';
    if (found) edits.push({ start: found.start, end: found.end, text });
    // A number with separators needs the target language's, and one that occurs twice has no certain place.
    const isTwin = olds!.some((other) => other !== old && other.key === old.key);
    if (!found || isTwin || (fresh?.isNumber && /\D/.test(text))) isComplete = false;
  }
  return { passage: edit(translation, edits), isComplete };
}

import { concatenate, cut, type Passage, type Range, type Span, SPAN_MARK, spanAt } from '../text/passage.js';
import { pairsRoundWords } from '../text/word-tags.js';
import { join, kept, type Rendering, verbatim, warned, WARNINGS } from './rendering.js';

/** `isFragment` says that the sentence goes on after the piece. */
type Render = (piece: Passage, isFragment: boolean) => Promise<Rendering>;

const SPAN_WITH_PUNCTUATION = /[("'“‘[*]{0,4}\uFFFC[^\p{L}\p{N}]*/gu;

/** Translates a sentence whose spans the model does not carry through, showing it fewer of them at a time. */
export async function inPieces(sentence: Passage, render: Render): Promise<Rendering> {
  const pairs = pairsRoundWords(sentence);
  const rendering = await (pairs.length > 0
    ? pairsApart(sentence, pairs, render)
    : betweenSpans(sentence, render));
  return warned(rendering, WARNINGS.piecewise);
}

/** Translates what each pair of tags holds on its own, and the sentence with one stand-in in its place. */
async function pairsApart(sentence: Passage, pairs: readonly Range[], render: Render): Promise<Rendering> {
  const parts = cut(
    sentence,
    pairs.flatMap(({ start, end }) => [start, end]),
  );
  const inner = new Map<Span, Promise<Rendering>>();
  const frame = parts.map((part, place): Passage => {
    if (place % 2 === 0) return part;
    const span: Span = { text: '', role: 'atom' };
    inner.set(span, render(part, true));
    return { skeleton: SPAN_MARK, spans: [span] };
  });
  const [outer] = await Promise.all([render(concatenate(frame), false), ...inner.values()]);
  const places = [...spanAt(outer.passage)].filter(([, span]) => inner.has(span));
  const pieces = cut(
    outer.passage,
    places.flatMap(([offset]) => [offset, offset + 1]),
  );
  return join([
    { ...outer, passage: pieces[0]! },
    ...places.flatMap(([, span], place) => [inner.get(span)!, verbatim(pieces[2 * place + 2]!)]),
  ]);
}

/** The last resort, which cannot lose a span because the model sees none. */
async function betweenSpans(sentence: Passage, render: Render): Promise<Rendering> {
  const runs = [...sentence.skeleton.matchAll(SPAN_WITH_PUNCTUATION)];
  if (runs.length === 0) return kept(sentence, WARNINGS.untranslated);
  const pieces = cut(
    sentence,
    runs.flatMap(({ 0: run, index }) => [index, index + run.length]),
  );
  return join(pieces.map((piece, place) => render(piece, place < pieces.length - 1)));
}

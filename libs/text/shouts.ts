import { edit, type Edit, type Passage, type Range, type Span } from './passage.js';

/** Puts empty tags round stretches in capitals. The model carries them as it does any, and so shows where the words went. */
export function markShouts(passage: Passage, shouts: readonly Range[]): Passage {
  const tag = (offset: number, role: Span['role']): Edit => ({
    start: offset,
    end: offset,
    span: { text: '', role, isShout: true },
  });
  return edit(
    passage,
    shouts.flatMap(({ start, end }) => [tag(start, 'open'), tag(end, 'close')]),
  );
}

/** Puts a translation in capitals: all of it, or what those tags hold. */
export function restoreShouts(translation: Passage, source: Passage, isShouted: boolean): Passage {
  if (!isShouted && !translation.spans.some(({ isShout }) => isShout)) return translation;
  // Units and names keep the small letters that they had in the source.
  const kept = new Set(
    isShouted ? source.skeleton.match(/(?<![\p{L}\p{N}_])[\p{L}\p{N}_]*\p{Ll}[\p{L}\p{N}_]*/gu) : [],
  );
  let isInside = isShouted;
  const spans = [...translation.spans];
  const parts = translation.skeleton.split(/(?<=[\uFFFB\uFFFC])/).map((part, index) => {
    const text = isInside
      ? part.replaceAll(/[\p{L}\p{N}_]+/gu, (word) => (kept.has(word) ? word : word.toUpperCase()))
      : part;
    const span = translation.spans[index];
    if (span?.isTerm && isInside) spans[index] = { ...span, text: span.text.toUpperCase() };
    if (span?.isShout) isInside = span.role === 'open';
    return text;
  });
  return { skeleton: parts.join(''), spans };
}

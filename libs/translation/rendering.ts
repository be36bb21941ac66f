import { concatenate, type Passage } from '../text/passage.js';

export const WARNINGS = {
  untranslated: 'The model gave no usable translation of a sentence, so its source text was kept.',
  piecewise: 'The model lost a placeholder or symbol, so the text round it was translated in pieces.',
  unreadable: "The model's vocabulary lacks the letters of a sentence, so its source text was kept.",
  pinned: 'The model would not use a glossary term, so it was put in as listed. Check the grammar round it.',
  invented: 'The translation has a number that its source lacks.',
  forbidden: 'The translation holds a term that the glossary forbids; the model found no way round it.',
};

/** Translated text, with the totals that its confidence comes from. */
export interface Rendering {
  passage: Passage;
  logProbability: number;
  tokens: number;
  warnings: string[];
  /** The lowest of the memory's matches that had a part. */
  match?: number;
}

export function verbatim(passage: Passage): Rendering {
  return { passage, logProbability: 0, tokens: 0, warnings: [] };
}

/** Source text in place of a translation, which makes the segment's confidence zero. */
export function kept(passage: Passage, warning: string): Rendering {
  return { passage, logProbability: -Infinity, tokens: 1, warnings: [warning] };
}

export function warned(rendering: Rendering, warning: string): Rendering {
  return { ...rendering, warnings: [...rendering.warnings, warning] };
}

export async function join(parts: (Rendering | Promise<Rendering>)[]): Promise<Rendering> {
  const renderings = await Promise.all(parts.map((part) => Promise.resolve(part)));
  const match = renderings.reduce((lowest, one) => Math.min(lowest, one.match ?? Infinity), Infinity);
  return {
    passage: concatenate(renderings.map(({ passage }) => passage)),
    logProbability: renderings.reduce((sum, { logProbability }) => sum + logProbability, 0),
    tokens: renderings.reduce((sum, { tokens }) => sum + tokens, 0),
    warnings: [...new Set(renderings.flatMap(({ warnings }) => warnings))],
    ...(match <= 1 && { match }),
  };
}

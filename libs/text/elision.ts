import { type Passage, spanAt } from './passage.js';

const FRENCH_ARTICLE =
  /(?<![\p{L}'’-])(l(?=[ea] )|d(?=e )|qu(?=e ))[ea] (?=(\uFFFC)|(?!onz|oui)[aeiouàâéèêîô]\p{L})/giu;

/** Mends `le enregistrement`, which a model writes when a glossary's word takes the place of its own. */
export function elide(passage: Passage, language: string): Passage {
  if (language !== 'fr') return passage;
  const spans = spanAt(passage);
  const skeleton = passage.skeleton.replaceAll(
    FRENCH_ARTICLE,
    (found, initial: string, mark: string | undefined, offset: number) => {
      const span = spans.get(offset + found.length);
      return !mark || (span?.isTerm && /^[aeiouàâéèêîô]/iu.test(span.text)) ? `${initial}'` : found;
    },
  );
  return { skeleton, spans: passage.spans };
}
